/** BERT's English vocabulary starts with punctuation and goes on by frequency. Below this id are its 200 commonest words. */
const COMMON = 2200;

/**
 * Fits a text into `budget` tokens of BERT's English vocabulary. As far as it must, it leaves out repeated words,
 * then the commonest ones, and then the end.
 */
export function condense({ ids, tokens }: { ids: number[]; tokens: string[] }, budget: number): number[] {
  const words: number[][] = [];
  for (const [at, id] of ids.entries()) {
    if (tokens[at]?.startsWith("##") && words.length > 0) words.at(-1)?.push(id);
    else words.push([id]);
  }
  const seen = new Set<string>();
  const rated = words.map((word) => {
    const rarity = seen.has(word.join()) ? 0 : Math.max(...word);
    seen.add(word.join());
    return { word, rarity };
  });
  const kept = new Set(rated);
  let length = ids.length;
  for (const each of rated.toReversed().sort((a, b) => a.rarity - b.rarity)) {
    if (length <= budget || each.rarity >= COMMON) break;
    kept.delete(each);
    length -= each.word.length;
  }
  return [...kept].flatMap(({ word }) => word).slice(0, budget);
}
