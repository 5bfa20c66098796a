import { expect, test } from "vitest";
import { embeddingsEndpoint } from "../testing/embeddings.ts";
import { behindProxy, connectProxy } from "../testing/proxy.ts";
import { REFUSALS } from "../testing/strict/refusals.ts";
import { openEmbedder } from "./embedder.ts";

async function refusing(...refusals) {
  const { script, embeddings } = await embeddingsEndpoint([/cat/, /dog/]);
  script.refusals.push(...refusals);
  return { script, embeddings, embedder: openEmbedder(embeddings) };
}
const axes = async (embedder) => (await embedder.embed(["cat", "dog"])).map((vector) => vector.indexOf(1));

test("takes a missing index for 0, through a proxy", async () => {
  const { tunnels } = await connectProxy();
  const { embeddings } = await refusing();
  expect(await axes(openEmbedder({ ...embeddings, url: behindProxy(embeddings.url) }))).toEqual([0, 1]);
  expect(tunnels).toHaveLength(1);
});

test("waits out a rate limit or a passing failure", async () => {
  const now = { "retry-after": "0" };
  const { embedder } = await refusing([503, {}, now], REFUSALS.geminiMinute("0.01s"), [429, {}, now]);
  expect(await axes(embedder)).toEqual([0, 1]);
});

test.each([
  ["a wait of hours", REFUSALS.geminiMinute("7200s")],
  ["no credit", [429, { error: { code: "insufficient_quota" } }]],
  ["a bad key", [401, {}]],
])("gives up at once on %s, and keeps the problem", async (_, refusal) => {
  const { embedder } = await refusing(refusal);
  await expect(axes(embedder)).rejects.toThrow(`failed: ${refusal[0]}`);
  expect(embedder.problem).toMatch(/endpoint at 127/);
});

test("has its problem while it waits, and an abort ends the wait", async () => {
  const { embedder } = await refusing(REFUSALS.geminiMinute("100s"));
  const stop = new AbortController();
  const embedding = embedder.embed(["cat"], stop.signal);
  await expect.poll(() => embedder.problem, { timeout: 20_000 }).toContain("429");
  stop.abort();
  await expect(embedding).rejects.toThrow("aborted");
});
