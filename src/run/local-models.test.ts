import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openEntailer } from "../encoders/entail.ts";
import { RunState } from "../log/state.ts";
import { commandIn } from "../testing/command.ts";
import { serve } from "../testing/embeddings.ts";
import { ENTAILMENT, withEntailment } from "../testing/entailment.ts";
import { askScripted, openWarrant } from "../testing/harness.ts";
import { scratch } from "../testing/scratch.ts";
import { entailWithin } from "./local-models.ts";
import { createRun } from "./run.ts";

const FACT = "The canteen serves soup at noon.";
const PAIR = { premise: FACT, hypothesis: "Soup is served at midday." };
const docs = () => [scratch({ "lunch.md": FACT })];

/** An empty cache, and a hub that answers as `respond` does. Gives the paths that were asked for. */
async function hub(respond) {
  const paths = [];
  const url = await serve((request, response) => respond(response, paths.push(request.url)));
  vi.stubEnv("HF_ENDPOINT", url);
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  onTestFinished(() => vi.unstubAllEnvs());
  return paths;
}
const refuse = (response) => response.writeHead(503).end();

function runWith(options, { seconds = 80, signal = new AbortController().signal } = {}) {
  const entailer = options && openEntailer(options);
  onTestFinished(() => entailer?.close());
  const [gaps, notices] = [[], []];
  const { by } = createRun(new RunState("test"), { signal, store: {} });
  const run = {
    by,
    state: { budget: { seconds } },
    emit() {},
    recordGap: (text) => gaps.push(text),
    recordNotice: (text) => notices.push(text),
  };
  return { entail: entailWithin(run, entailer), entailer, gaps, notices };
}

test("with entailment off there is a notice, once a claim has needed it", async () => {
  const { entail, gaps, notices } = runWith(undefined);
  expect([await entail([], "english"), notices]).toEqual([[], []]);
  expect([await entail([PAIR], "english"), await entail([PAIR], "multilingual")]).toEqual([undefined, undefined]);
  expect([gaps, notices]).toEqual([[], ["Claims were checked by words alone. The entailment model is turned off."]]);
});

describe.runIf(process.platform === "linux")("a model that is not downloaded", () => {
  test("is asked for once in a run, and a gap says why it did not come", async () => {
    const paths = await hub(refuse);
    const { entail, gaps } = runWith({});
    expect([await entail([PAIR], "english"), await entail([PAIR], "english")]).toEqual([undefined, undefined]);
    expect(paths).toHaveLength(1);
    expect(gaps).toEqual([expect.stringMatching(/^Claims were checked by words alone.*it answered 503/)]);
  });

  test("is not waited for beyond the run's time", async () => {
    await hub(() => {});
    const { entail, gaps } = runWith({}, { seconds: 0.2 });
    expect(await entail([PAIR], "multilingual")).toBeUndefined();
    expect(gaps).toEqual([expect.stringMatching(/not in English.*did not finish in time/)]);
  });

  test("is fetched while the language model thinks", async () => {
    const paths = await hub(refuse);
    const thinkUntilAsked = async () => {
      await vi.waitUntil(() => paths.length > 0, 20_000);
      return { text: `${FACT} [S1]` };
    };
    const { result } = await askScripted(thinkUntilAsked, { docs: docs(), entailment: {} }, { question: "Soup?" });
    expect(paths[0]).toContain("DeBERTa-v3-base");
    expect(result).toMatchObject({ status: "answered", gaps: [] });
  });

  test("is not fetched for quote's answer", async () => {
    const paths = await hub(refuse);
    const run = openWarrant({ docs: docs(), entailment: {} }).ask("When does the canteen serve soup?");
    expect([await run.result, paths]).toMatchObject([{ status: "answered", gaps: [] }, []]);
  });

  test("is fetched by index, if the config asks for it", async () => {
    await hub(refuse);
    const { gaps } = await openWarrant({ docs: docs(), entailment: {} }).index();
    expect(gaps).toEqual([expect.stringMatching(/^Could not download .*503/)]);
  });
});

withEntailment("the real model", () => {
  test("reads a pair once in a run", async () => {
    const { entail, entailer } = runWith(ENTAILMENT);
    const first = await entail([PAIR], "english");
    expect(first[0].entailment).toBeGreaterThan(first[0].neutral);
    await entailer.close();
    expect(await entail([PAIR], "english")).toEqual(first);
  });

  test("is given up when the run is stopped", async () => {
    const stop = new AbortController();
    const { entail, gaps } = runWith(ENTAILMENT, { signal: stop.signal });
    const reading = entail([PAIR], "english");
    stop.abort();
    expect([await reading, gaps]).toEqual([undefined, [expect.stringContaining("The run ended before")]]);
  });

  test("is tried by doctor, which names a folder that holds no model", async () => {
    const examine = async (entailment) => {
      const warrant = commandIn({ "w.json": JSON.stringify({ entailment }) });
      return (await warrant("doctor", "--config", "w.json", "--json")).json().findings.at(-1);
    };
    expect(await examine(ENTAILMENT)).toMatchObject({ state: "ok", summary: expect.stringContaining("runs (native)") });
    expect(await examine({ model: "./none" })).toMatchObject({
      state: "failed",
      summary: expect.stringMatching(/none must hold/),
    });
  });
});
