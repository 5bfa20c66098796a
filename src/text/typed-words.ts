import { QUOTED } from "./exact.ts";
import { isAnyStopWord } from "./stemmers.ts";

/** What stands between spaces, or a whole quotation or piece of code. */
const CHUNK = new RegExp(`${QUOTED.source}|\`[^\`]{1,500}\`|[^\\s"“„«\`]+`, "g");
const LOWER = "a-zß-öø-ÿа-яё";
/** One word with its punctuation. A digit, an inner capital or any other sign makes it an identifier or an address. */
const PLAIN_WORD = new RegExp(`^([(¿¡'‘]?)([A-ZÀ-ÖØ-ÞА-ЯЁ${LOWER}][${LOWER}]{3,29})((?:['’]s)?[)'’.,;:?!]{0,4})$`);

/** Replaces each word of a question that could hold a typo. `isFirst`: it opens a sentence. */
export function replacePlainWords(question: string, replace: (word: string, isFirst: boolean) => string): string {
  let previous = ".";
  return question.replace(CHUNK, (chunk) => {
    const isFirst = /[.?!]$/.test(previous);
    previous = chunk;
    const [, before, word, after] = PLAIN_WORD.exec(chunk) ?? [];
    return word && !isAnyStopWord(word) ? `${before}${replace(word, isFirst)}${after}` : chunk;
  });
}

export function plainWordsIn(question: string): string[] {
  const found = new Set<string>();
  replacePlainWords(question, (word) => {
    found.add(word);
    return word;
  });
  return [...found];
}
