// What search matches texts by. A passage is long enough to show its language, and is stemmed in that one.
// A query often is not, so each of its words is looked for in every language.
import { ENGLISH, isCapitals, LATIN, type Language, languageByScript, latinLanguageOf } from "./stemmers.ts";
import { type Terms, UNSPACED, unspacedTerms } from "./unspaced.ts";
import { ASCII, fold, isStopWord, stem, words } from "./words.ts";

/** A word of a query, as the terms that stand for it in the various languages. */
export type Forms = string[];

/** A word, or several that are joined as in `http.url`, `POL-114` and `C++`. */
const tokenPattern = (letter: string) => `(?:\\B\\.)?${letter}+(?:[_.\\u2010\\-]${letter}+){0,8}(?:#|\\+\\+)?`;
const ASCII_TOKEN = new RegExp(tokenPattern("[A-Za-z0-9]"), "g");
// Made on first use, since Unicode's classes are slow to compile.
let unicode: { token: RegExp; unspaced: RegExp } | undefined;

/** Marks the stems of other languages in the Latin alphabet. Unmarked, the German stem of "number" would find "numb". */
export const FOREIGN = "·";

const LONGEST_WORD = 40;
const CASE_CHANGE = /(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})/;

/** A text's words as they are written. */
export function tokensOf(text: string): string[] {
  if (ASCII.test(text)) return text.match(ASCII_TOKEN) ?? [];
  unicode ??= {
    // The segmenter's time grows with the square of a run's length.
    token: new RegExp(`[${UNSPACED}]{1,200}|${tokenPattern(`[^\\p{P}\\p{S}\\p{Z}\\p{C}${UNSPACED}ʼ]`)}`, "gu"),
    unspaced: new RegExp(`^[${UNSPACED}]`, "u"),
  };
  return (
    text
      .replace(/[\u00ad™]/g, "")
      .normalize("NFKC")
      .match(unicode.token) ?? []
  );
}

/** The terms that a text is found by. */
export function searchTerms(text: string): string[] {
  const tokens = tokensOf(text);
  return termsIn(tokens, latinLanguageOf(tokens));
}

/** The terms of a passage's two fields. Keywords keep their stop words, since a folder may be called `us` or `it`. */
export function passageTerms({ title, keywords = "", text }: { title: string; keywords?: string; text: string }) {
  const [inTitle, inText] = [tokensOf(`${title}\n${keywords}`), tokensOf(text)];
  const language = latinLanguageOf([...inText, ...inTitle]);
  return {
    title: [...termsIn(inTitle, language), ...words(keywords).filter(isStopWord).map(stem)],
    text: termsIn(inText, language),
  };
}

/** The meaningful words of a query, in order. A text holds a word if its terms include any of the word's forms. */
export function queryTerms(query: string): Forms[] {
  // In a question that is shouted, capitals mark no acronyms.
  const tokens = tokensOf(isCapitals(query) && query.split(" ").length > 2 ? query.toLowerCase() : query);
  const language = latinLanguageOf(tokens);
  const [asked, further]: [Forms[], Forms[]] = [[], []];
  for (const token of tokens) {
    const { inOrder, extra } = wordsOf(token, language);
    asked.push(...inOrder.map(formsOf));
    // "e-mail" may be written "email", and that is no second word to find. An identifier that stands whole is.
    if (inOrder.length && !/_|[a-z]{2}[A-Z][a-z]|[a-z]\.[a-z]|[#+]|^\./.test(token) && !isUnspaced(token))
      asked.at(-1)?.push(...extra.flatMap(formsOf));
    else further.push(...extra.map(formsOf));
  }
  return [...asked, ...further];
}

/** A word's terms in every language, with the English one first. */
export function formsOf(word: string): Forms {
  return [...new Set(LATIN.flatMap((language) => stemsOf(word, language)))];
}

const known = new Map(LATIN.map((language) => [language, new Map<string, Terms>()]));

function termsIn(tokens: string[], language: Language): string[] {
  const cache = known.get(language) as Map<string, Terms>;
  if (cache.size > 100_000) cache.clear();
  const [inOrder, extra]: [string[], string[]] = [[], []];
  for (const token of tokens) {
    let terms = cache.get(token);
    if (!terms) {
      terms = termsOf(token, language);
      if (token.length <= LONGEST_WORD) cache.set(token, terms);
    }
    for (const term of terms.inOrder) inOrder.push(term);
    for (const term of terms.extra) extra.push(term);
  }
  return inOrder.concat(extra);
}

function termsOf(token: string, language: Language): Terms {
  const { inOrder, extra } = wordsOf(token, language);
  const terms: Terms = { inOrder: [], extra: [] };
  for (const word of inOrder) {
    const [usual = word, unaccented] = stemsOf(word, language);
    terms.inOrder.push(usual);
    if (unaccented) terms.extra.push(unaccented);
  }
  for (const word of extra) terms.extra.push(...stemsOf(word, language));
  return terms;
}

export function isUnspaced(token: string): boolean {
  return !ASCII.test(token) && Boolean(unicode?.unspaced.test(token));
}

/** A token's meaningful words, in lower case. An identifier gives its parts, and also itself as one word. */
function wordsOf(token: string, language: Language): Terms {
  if (isUnspaced(token)) return unspacedTerms(token);
  const parts = partsOf(token);
  const inOrder = parts.filter((part) => isMeaningful(part, language)).map(lowered);
  if (parts[0] === token) return { inOrder, extra: [] };
  // `config.maxRetryCount` is also found by `maxRetryCount`.
  const names = [token, ...(token.includes(".") ? token.split(".") : [])].filter((name) => partsOf(name).length > 1);
  // Joined, 1.5 would be 15.
  const joined = names.filter((name) => !/\d[._-]\d/.test(name)).map((name) => partsOf(name).join(""));
  return { inOrder, extra: [...new Set([...joined, ...spelledOut(token)].map(lowered))] };
}

const lowered = (word: string) => word.toLowerCase();

/** In capitals, a stop word is an acronym: IT, US, WHO. */
function isMeaningful(word: string, language: Language): boolean {
  return !(languageByScript(word) ?? language).stopWords.has(lowered(word)) || (word.length > 1 && isCapitals(word));
}

function partsOf(name: string): string[] {
  if (/^[A-Z]?[a-z0-9]+$/.test(name)) return [name];
  const pieces = name.match(/[^_.\u2010#+-]+/g) ?? [];
  return pieces.flatMap((piece) => (piece.length > LONGEST_WORD ? piece : piece.split(CASE_CHANGE)));
}

/** Names that only their signs tell from common words: C#, C++, .NET. */
function spelledOut(token: string): string[] {
  if (/^\.net$/i.test(token) || /\.NET\b/.test(token)) return ["dotnet"];
  if (token.endsWith("++")) return [`${partsOf(token).at(-1)}plusplus`];
  return /\b[a-z]#$/i.test(token) ? [`${token.at(-2)}sharp`] : [];
}

function stemsOf(word: string, language: Language): string[] {
  const plain = ASCII.test(word) ? word : fold(word);
  if (word.length > LONGEST_WORD || /\d/.test(word)) return [plain];
  const own = languageByScript(word);
  if (own) return [fold(own.stem(word.replaceAll("ё", "е"))) || plain];
  if (language === ENGLISH || !/^[a-z]/.test(plain)) return [stem(plain)];
  // People leave accents out, and a stemmer may then cut the word elsewhere.
  const stems = [...new Set([word, plain])].map((each) => fold(language.stem(each)));
  return [...new Set(stems)].map((each) => `${FOREIGN}${language.code}${FOREIGN}${each}`);
}
