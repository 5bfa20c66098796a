import type { Pair } from "../../encoders/entail.ts";
import { isEnglish, languageOf } from "../../text/language.ts";
import type { Passage } from "../../text/passage.ts";
import { clip } from "../../text/phrases.ts";
import { rarity } from "../../text/rank.ts";
import { asProse, conditionsOf, quotableText, type Statement, statementsOf } from "../../text/statements.ts";
import { terms } from "../../text/words.ts";
import type { Case } from "./case.ts";
import { compare } from "./comparison.ts";
import { workedOut } from "./exact.ts";
import { FRAMING, isEveryday, tokenize } from "./tokens.ts";
import { isScattered } from "./wording.ts";

/** A statement as the entailment model reads it. `roots` include those of its headings. */
type Evidence = { passage: Passage; statement: Statement; prose: string; roots: Set<string> };

/** One sentence of a claim beside its evidence, ready for the entailment model. */
export type Problem = Pair & {
  model: "english" | "multilingual";
  /** The statement that is most like the claim. */
  nearest?: string;
  /** As premises: the nearest statement, and the nearest two. */
  nearby: string[];
  /** How many meaningful words the claim has, and how many of them are neither in the premise nor in the question. */
  wordCount: number;
  missingWords: number;
  /** A name that stands nowhere in the source or the question. */
  missingName?: string;
  /** Under half of its words stand together in the source. */
  isScattered: boolean;
};

/** In characters. A longer premise is slower to read, and the model is no more accurate on it. */
const PREMISE_ROOM = 950;
const COVERING_ROOM = 900;
const FRAMING_ROOTS = new Set([...FRAMING].map((key) => key.slice(0, 5)));
const LONGEST_STATEMENT = 700;
/** A longer lead-in is given once, and not again before each of its items. */
const LONGEST_LEAD_IN = 60;
/** What a word of the claim is still worth once a chosen statement has it. */
const COVERED = 0.3;
/** What a word of the sentence before the claim is worth, since the claim may refer back to it. */
const EARLIER = 0.15;
/** In characters. A statement of this length is worth half as much as a very short one with the same words. */
const HALF_WORTH = 900;
const MOST_CANDIDATES = 60;

const known = new WeakMap<Passage, Evidence[]>();

export function problemOf(each: Case): Problem {
  const { claim, passages, question = "", previous } = each;
  const all = passages.flatMap(evidenceIn);
  const chosen = covering(claim, all, COVERING_ROOM, previous);
  const premise = [asPremise(widened(chosen, all, PREMISE_ROOM), all), ...workedOut(each)].join(" ").trim();
  const own = [...rootsOf(claim)].filter((root) => !FRAMING_ROOTS.has(root));
  const given = rootsOf(`${premise} ${question}`);
  const isKnown = (root: string) => given.has(root) || all.some(({ roots }) => roots.has(root));
  const names = claim.match(/(?<=\w\W{0,4} )\p{Lu}[\p{L}\d]+/gu) ?? [];
  return {
    premise,
    hypothesis: claim,
    model: isForeign(claim) || isForeign(premise) ? "multilingual" : "english",
    nearest: chosen[0] && [...conditionsOf(chosen[0].statement), quotableText(chosen[0].statement)].join(" "),
    nearby: [1, 2].map((count) => asPremise(chosen.slice(0, count), all)),
    wordCount: own.length,
    missingWords: own.filter((root) => !given.has(root)).length,
    missingName: names.find((name) => ![...rootsOf(name)].every(isKnown)),
    isScattered: isScattered(compare(claim, passages)),
  };
}

/** A language that has no list of its own shows by having almost no English word. */
function isForeign(text: string): boolean {
  const language = languageOf(text);
  if (language) return !isEnglish(language);
  const small = tokenize(text.slice(0, 2000)).filter(({ text }) => /^\p{Ll}{3}/u.test(text));
  return small.length > 1 && small.filter(isEveryday).length < small.length / 4;
}

/** Five letters join "regulator" with "regulation", which their stems do not. */
function rootsOf(text: string): Set<string> {
  return new Set(terms(text).map((term) => (/\d/.test(term) ? term : term.slice(0, 5))));
}

function evidenceIn(passage: Passage): Evidence[] {
  const evidence =
    known.get(passage) ??
    statementsOf(passage)
      .filter(({ kind }) => kind !== "header")
      .map((statement) => {
        const { leadIn = "" } = statement.context;
        const context =
          leadIn.length > LONGEST_LEAD_IN ? { ...statement.context, leadIn: undefined } : statement.context;
        const prose = clip(asProse({ ...statement, context }), LONGEST_STATEMENT);
        return { passage, statement, prose, roots: rootsOf(`${statement.context.headings.at(-1) ?? ""} ${prose}`) };
      });
  known.set(passage, evidence);
  return evidence;
}

/** The statements that together cover the claim's rarer words, in the order of their choice, up to `room` characters. */
function covering(claim: string, all: Evidence[], room: number, previous = ""): Evidence[] {
  const own = rootsOf(claim);
  const worth = new Map(
    [...own, ...rootsOf(previous)].map((root) => {
      const holders = all.filter(({ roots }) => roots.has(root)).length;
      return [root, (own.has(root) ? 1 : EARLIER) * (0.5 + rarity(holders, all.length))];
    }),
  );
  const gainOf = ({ roots, prose }: Evidence) =>
    [...worth].reduce((sum, [root, value]) => sum + (roots.has(root) ? value : 0), 0) / (1 + prose.length / HALF_WORTH);
  const byGain = (candidates: Evidence[]) =>
    candidates
      .map((evidence) => ({ evidence, gain: gainOf(evidence) }))
      .filter(({ gain }) => gain > 0)
      .sort((a, b) => b.gain - a.gain)
      .map(({ evidence }) => evidence);

  const chosen: Evidence[] = [];
  for (let left = room, rest = byGain(all).slice(0, MOST_CANDIDATES); rest[0]; ) {
    const best = rest[0];
    chosen.push(best);
    left -= best.prose.length;
    for (const [root, value] of worth) if (best.roots.has(root)) worth.set(root, value * COVERED);
    rest = byGain(rest.filter(({ prose }) => prose !== best.prose && prose.length <= left));
  }
  return chosen;
}

/** The chosen statements, then their neighbours and the rest while there is room: a source often says a thing in other words. */
function widened(chosen: Evidence[], all: Evidence[], room: number): Evidence[] {
  const neighbours = chosen.flatMap((each) => [-1, 1].flatMap((step) => all[all.indexOf(each) + step] ?? []));
  const wider = new Set(chosen);
  let left = room - chosen.reduce((sum, { prose }) => sum + prose.length, 0);
  for (const each of [...neighbours, ...all.slice(0, MOST_CANDIDATES)]) {
    if (wider.has(each) || each.prose.length > left) continue;
    wider.add(each);
    left -= each.prose.length;
  }
  return [...wider];
}

/** Statements as one text, in their sources' order, each under its passage's title and its own heading. */
function asPremise(chosen: Evidence[], all: Evidence[]): string {
  const said = new Set<string>();
  return all
    .filter((each) => chosen.includes(each))
    .flatMap(({ passage, statement, prose }) => {
      const { headings, leadIn = "" } = statement.context;
      const heading = headings.at(-1)?.replace(/[.:]?$/, ".") ?? "";
      const lines = [aboutOf(passage), heading, leadIn.length > LONGEST_LEAD_IN ? clip(leadIn, 200) : ""];
      const fresh = lines.filter((line) => line && !said.has(line) && said.add(line));
      said.add(prose);
      return [...fresh, prose];
    })
    .join(" ");
}

function aboutOf({ title, ref, author, date }: Passage): string {
  const parts = [title !== ref && clip(title, 160).replaceAll(" › ", ", "), author && `by ${author}`, date];
  return parts.some(Boolean) ? `${parts.filter(Boolean).join(", ")}.` : "";
}
