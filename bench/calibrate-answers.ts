// Fits src/proposers/quote/weights.json: npm run calibrate:answers -- DATA
// With HALF=tuning it leaves out the rows that are kept aside, so that `npm run eval -- DATA answers` can score them fairly.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { meaningOrFallBack } from "../src/encoders/fallback.ts";
import { openRanker } from "../src/encoders/meaning.ts";
import { type Ranking, rankPassages } from "../src/evidence/relevance.ts";
import { joined, topicIn } from "../src/evidence/topic.ts";
import { createWarrant } from "../src/index.ts";
import type { Source } from "../src/log/result.ts";
import { chooseLines } from "../src/proposers/quote/choose.ts";
import { answerSignals, rankLines, type Signals } from "../src/proposers/quote/signals.ts";
import WEIGHTS from "../src/proposers/quote/weights.json" with { type: "json" };
import { bullets } from "../src/proposers/quote/write.ts";
import { answerSets, type Trial, WORK } from "./answer-sets.ts";
import { cacheRankings } from "./cached-models.ts";

/** One of several options is chosen. An answer is a choice between giving it and declining, which has no signals. */
type Choice = { weight: number; options: { signals: Signals; isRight: boolean }[] };
type Case = { set: string; trial: Trial; ranking: Ranking };

/** What a set weighs in all. Handbooks are what Warrant is for. */
const SHARES: Record<string, number> = { handbooks: 1.5, notes: 0.6, tatqa: 0.5 };
/** How much more it costs to decline a right answer than to give a wrong one. The multilingual set's near misses are the hardest. */
const COST_OF_DECLINING: Record<string, number> = { english: 1.7, multilingual: 4, words: 1.8 };
/** More of a signal may only help, or for these only harm. Otherwise a weight would learn the quirks of one set. */
const HARMFUL = ["size", "heading", "nearMiss", "lacksName"];
/** The sets have no question that a table fails to answer, so a fit would trust any row. */
const ROW_WEIGHT = 3.8;
const PENALTY = 0.003;
const ROUNDS = 1500;

cacheRankings();
const ranker = openRanker();
const { rank, embedQuestion } = meaningOrFallBack(ranker, {
  onProgress() {},
  onFallback: console.error,
  limit: (_, work) => work(new AbortController().signal),
});

async function casesOf(set: string, trials: Trial[], byWords: boolean): Promise<Case[]> {
  const cases: Case[] = [];
  for (const docs of new Set(trials.map(({ docs }) => docs))) {
    const warrant = createWarrant({ docs, home: join(WORK, "home"), embeddings: byWords ? false : undefined });
    await warrant.index();
    for (const trial of trials.filter((each) => each.docs === docs)) {
      const exchanges = (trial.before ?? []).map((question) => ({ question, answer: "" }));
      const topic = await topicIn({ question: trial.question, exchanges }, byWords ? undefined : embedQuestion);
      const known = new Map<string, Source>();
      const results: Source[][] = [];
      for (const query of new Set([joined(topic), topic.question])) {
        const { hits } = await warrant.search(query, { limit: 14 });
        for (const hit of hits)
          known.set(hit.ref + hit.text, known.get(hit.ref + hit.text) ?? { ...hit, id: "S1", tool: "" });
        results.push(hits.map((hit) => known.get(hit.ref + hit.text) as Source));
      }
      const among = (isKept: (source: Source) => boolean) =>
        rankPassages(
          topic,
          [...known.values()].filter(isKept),
          results.map((result) => result.filter(isKept)),
          byWords ? undefined : rank,
        );
      cases.push({ set, trial, ranking: await among(() => true) });
      // XQuAD has no unanswerable question. Each becomes one when the passages that answer it are taken away.
      if (set.startsWith("xquad"))
        cases.push({
          set,
          trial: { ...trial, answers: undefined },
          ranking: await among(({ text, ref }) => !trial.answers?.(text, ref)),
        });
    }
    await warrant.close();
  }
  return cases;
}

/** A multinomial logistic regression, by gradient descent on standardised signals. */
function fit(choices: Choice[]): Signals {
  const all = choices.flatMap(({ options }) => options.map(({ signals }) => signals));
  const names = Object.keys(all[0]);
  const scales = names.map(
    (name) => Math.sqrt(all.reduce((sum, each) => sum + (each[name] ?? 0) ** 2, 0) / all.length) || 1,
  );
  const total = choices.reduce((sum, { weight }) => sum + weight, 0);
  const rows = choices.map(({ options }) =>
    options.map(({ signals }) => names.map((name, at) => (signals[name] ?? 0) / scales[at])),
  );
  const [weights, speed] = [names.map(() => 0), names.map(() => 0)];
  for (let round = 0; round < ROUNDS; round++) {
    const slope = weights.map((weight, at) => (names[at] === "bias" ? 0 : -PENALTY * weight));
    for (const [row, { weight, options }] of choices.entries()) {
      const odds = rows[row].map((values) => Math.exp(values.reduce((sum, value, at) => sum + value * weights[at], 0)));
      const any = odds.reduce((sum, each) => sum + each);
      const right = odds.reduce((sum, each, at) => sum + (options[at].isRight ? each : 0), 0);
      for (const [option, values] of rows[row].entries()) {
        const pull = (weight / total) * odds[option] * (Number(options[option].isRight) / right - 1 / any);
        for (const [at, value] of values.entries()) slope[at] += pull * value;
      }
    }
    for (const at of names.keys()) {
      speed[at] = 0.9 * speed[at] + 0.3 * slope[at];
      weights[at] += speed[at];
      if (names[at] === "row") weights[at] = ROW_WEIGHT * scales[at];
      else if (names[at] !== "bias") weights[at] = (HARMFUL.includes(names[at]) ? Math.min : Math.max)(0, weights[at]);
    }
  }
  return Object.fromEntries(names.map((name, at) => [name, Number((weights[at] / scales[at]).toFixed(2))]));
}

const all: Case[] = [];
for (const isKeptAside of process.env.HALF === "tuning" ? [false] : [false, true])
  for (const [set, trials] of Object.entries(answerSets(process.argv[2] ?? "", isKeptAside)))
    all.push(...(await casesOf(set, trials, false)), ...(await casesOf(set, trials, true)));

for (const [method, weights] of Object.entries(WEIGHTS)) {
  const cases = all.filter(({ ranking }) => ranking.method === method && ranking.passages.length > 0);
  if (cases.length < 50) continue;
  const weightOf = ({ set, trial }: Case) =>
    (SHARES[set] ?? (set.startsWith("xquad") ? 0.25 : 1)) /
    all.filter((other) => other.set === set && !other.trial.answers === !trial.answers).length;

  const picks: Choice[] = [];
  for (const each of cases) {
    const options = (await rankLines(each.ranking, embedQuestion)).map((line) => ({
      signals: line.signals,
      isRight: each.trial.answers?.(bullets([line]).join(), line.source.ref) ?? false,
    }));
    if (options.some(({ isRight }) => isRight)) picks.push({ weight: weightOf(each), options });
  }
  weights.line = fit(picks);

  const decisions: Choice[] = [];
  for (const each of cases) {
    const lines = await rankLines(each.ranking, embedQuestion);
    if (lines.length === 0) continue;
    const isRight =
      each.trial.answers?.(
        bullets(chooseLines(each.ranking.question, lines, []), each.ranking.question).join("\n"),
        lines[0].source.ref,
      ) ?? false;
    const options = [
      { signals: await answerSignals(each.ranking, lines), isRight },
      { signals: {}, isRight: !isRight },
    ];
    const weight = weightOf(each) * (isRight ? COST_OF_DECLINING[method] : 1);
    decisions.push({ weight, options });
  }
  weights.answer = fit(decisions);
}
await ranker.close();
writeFileSync(
  join(import.meta.dirname, "../src/proposers/quote/weights.json"),
  `${JSON.stringify(WEIGHTS, null, 2)}\n`,
);
