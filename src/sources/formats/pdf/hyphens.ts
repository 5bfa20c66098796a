import { isEnglishWord } from "../../../text/spelling.ts";

const CUT_WORD = /(?<![\p{L}\p{N}])([\p{L}\p{N}]+)[-‐]\n([\p{L}\p{N}]+)/gu;
const PREFIX = /^(?:anti|co|ex|pre|post|semi|multi|e)$/;
/** As in "first- and second-class". */
const CONJUNCTION = /^(?:and|or|und|oder)$/;

/** Mends words that a line's end has cut. The document's own spelling says whether the hyphen is the word's. */
export function hyphenMender(document: string): (text: string) => string {
  let words: Set<string> | undefined;
  const isHyphenated = (start: string, rest: string) => {
    words ??= new Set(document.toLowerCase().match(/\p{L}+(?:-\p{L}+)?/gu));
    if (words.has(`${start}-${rest}`)) return true;
    if (words.has(start + rest) || isEnglishWord(start + rest)) return false;
    if (start === "non") return true;
    return rest.length > 2 && isEnglishWord(rest) && (PREFIX.test(start) || isEnglishWord(start));
  };
  return (text) =>
    text.replace(CUT_WORD, (_, start: string, rest: string, index: number) => {
      const [head, tail] = [start.toLowerCase(), rest.toLowerCase()];
      if (CONJUNCTION.test(rest) && !isEnglishWord(head + tail)) return `${start}- ${rest}`;
      const isCode = /\d/.test(start + rest) || /[-/@]/.test(text[index - 1] ?? "");
      const isName =
        (rest !== tail || (start.length > 1 && start === start.toUpperCase())) && !isEnglishWord(head + tail);
      return isCode || isName || isHyphenated(head, tail) ? `${start}-${rest}` : start + rest;
    });
}
