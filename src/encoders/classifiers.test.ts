import { expect, onTestFinished, test, vi } from "vitest";
import { Helper } from "../base/helper.ts";
import { entail, withEntailment } from "../testing/entailment.ts";
import { installed } from "../testing/programs.ts";
import { scratch } from "../testing/scratch.ts";
import { cosine } from "./embedder.ts";
import { openEntailer } from "./entail.ts";
import { LocalModel } from "./local.ts";
import reference from "./reference.json" with { type: "json" };

async function encode(job, folder, inputs, runtime) {
  vi.stubEnv("WARRANT_RUNTIME", runtime === "native" ? undefined : "wasm");
  const model = new LocalModel(job, folder);
  try {
    expect(await model.runtime()).toBe(runtime);
    return await model.encode(inputs);
  } finally {
    vi.unstubAllEnvs();
    await model.close();
  }
}

for (const [name, job, runtime] of [
  ["ranking", "rank", "native"],
  ["ranking", "rank", "WebAssembly"],
  ["entailment", "entail", "native"],
  ["entailment", "entail", "WebAssembly"],
  ["multilingual-entailment", "entail", "native"],
]) {
  const folder = installed(name);
  test.runIf(folder)(`${name} gives PyTorch's logits (${runtime})`, async () => {
    const outputs = await encode(
      job,
      folder,
      reference[name].map(({ texts }) => texts),
      runtime,
    );
    // The rankers multiply in eight bits.
    const digits = job === "rank" ? 0 : 3;
    const expected = reference[name].map(({ logits }) => logits.map((logit) => expect.closeTo(logit, digits)));
    expect(outputs.map((output) => (job === "rank" ? [output] : Object.values(output)))).toEqual(expected);
  });
}

test.runIf(installed("model"))("a vector made on one runtime serves on the other", async () => {
  const on = (runtime) => encode("embed", installed("model"), [["Refunds are paid within 30 days."]], runtime);
  expect(cosine(...(await on("native")), ...(await on("WebAssembly")))).toBeGreaterThan(0.99);
});

test.runIf(installed("ranking"))("the ranker prefers the answer, and takes a passage past its length", async () => {
  const ranker = new LocalModel("rank", installed("ranking"));
  onTestFinished(() => ranker.close());
  const [answer, other] = await ranker.encode(
    ["We eat at noon.", "Park on level 3. ".repeat(900)].map((text) => ["When is lunch?", text]),
  );
  expect(answer).toBeGreaterThan(other);
});

withEntailment("entailment", () => {
  const pair = { premise: "Lunch is at noon.", hypothesis: "Lunch is at midday." };

  test("a separator in the text is text", async () => {
    const [marked, plain] = await entail(
      ["a [SEP] b", "a SEP b"].map((premise) => ({ ...pair, premise })),
      "english",
    );
    expect(marked).toEqual(plain);
  });

  test("a claim too long to read whole is refused", async () => {
    await expect(entail([{ ...pair, hypothesis: "a b ".repeat(600) }], "english")).rejects.toThrow(/longer than 1024/);
  });

  test("a short request does not wait for the end of a long one", async () => {
    const ended = [];
    await Promise.all([6, 1].map((count) => entail(Array(count).fill(pair), "english").then(() => ended.push(count))));
    expect(ended).toEqual([1, 6]);
  });

  test("a folder that holds something else is named in the error", async () => {
    const ranker = openEntailer({ model: installed("ranking") });
    onTestFinished(ranker.close);
    await expect(ranker.entail([pair], "english")).rejects.toThrow(/not an entailment model: its labels are label_0/);
    const empty = openEntailer({ model: scratch() });
    await expect(empty.prepare("english", () => {})).rejects.toThrow(/must hold config.json/);
  });

  test("an idle model leaves memory, and comes back when it is needed", async () => {
    const stop = vi.spyOn(Helper.prototype, "stop");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const before = await entail([pair], "english");
    await vi.advanceTimersByTimeAsync(119_000);
    expect(stop).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1000);
    expect(stop).toHaveBeenCalledOnce();
    expect(await entail([pair], "english")).toEqual(before);
  });
});
