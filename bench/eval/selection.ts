// How often the passages that people marked as a claim's evidence are among those that the model is shown.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { meaningOrFallBack } from "../../src/encoders/fallback.ts";
import { openRanker, type Rank } from "../../src/encoders/meaning.ts";
import { extract } from "../../src/evidence/extract.ts";
import { enter } from "../../src/evidence/ledger.ts";
import { selectFromResult, tokensOf } from "../../src/evidence/select.ts";
import type { Source } from "../../src/log/result.ts";
import { rank as rankByWords } from "../../src/text/rank.ts";
import { splitText } from "../../src/text/split.ts";
import { mean, rowsOf } from "../data.ts";
import { isKeptAside } from "../split.ts";

type Question = { question: string; passage: string; answerable: boolean; sentences: string[] };
type Labelled = { question: string; facts: string[]; docs?: string; before?: string[] };
type Claim = { claim: string; label: string; title?: string; source: string[]; evidence_sets: number[][] };

const squeezed = (text: string) => text.replace(/[\s#]+/g, "");

/** `evidence` holds sets of sentences, any one of which will do. */
type Case = { source: unknown; question: string; query: string; result: object; evidence: string[][] };

export default async function (data: string) {
  const ranker = openRanker();
  const { rank } = meaningOrFallBack(ranker, {
    onProgress() {},
    onFallback: console.error,
    limit: (_, work) => work(new AbortController().signal),
  });
  for (const [label, all] of Object.entries(casesIn(data))) {
    const cases = all.filter(isKeptAside);
    await measure(`${label}, by words`, cases);
    await measure(`${label}, by meaning`, cases, rank);
  }
  await ranker.close();
}

export async function measure(label: string, cases: Case[], rank?: Rank) {
  const outcomes: { isKept: boolean; shown: number; found: number }[] = [];
  for (const { question, query, result, evidence } of cases) {
    const read = extract({ content: [], ...result }, { tool: "source", args: {} });
    const { found } = enter(new Map(), 0, "source", "passages" in read ? read.passages : []);
    const holdsEvidence = (sources: Source[]) => {
      const text = squeezed(sources.map(({ title, text }) => title + text).join(""));
      return evidence.some((set) => set.length > 0 && set.every((sentence) => text.includes(squeezed(sentence))));
    };
    if (!holdsEvidence(found)) continue;
    const shown = await selectFromResult(found, question, query, rank);
    const size = (sources: Source[]) => sources.reduce((sum, source) => sum + tokensOf(source), 0);
    outcomes.push({ isKept: holdsEvidence(shown), shown: size(shown), found: size(found) });
  }
  const meanOf = (key: keyof (typeof outcomes)[number]) => mean(outcomes.map((outcome) => Number(outcome[key])));
  const tokens = `${Math.round(meanOf("shown"))} of ${Math.round(meanOf("found"))} tokens shown`;
  console.log(`${label}, ${outcomes.length} cases: evidence kept ${(100 * meanOf("isKept")).toFixed(1)}%; ${tokens}`);
}

export function casesIn(data: string): Record<string, Case[]> {
  const caseOf = ({ claim, source, evidence_sets }: Claim) => ({
    source,
    question: claim,
    evidence: evidence_sets.map((set) => set.map((at) => source[at] ?? "")),
  });
  const abstracts = rowsOf<Claim>(join(data, "scifact-claims/claims.jsonl.gz"));
  const papers = new Map(abstracts.map(({ title = "", source }) => [title, { title, text: source.join(" ") }]));
  const searchPapers = searchOver([...papers.values()], 8);
  const searchWikipedia = searchOver(rowsOf(join(data, "clapnq/corpus.jsonl.gz")), 20);
  const policies = ["terms", "privacy"]
    .map((name) => readFileSync(join(data, "basecamp-policies/current", name, "index.md"), "utf8"))
    .join("\n");
  const labelled: Labelled[] = [
    ...JSON.parse(readFileSync(join(import.meta.dirname, "../questions-basecamp.json"), "utf8")),
    ...rowsOf<Labelled>(join(import.meta.dirname, "../questions-handbooks.jsonl")).filter(
      ({ docs, before }) => docs === "basecamp-policies" && !before,
    ),
  ];
  return {
    "Basecamp's terms and privacy policy, as one page": labelled
      .filter(({ facts }) => facts.length === 1)
      .map(({ question, facts: [fact] }) => ({
        source: question,
        question,
        query: "",
        result: { content: [{ type: "text", text: policies }] },
        evidence: policies
          .split("\n")
          .filter((line) => new RegExp(fact ?? "", "i").test(line))
          .map((line) => [line]),
      })),
    "CLAPNQ, twenty search hits": rowsOf<Question>(join(data, "clapnq/questions.jsonl"))
      .filter(({ answerable }) => answerable)
      .map(({ question, passage, sentences }, at) => ({
        source: passage,
        question,
        evidence: [sentences],
        ...searchWikipedia(question, at),
      })),
    "SciFact, eight search hits": abstracts
      .filter(({ evidence_sets }) => evidence_sets.length > 0)
      .map((row, at) => ({ ...caseOf(row), ...searchPapers(row.claim, at) })),
    "WiCE, a whole web page": rowsOf<Claim>(join(data, "wice/claims.jsonl.gz"))
      .filter(({ label }) => label === "supported")
      .map((row) => ({
        ...caseOf(row),
        query: "",
        result: { content: [{ type: "text", text: row.source.join("\n") }] },
      })),
  };
}

/** A search whose hits are turned round by some places, so that the answer stands anywhere in the result. */
function searchOver(documents: { title: string; text: string }[], count: number) {
  const corpus = documents.flatMap(({ title, text }, at) =>
    splitText(text).map(({ text }) => ({ ref: `document-${at}`, title, text })),
  );
  return (query: string, turn: number) => {
    const hits = rankByWords(query, corpus, ({ title, text }) => `${title} ${text}`)
      .slice(0, count)
      .map(({ item }) => item);
    const passages = [...hits.slice(turn % count), ...hits.slice(0, turn % count)];
    return { query, result: { structuredContent: { passages } } };
  };
}
