// Fits the weights of src/evidence/{intent,acts}.ts, and scores them on what is kept aside: npx tsx bench/intent.ts DATA
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../src/base/digest.ts";
import { type Embedder, openEmbedder } from "../src/encoders/embedder.ts";
import type { EmbedQuestion } from "../src/encoders/meaning.ts";
import { ACTS } from "../src/evidence/acts.ts";
import { featuresOf, logitsOf, type Models, type Weights } from "../src/evidence/classifier.ts";
import { KINDS, kindsOf } from "../src/evidence/intent.ts";
import { bodyOf } from "../src/text/statements.ts";
import { isStopWord, words } from "../src/text/words.ts";
import { rowsOf } from "./data.ts";
import { isKeptAside } from "./split.ts";

/** A written row has the `frame` that it was made from. A real one is of no kind. */
type Row = { text: string; kinds: string[]; weight: number; isAside: boolean; frame?: string; vector?: Float32Array };
type Classify = (text: string, models: Models, embed?: EmbedQuestion) => Promise<Record<string, boolean>>;

const FILLINGS = 3;
const PENALTY = 0.5;
/** To miss a kind spoils an answer, and to find a false one seldom does. */
const KIND_WEIGHT = 5;
const REAL_WEIGHT = 0.5;
const STEP = 0.5;
const ROUNDS = 150;

const labelled = (file: string) => readFileSync(new URL(`labelled/${file}.txt`, import.meta.url), "utf8").trim();
const subjects = labelled("subjects").split("\n");
const data = process.argv[2] ?? "";
const embedder = openEmbedder({ model: "./.cache/model" }) as Embedder;
const embed = async (text: string) => (await embedder.embed([text]))[0];
await train("intent", KINDS, [...written("intents"), ...realQuestions()], kindsOf);
await train("acts", ACTS, [...written("acts"), ...realSentences()], async (...given) => {
  const logits = await logitsOf(...given);
  return Object.fromEntries(ACTS.map((act, at) => [act, logits[at] > 0]));
});
await embedder.close();

async function train(name: string, kinds: readonly string[], rows: Row[], classify: Classify): Promise<void> {
  for (const row of rows) row.vector = await embed(row.text);
  const fitBoth = (training: Row[]) => ({
    byMeaning: fit(kinds, training, true),
    byWords: fit(kinds, training, false),
  });
  const models = fitBoth(rows.filter(({ isAside }) => !isAside));
  for (const by of [embed, undefined]) {
    const aside = await Promise.all(
      rows
        .filter(({ isAside }) => isAside)
        .map(async (row) => ({ ...row, found: await classify(row.text, models, by) })),
    );
    const share = (kind: string, isAmong: (row: Row) => unknown) =>
      `${aside.filter((row) => isAmong(row) && row.found[kind]).length} of ${aside.filter(isAmong).length}`;
    console.log(`${name}, by ${by ? "meaning" : "words"}`);
    console.table(
      kinds.map((kind) => ({
        kind,
        found: share(kind, (row) => row.kinds.includes(kind)),
        "false, written": share(kind, (row) => row.kinds[0] === "none"),
        "false, real": share(kind, (row) => !row.frame),
      })),
    );
  }
  // The weights that ship also learn from the written rows that were kept aside.
  const shipped = fitBoth(rows.filter(({ isAside, frame }) => !isAside || frame));
  writeFileSync(new URL(`../src/evidence/${name}-weights.json`, import.meta.url), JSON.stringify(shipped));
}

/** A fifth of the frames are kept aside, with all that is made from them. */
function written(name: string): Row[] {
  let drawn = 0;
  const fill = (frame: string) => frame.replaceAll("{}", () => subjects[(drawn++ * 7) % subjects.length]);
  return labelled(name)
    .split(/^## /m)
    .slice(1)
    .map((section) => section.trim().split("\n"))
    .flatMap(([kinds, ...frames]) =>
      frames.flatMap((frame) => {
        const texts = new Set(Array.from({ length: FILLINGS }, () => fill(frame)));
        const isAside = Number.parseInt(digestOf(frame).slice(0, 4), 16) % 5 === 0;
        return [...texts].map((text) => ({
          text,
          kinds: kinds.split(" "),
          weight: texts.size ** -0.5,
          isAside,
          frame,
        }));
      }),
    );
}

function real(text: string, source: unknown): Row {
  return { text, kinds: [], weight: REAL_WEIGHT, isAside: isKeptAside({ source }) };
}

/** Questions that people wrote about other things than a document's history. */
function realQuestions(): Row[] {
  type Asked = { id: string; question: string; passage: string; article: number; questions?: Asked[] };
  const of = (path: string, source: (row: Asked) => unknown) =>
    rowsOf<Asked>(join(data, path)).flatMap((row) =>
      (row.questions?.slice(0, 4) ?? [row]).map(({ question }) => real(question, source(row))),
    );
  return [
    ...of("clapnq/questions.jsonl", ({ passage }) => passage),
    ...of("mtrag-turns/turns.jsonl.gz", ({ id }) => id.split("<::>")[0]),
    ...of("tatqa/reports.jsonl.gz", ({ id }) => id),
    ...of("xquad/questions.jsonl", ({ article }) => article),
  ];
}

/** Sentences of real policies, which state rules. */
function realSentences(): Row[] {
  const folder = join(data, "basecamp-policies/current");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .flatMap((path) => bodyOf({ text: readFileSync(join(folder, path), "utf8") }).map(({ text }) => real(text, path)));
}

/** The wording of each kind, and common words. A subject's words are never among them. */
function vocabularyOf(rows: Row[]): Set<string> {
  const wordsIn = (hasKind: boolean) =>
    [...new Set(rows.flatMap(({ frame, kinds }) => (frame && (kinds[0] !== "none") === hasKind ? frame : [])))].flatMap(
      words,
    );
  const common = wordsIn(false).filter((word, _, all) => all.filter((other) => other === word).length > 3);
  const topical = new Set(subjects.flatMap(words).filter((word) => !isStopWord(word)));
  return new Set([...wordsIn(true), ...common].filter((word) => !topical.has(word)));
}

/** Logistic regression, by AdaGrad. A pair of words counts only if several written rows have it. */
function fit(kinds: readonly string[], rows: Row[], hasVectors: boolean): Weights {
  const known = vocabularyOf(rows);
  const all = rows.map(({ text, vector }) =>
    featuresOf(text, hasVectors ? vector : undefined, (word) => known.has(word)),
  );
  const counts = new Map<string, number>();
  for (const [name] of all.filter((_, at) => rows[at].frame).flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts].filter(([name, count]) => !name.includes(" ") || count > 3).map(([name]) => name);
  const places = new Map(names.map((name, at) => [name, at]));
  const sparse = all
    .map((features) => features.filter(([name]) => places.has(name)))
    .map((features) => ({
      at: features.map(([name]) => places.get(name) as number),
      values: features.map(([, value]) => value),
    }));
  const fitted = kinds.map((kind) => {
    const [weights, squares] = [new Float64Array(names.length), new Float64Array(names.length)];
    for (let round = 0; round < ROUNDS; round++) {
      const slope = weights.map((weight) => -PENALTY * weight);
      for (const [row, { at, values }] of sparse.entries()) {
        let logit = 0;
        for (let i = 0; i < at.length; i++) logit += weights[at[i]] * values[i];
        const isKind = rows[row].kinds.includes(kind);
        const pull = rows[row].weight * (isKind ? KIND_WEIGHT : 1) * (Number(isKind) - 1 / (1 + Math.exp(-logit)));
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
