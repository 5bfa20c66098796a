import { isForeign } from "../text/language.ts";
import type { Vectors } from "./collection.ts";

const SAMPLE = 60;

/** Whether, in any of these collections, over a third of the passages are in another language than English. */
export async function isMultilingual(stores: Vectors[]): Promise<boolean> {
  const samples = await Promise.all(stores.map((store) => store.sample(SAMPLE)));
  return samples.some((passages) => {
    const foreign = passages.filter(({ text }) => isForeign(text));
    return foreign.length * 3 > passages.length;
  });
}
