import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { deskServer } from "../testing/desk.ts";
import { call, openWarrant } from "../testing/harness.ts";
import { modelEndpoint } from "../testing/model-endpoint.ts";
import { scratch } from "../testing/scratch.ts";

const policy = (days) => `# Refunds\n\nThe refund window is ${days} days from delivery.\n`;
const QUESTION = "How long is the refund window?";

async function conversation(config = {}) {
  const docs = scratch({ "refunds.md": policy(45), "pets.md": "# Pets\n\nDogs are welcome on Fridays.\n" });
  const warrant = openWarrant({ docs: [docs], ...config });
  let follows;
  const ask = async (question) => {
    const result = await warrant.ask(question, { follows }).result;
    follows = result.run;
    return result;
  };
  return { ask, warrant, file: join(docs, "refunds.md") };
}

it("quotes what a file says now, and nothing of one that is deleted", async () => {
  const { ask, file } = await conversation();
  expect((await ask(QUESTION)).answer).toContain("45 days");
  writeFileSync(file, policy(14));
  const { answer } = await ask(QUESTION);
  expect([answer.includes("14 days"), answer.includes("45")]).toEqual([true, false]);
  rmSync(file);
  expect((await ask(QUESTION)).status).toBe("no_sources");
});

it("lets a model cite an earlier passage only while its source still says it", async () => {
  const { url } = await modelEndpoint([{ text: "The refund window is 45 days from delivery [S1]." }]);
  const { ask, file } = await conversation({ model: "chat/m", baseUrl: url });
  await ask(QUESTION);
  expect((await ask("Say that again")).status).toBe("answered");
  writeFileSync(file, policy(14));
  expect((await ask("Once more")).status).not.toBe("answered");
});

it("reads any server again, and sends it no action", async () => {
  const desk = deskServer();
  const first = [call("desk__search", { query: "desk" }), call("desk__post", { channel: "A" })];
  const { url } = await modelEndpoint([
    { calls: first },
    { text: "The desk is tidy [S1]. Carried out: post A [S2]." },
    { text: "It is tidy [S1]." },
  ]);
  const warrant = openWarrant({
    model: "chat/m",
    baseUrl: url,
    mcpServers: { desk: desk.entry() },
    approve: () => true,
  });
  const { run } = await warrant.ask("Look and post.").result;
  expect((await warrant.ask("Is it?", { follows: run }).result).status).toBe("answered");
  expect(desk.done).toEqual(["search desk", "post A", "search desk"]);
});

it("stores no more for a late turn of a chat than for an early one", async () => {
  const { warrant, file } = await conversation();
  const sizes = [];
  for (let turn = 0, follows; turn < 20; turn++) {
    writeFileSync(file, policy(10 + turn));
    const run = warrant.ask(QUESTION, { follows });
    for await (const event of run) if (event.type === "run_started") sizes.push(JSON.stringify(event).length);
    follows = run.id;
  }
  expect(sizes[19]).toBeLessThan(sizes[8] * 1.1);
});

it.each([
  ["quote", false],
  ["a language model", true],
])("with %s, thanks is no question, and the conversation keeps its subject", async (_, hasModel) => {
  const fact = { text: "The refund window is 45 days from delivery [S1]." };
  const { url, requests } = await modelEndpoint([fact, { text: "You are welcome!" }, fact]);
  const { ask } = await conversation(hasModel ? { model: "chat/m", baseUrl: url } : {});
  await ask(QUESTION);
  expect(await ask("thanks")).toMatchObject({ status: "answered", claims: [], usage: { toolCalls: 0 } });
  expect(await ask("How long is it?")).toMatchObject({ status: "answered", sources: [{ id: "S1", title: "Refunds" }] });
  expect(JSON.stringify(requests.at(-1) ?? "")).not.toContain("thanks");
});
