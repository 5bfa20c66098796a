import { isEnglish, languageOf } from "../text/language.ts";
import type { Vectors } from "./collection.ts";

const SAMPLE = 60;
const SAMPLED_CHARACTERS = 300;

/** Whether, in any of these collections, over a third of the passages are in another language than English. */
export async function isMultilingual(stores: Vectors[]): Promise<boolean> {
  const samples = await Promise.all(stores.map((store) => store.sample(SAMPLE)));
  return samples.some((passages) => {
    const foreign = passages.filter(({ text }) => !isEnglish(languageOf(text.slice(0, SAMPLED_CHARACTERS))));
    return foreign.length * 3 > passages.length;
  });
}
