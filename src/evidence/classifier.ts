// Small logistic models of what a sentence does, whatever it is about. `bench/intent.ts` fits them.
import type { EmbedQuestion } from "../encoders/meaning.ts";
import { words } from "../text/words.ts";

/** A feature's name gives its weight for each kind. */
export type Weights = Record<string, number[]>;
export type Models = Record<"byMeaning" | "byWords", Weights>;

/** How much a vector counts beside a word. */
const VECTOR_LENGTH = 4;
const LONGEST_TEXT = 600;

/** The log-odds of each kind. Goes by words alone where `embed` gives no vector. */
export async function logitsOf(whole: string, models: Models, embed?: EmbedQuestion): Promise<number[]> {
  const text = whole.slice(0, LONGEST_TEXT);
  const vector = await embed?.(text);
  const weights = vector ? models.byMeaning : models.byWords;
  const features = featuresOf(text, vector, (word) => Object.hasOwn(weights, word));
  return (weights["^"] ?? []).map((_, at) =>
    features.reduce((sum, [name, value]) => sum + value * (weights[name]?.[at] ?? 0), 0),
  );
}

/**
 * A text's vector, its words and its pairs of words. A vector says little of tense, which is all that parts "Who approved it?"
 * from "Who approves it?". Each number is "0", and each word that the model does not know, such as a topic's, is "_".
 */
export function featuresOf(text: string, vector: Float32Array | undefined, isKnown: (word: string) => boolean) {
  const known = words(text).map((word) => (/^\d+$/.test(word) ? "0" : isKnown(word) ? word : "_"));
  const pairs = [...known, "$"].map((word, at) => `${known[at - 1] ?? "^"} ${word}`);
  const length = Math.hypot(...(vector ?? []));
  return [
    ...[...new Set(["^", ...known, ...pairs])].map((name) => [name, 1] as const),
    ...[...(vector ?? [])].map((value, at) => [`#${at}`, (value / length) * VECTOR_LENGTH] as const),
  ];
}
