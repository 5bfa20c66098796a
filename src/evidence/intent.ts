// What kind of answer a question wants. It steers what is read and how the answer is laid out.
import type { EmbedQuestion } from "../encoders/meaning.ts";
import { words } from "../text/words.ts";
import { logitsOf, type Models } from "./classifier.ts";
import FITTED from "./intent-weights.json" with { type: "json" };
import { type Period, periodIn } from "./period.ts";

export type Intent = {
  /** It asks what, whether, when or why the sources' own rules or text changed. */
  change: boolean;
  /** It asks for an earlier value: "What was it before?" */
  past: boolean;
  /** It asks who discussed, proposed, decided or objected. */
  people: boolean;
  /** It asks only to go on: "Tell me more". */
  more: boolean;
  /** It is no question at all: "thanks", "hi". */
  social: boolean;
  period?: Period;
};

export const KINDS = ["change", "past", "people", "more", "social"] as const;
export type Kind = (typeof KINDS)[number];

/** To take a question for "thanks" or "go on" would lose its answer, so those need more certainty. */
const LEAST_LOGIT: Record<Kind, number> = { change: 0, past: 0, people: 0, more: 1, social: 1 };
const CLAUSE_END =
  /(?<=[?!.;])\s+(?=\P{N})|,?\s(?:and|but)\s(?=(?:who\w*|what|which|when|why|how|did|was|were|has)\b)/iu;
const MOST_CLAUSES = 4;
const LEAST_WEIGHT = 0.25;

/** Goes by the question's words alone where `embed` gives no vector. */
export async function intentOf(question: string, embed?: EmbedQuestion, today = new Date()): Promise<Intent> {
  const period = periodIn(question, today);
  return { ...(await kindsOf(question, FITTED, embed)), ...(period && { period }) };
}

/** Clause by clause, since "What changed, and who discussed it?" asks two things. */
export async function kindsOf(question: string, models: Models, embed?: EmbedQuestion): Promise<Record<Kind, boolean>> {
  const all = question.split(CLAUSE_END).filter((clause) => words(clause).length > 0);
  const clauses = await Promise.all(
    all.slice(-MOST_CLAUSES).map(async (clause) => {
      const logits = await logitsOf(clause, models, embed);
      return KINDS.filter((kind, at) => (logits[at] ?? 0) > LEAST_LOGIT[kind]);
    }),
  );
  const some = (kind: Kind) => clauses.some((kinds) => kinds.includes(kind));
  const only = (...allowed: Kind[]) =>
    clauses.length === all.length && clauses.every((kinds) => kinds.some((kind) => allowed.includes(kind)));
  return {
    change: some("change"),
    past: some("past"),
    people: some("people"),
    more: some("more") && only("more", "social"),
    social: some("social") && !some("more") && only("social"),
  };
}

/** Whether it asks what happened, and not what holds. */
export function recounts({ change, past, people }: Intent): boolean {
  return change || past || people;
}

/** Whether a word only asks what happened, as "stricter" and "pushed" do, and names no subject. */
export function isAsking(word: string, { people }: Intent): boolean {
  const { byWords }: Models = FITTED;
  const weights = Object.hasOwn(byWords, word) ? byWords[word]?.slice(0, people ? 3 : 2) : [];
  return Math.max(...(weights ?? [])) > LEAST_WEIGHT;
}
