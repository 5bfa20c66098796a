// Fits src/evidence/intent-weights.json, and scores it on the questions that are kept aside: npx tsx bench/intent.ts DATA
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../src/base/digest.ts";
import { type Embedder, openEmbedder } from "../src/encoders/embedder.ts";
import { featuresOf, KINDS, kindsOf, type Models, type Weights } from "../src/evidence/intent.ts";
import { words } from "../src/text/words.ts";
import { rowsOf } from "./data.ts";
import { isKeptAside } from "./split.ts";

type Row = { text: string; kinds: string[]; weight: number; isAside: boolean; set: string };

const FILLINGS = 3;
const PENALTY = 0.5;
/** A missed intent spoils an answer, and a false one seldom does. */
const INTENT_WEIGHT = 5;
const STEP = 0.5;
const ROUNDS = 150;
/** Most real questions are ordinary, and there are many of them. */
const REAL_WEIGHT = 0.5;

const sections = readFileSync(new URL("intents.txt", import.meta.url), "utf8")
  .split(/^## /m)
  .slice(1)
  .map((section) => section.trim().split("\n"));
const subjects = sections.pop()?.slice(1) ?? [];
const frames = sections.flatMap(([kinds, ...lines]) => lines.map((frame) => ({ frame, kinds: kinds.split(" ") })));
let drawn = 0;
const written = frames.flatMap(({ frame, kinds }) => {
  const texts = new Set(
    Array.from({ length: FILLINGS }, () => frame.replaceAll("{}", () => subjects[(drawn++ * 7) % subjects.length])),
  );
  const isAside = Number.parseInt(digestOf(frame).slice(0, 4), 16) % 5 === 0;
  return [...texts].map((text) => ({ text, kinds, weight: texts.size ** -0.5, isAside, set: "written" }));
});
const rows: Row[] = [...written, ...realQuestions(process.argv[2] ?? "")];

const embedder = openEmbedder({ model: "./.cache/model" }) as Embedder;
const vectors = new Map<string, Float32Array>();
const embed = async (text: string) =>
  vectors.get(text) ?? vectors.set(text, (await embedder.embed([text]))[0]).get(text);
for (const { text } of rows) await embed(text);

await score(fitBoth(rows.filter(({ isAside }) => !isAside)));
// The weights that ship also learn from the written questions that were kept aside.
const models = fitBoth(rows.filter(({ isAside, set }) => !isAside || set === "written"));
writeFileSync(new URL("../src/evidence/intent-weights.json", import.meta.url), JSON.stringify(models));
await embedder.close();

/** Questions that people wrote about other things than a document's history. */
function realQuestions(data: string): Row[] {
  type Asked = { id: string; question: string; passage: string; article: number; questions: Asked[] };
  const of = (path: string, source: (row: Asked) => unknown) =>
    rowsOf<Asked>(join(data, path)).flatMap((row) =>
      (row.questions?.slice(0, 4) ?? [row]).map(({ question }) => ({
        text: question,
        kinds: [],
        weight: REAL_WEIGHT,
        isAside: isKeptAside({ source: source(row) }),
        set: "real",
      })),
    );
  return [
    ...of("clapnq/questions.jsonl", ({ passage }) => passage),
    ...of("mtrag-turns/turns.jsonl.gz", ({ id }) => id.split("<::>")[0]),
    ...of("tatqa/reports.jsonl.gz", ({ id }) => id),
    ...of("xquad/questions.jsonl", ({ article }) => article),
  ];
}

function fitBoth(training: Row[]): Models {
  // Only the wording of an intent is known, and common words. A subject's words never are.
  const frequent = (texts: string[], least: number) => {
    const all = texts.flatMap((text) => [...new Set(words(text))]);
    return all.filter((word) => all.filter((other) => other === word).length >= least);
  };
  const seen = new Set(training.flatMap(({ text }) => words(text)));
  const wording = (hasIntent: boolean) =>
    frames.filter(({ kinds }) => (kinds[0] !== "none") === hasIntent).map(({ frame }) => frame);
  const known = new Set(
    [...frequent(wording(true), 1), ...frequent(wording(false), 4)].filter(
      (word) => seen.has(word) && !/\d/.test(word),
    ),
  );
  return { byMeaning: fit(training, known, true), byWords: fit(training, known, false) };
}

/** Logistic regression, by AdaGrad. A pair of words counts only if several written questions have it. */
function fit(training: Row[], known: Set<string>, hasVectors: boolean): Weights {
  const all = training.map(({ text }) =>
    featuresOf(text, hasVectors ? vectors.get(text) : undefined, (word) => known.has(word)),
  );
  const counts = new Map<string, number>();
  for (const [name] of all.filter((_, at) => training[at].set === "written").flat())
    counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts].filter(([name, count]) => !name.includes(" ") || count > 3).map(([name]) => name);
  const places = new Map(names.map((name, at) => [name, at]));
  const sparse = all
    .map((features) => features.filter(([name]) => places.has(name)))
    .map((features) => ({
      at: features.map(([name]) => places.get(name) as number),
      values: features.map(([, value]) => value),
    }));
  const fitted = KINDS.map((kind) => {
    const [weights, squares] = [new Float64Array(names.length), new Float64Array(names.length)];
    for (let round = 0; round < ROUNDS; round++) {
      const slope = weights.map((weight) => -PENALTY * weight);
      for (const [row, { at, values }] of sparse.entries()) {
        let logit = 0;
        for (let i = 0; i < at.length; i++) logit += weights[at[i]] * values[i];
        const isKind = training[row].kinds.includes(kind);
        const pull =
          training[row].weight * (isKind ? INTENT_WEIGHT : 1) * (Number(isKind) - 1 / (1 + Math.exp(-logit)));
        for (let i = 0; i < at.length; i++) slope[at[i]] += pull * values[i];
      }
      for (const [at, value] of slope.entries()) {
        squares[at] += value ** 2;
        weights[at] += (STEP * value) / Math.sqrt(squares[at] + 1e-9);
      }
    }
    return weights;
  });
  return Object.fromEntries(names.map((name, at) => [name, fitted.map((weights) => Number(weights[at].toFixed(2)))]));
}

async function score(models: Models): Promise<void> {
  for (const by of [embed, undefined]) {
    const aside = await Promise.all(
      rows
        .filter(({ isAside }) => isAside)
        .map(async (row) => ({ ...row, found: await kindsOf(row.text, models, by) })),
    );
    const share = (among: typeof aside, kind: (typeof KINDS)[number]) =>
      `${among.filter(({ found }) => found[kind]).length} of ${among.length}`;
    console.log(by ? "By meaning" : "By words");
    console.table(
      KINDS.map((kind) => ({
        kind,
        found: share(
          aside.filter(({ kinds }) => kinds.includes(kind)),
          kind,
        ),
        "false, written": share(
          aside.filter(({ kinds }) => kinds[0] === "none"),
          kind,
        ),
        "false, real": share(
          aside.filter(({ set }) => set === "real"),
          kind,
        ),
      })),
    );
  }
}
