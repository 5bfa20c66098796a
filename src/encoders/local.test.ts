import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { openIndex } from "../search/index.ts";
import { serve } from "../testing/embeddings.ts";
import { installed } from "../testing/programs.ts";
import { behindProxy, connectProxy } from "../testing/proxy.ts";
import { scratch } from "../testing/scratch.ts";
import { folderOf, weightsIn } from "./download.ts";
import { openEmbedder } from "./embedder.ts";

const model = installed("model");
const TEXTS = { refunds: "Customers are reimbursed within 30 days of a return.", leave: "Staff get 25 vacation days." };

async function indexWith(embeddings, texts = TEXTS) {
  const embedder = openEmbedder(embeddings);
  const index = openIndex({ home: scratch(), embedder });
  onTestFinished(() => index.close().then(embedder.close));
  const docs = index.collection("test");
  await docs.put(Object.entries(texts).map(([key, text]) => ({ key, stamp: "1", passages: [{ title: "", text }] })));
  const notices = [];
  const options = { limit: 5, onNotice: (notice) => notices.push(notice) };
  return { index, notices, keys: async (query) => (await index.search([docs], query, options)).map(({ key }) => key) };
}

function withoutModels(hub) {
  vi.stubEnv("HF_ENDPOINT", hub);
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  onTestFinished(() => vi.unstubAllEnvs());
}

test.runIf(model)("the real model finds a paraphrase at once, and nothing for an unrelated question", async () => {
  const { keys } = await indexWith({ model });
  expect(await keys("When will my refund arrive?")).toEqual(["refunds"]);
  expect(await keys("Why do volcanoes erupt?")).toEqual([]);
});

test.runIf(model)("a passage has the same vector alone and in bulk, and its end counts", async () => {
  const embedder = openEmbedder({});
  onTestFinished(embedder.close);
  const long = "The office is open on each of the days of the week. ".repeat(30);
  const texts = [`${long} Sabbaticals are paid.`, long, ...Object.values(TEXTS)];
  const { signal } = new AbortController();
  const inBulk = await embedder.embedPassages(texts, signal, true);
  expect(await embedder.embedPassages(texts.toReversed(), signal, false)).toEqual(inBulk.toReversed());
  expect(inBulk[0]).not.toEqual(inBulk[1]);
});

const GERMAN = {
  refunds: "Der Kaufpreis wird den Kunden innerhalb von 30 Tagen erstattet.",
  leave: "Die Mitarbeiter haben Anspruch auf 25 Tage Urlaub und sind dann nicht im Büro.",
};

test.runIf(installed("multilingual-model"))("documents in another language are found across languages", async () => {
  const { keys, notices } = await indexWith({}, GERMAN);
  expect((await keys("Сколько дней отпуска у сотрудников?"))[0]).toBe("leave");
  expect((await keys("When do buyers get their money back?"))[0]).toBe("refunds");
  expect(notices).toEqual([]);
});

test.runIf(process.platform === "linux").each([
  ["refuses", TEXTS, "vacation", (_, response) => response.writeHead(403).end(), /all-MiniLM-L6-v2.*403/],
  ["is silent", GERMAN, "Urlaub", () => {}, /multilingual-MiniLM.* did not respond/],
])("where the hub %s, a search goes by words and names the model", async (_, texts, query, hub, reason) => {
  withoutModels(await serve(hub));
  const { keys, notices } = await indexWith({}, texts);
  expect(await keys(query)).toEqual(["leave"]);
  expect(notices).toEqual([expect.stringMatching(reason)]);
});

test.runIf(model)("the built model process embeds a text past the model's length", async () => {
  const program = join(inject("build"), "encoders/model-process.js");
  const child = fork(program, { execArgv: [], serialization: "advanced" });
  onTestFinished(() => child.kill());
  child.send({ job: "embed", folder: model, weights: weightsIn(model, "embed"), texts: ["refund ".repeat(5000)] });
  expect((await once(child, "message"))[0].answer).toHaveLength(384);
});

test.runIf(process.platform === "linux")(
  "a broken download leaves no weights, and the next one completes",
  async () => {
    let broken = true;
    const hub = await serve(({ url }, response) => {
      if (!url.startsWith("/acme/tiny/resolve/main/") || url.includes("quantized")) response.writeHead(404).end();
      else if (url.endsWith(".json") || !broken) response.end("{}");
      else response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());
    });
    await connectProxy();
    withoutModels(behindProxy(hub));
    const { index, keys } = await indexWith({ model: "acme/tiny" });
    const files = () =>
      readdirSync(folderOf("acme/tiny"), { recursive: true }).filter((file) => file.includes(".onnx"));

    expect(await index.embed()).toEqual({
      missing: 2,
      problem: expect.stringMatching(/^Could not download acme\/tiny/),
    });
    expect(files()).toEqual([]);
    broken = false;
    expect(await index.embed()).toEqual({ missing: 2, problem: expect.stringMatching(/^The model in .* failed/) });
    expect(files()).toEqual(["onnx/model.onnx"]);
    expect(await keys("vacation")).toEqual(["leave"]);
  },
);
