import { stemmer } from "stemmer";
import { withRaisedApart } from "./marks.ts";

export const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being but by can could did do does for from had has
  have he her here him his how i if in into is it its just me my of on or our ours s shall she should so some such t than that
  the their them then there these they this those to too us very was we were what when where which while who whom whose why
  will with would you your d ll m re ve no not nor`.split(/\s+/),
);

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
// Made on first use, since Unicode's classes are slow to compile.
let anyWord: RegExp | undefined;
const wordPattern = () => new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
export const ASCII = /^[\0-\x7f’‘“”–—›…]*$/;

/** Lower case, without accents or compatibility forms. */
export function fold(text: string): string {
  return withRaisedApart(text)
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
}

/** The folded words of a text. Scripts that are written without spaces give overlapping pairs of characters. */
export function words(text: string): string[] {
  if (ASCII.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const found: string[] = [];
  anyWord ??= wordPattern();
  for (const [word, unspaced] of fold(text).matchAll(anyWord)) {
    const characters = unspaced ? [...unspaced] : [];
    if (characters.length < 2) found.push(word);
    for (let i = 1; i < characters.length; i++) found.push(`${characters[i - 1]}${characters[i]}`);
  }
  return found;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

const stems = new Map<string, string>();

export function stem(word: string): string {
  let found = stems.get(word);
  if (found === undefined) {
    if (stems.size > 50_000) stems.clear();
    found = word.length > 40 ? word : stemmer(word);
    stems.set(word, found);
  }
  return found;
}

/** What a text is matched by: the stems of its meaningful words. */
export function terms(text: string): string[] {
  return words(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(stem);
}
