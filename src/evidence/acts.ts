// What a source's sentence does. The ranker knows what a sentence is about, but not that "down from 90" tells of a change.
import type { EmbedQuestion } from "../encoders/meaning.ts";
import { logitsOf } from "./classifier.ts";

/** `change`: it reports one. `stance`: it proposes, objects, agrees or decides. */
export const ACTS = ["change", "stance"] as const;

/** The log-odds of each. */
export async function actsOf(sentence: string, embed?: EmbedQuestion): Promise<Record<(typeof ACTS)[number], number>> {
  const { default: models } = await import("./acts-weights.json", { with: { type: "json" } });
  const [change = 0, stance = 0] = await logitsOf(sentence, models, embed);
  return { change, stance };
}
