// What search matches texts by. A passage is long enough to show its language, and is stemmed in that one.
// A query often is not, so each of its words is looked for in every language.
import { withRaisedApart } from "./marks.ts";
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
const PLAIN = /^[A-Z]?[a-z0-9]+$/;
/** Between the words of `maxRetryCount`, `userId` and `parseHTMLString`, but not within `scFv` or `URLs`. */
const CASE_CHANGE =
  /(?<=[a-z]{2}|[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[aeiouy][a-z]{2}|[a-z][aeiouy][a-z]|[a-z]{2}[aeiouy])(?=[A-Z])/;
/** The ways of writing that mark a name in code. */
const IDENTIFIER = /[a-z]{2}[A-Z][a-z]{2}|[a-z]\.[a-z]|_/;

/** A text's words as they are written. */
export function tokensOf(text: string): string[] {
  if (ASCII.test(text)) return text.match(ASCII_TOKEN) ?? [];
  unicode ??= {
    // The segmenter's time grows with the square of a run's length.
    token: new RegExp(`[${UNSPACED}]{1,200}|${tokenPattern(`[^\\p{P}\\p{S}\\p{Z}\\p{C}${UNSPACED}ʼ]`)}`, "gu"),
    unspaced: new RegExp(`^[${UNSPACED}]`, "u"),
  };
  const normal = withRaisedApart(text.replace(/[\u00ad™]/g, "")).normalize("NFKC");
  return normal.match(unicode.token) ?? [];
}

export function isUnspaced(token: string): boolean {
  return token > "\u0e00" && Boolean(unicode?.unspaced.test(token));
}

/** The words that a token joins with signs. */
export function piecesOf(token: string): string[] {
  return token.match(/[^_.\u2010#+-]+/g) ?? [];
}

/** The terms that a text is found by. */
export function searchTerms(text: string): string[] {
  const tokens = tokensOf(text);
  return termsIn(tokens, latinLanguageOf(tokens));
}

/** The terms of a passage's two fields. Keywords keep their stop words, since a folder may be called `us` or `it`. */
export function passageTerms({ title, keywords = "", text }: { title: string; keywords?: string; text: string }) {
  const [inTitle, inText] = [tokensOf(`${title}\n${keywords}`), tokensOf(text)];
  const language = latinLanguageOf(inText.concat(inTitle));
  return {
    title: termsIn(inTitle, language).concat(words(keywords).filter(isStopWord).map(stem)),
    text: termsIn(inText, language),
  };
}

/** The meaningful words of a query, in order. A text holds a word if its terms include any of the word's forms. */
export function queryTerms(query: string, languages = LATIN): Forms[] {
  // In a question that is shouted, capitals mark no acronyms.
  const tokens = tokensOf(isCapitals(query) && query.split(" ").length > 2 ? query.toLowerCase() : query);
  const language = latinLanguageOf(tokens);
  const toForms = (word: string) => formsOf(word, languages);
  const [asked, further]: [Forms[], Forms[]] = [[], []];
  for (const token of tokens) {
    const { inOrder, extra } = wordsOf(token, language);
    asked.push(...inOrder.map(toForms));
    // An identifier that stands whole is one more thing to find. "email" is only another way to write "e-mail".
    const isOwn = !inOrder.length || IDENTIFIER.test(token) || spelledOut(token).length > 0 || isUnspaced(token);
    if (isOwn) further.push(...extra.map(toForms));
    else asked.at(-1)?.push(...extra.flatMap(toForms));
  }
  return [...asked, ...further];
}

/** A word's terms in these languages, with the English one first. */
export function formsOf(word: string, languages = LATIN): Forms {
  return [...new Set(languages.flatMap((language) => stemsOf(word, language)))];
}

/** The languages to stem a query in, given the terms of what it searches. English needs no other stemmer. */
export function languagesFor(held: string[][]): Language[] {
  return held.some((terms) => terms.some((term) => term.startsWith(FOREIGN))) ? LATIN : [ENGLISH];
}

/** Most tokens are one term, or none, which is the empty string. */
const known = new Map(LATIN.map((language) => [language, new Map<string, string | Terms>()]));

function termsIn(tokens: string[], language: Language): string[] {
  const cache = known.get(language) as Map<string, string | Terms>;
  if (cache.size > 50_000) cache.clear();
  const [inOrder, extra]: [string[], string[]] = [[], []];
  for (const token of tokens) {
    let terms = cache.get(token);
    if (terms === undefined) {
      terms = termsOf(token, language);
      if (token.length <= LONGEST_WORD) cache.set(token, terms);
    }
    if (typeof terms !== "string") {
      for (const term of terms.inOrder) inOrder.push(term);
      for (const term of terms.extra) extra.push(term);
    } else if (terms) inOrder.push(terms);
  }
  return extra.length ? inOrder.concat(extra) : inOrder;
}

function termsOf(token: string, language: Language): string | Terms {
  if (language === ENGLISH && PLAIN.test(token) && token.length <= LONGEST_WORD)
    return isStopWord(lowered(token)) ? "" : stem(lowered(token));
  const { inOrder, extra } = wordsOf(token, language);
  const terms: Terms = { inOrder: [], extra: [] };
  for (const word of inOrder) {
    const [usual = word, unaccented] = stemsOf(word, language);
    terms.inOrder.push(usual);
    if (unaccented) terms.extra.push(unaccented);
  }
  for (const word of extra) terms.extra.push(...stemsOf(word, language));
  return terms.inOrder.length > 1 || terms.extra.length ? terms : (terms.inOrder[0] ?? "");
}

/** A token's meaningful words, in lower case. An identifier gives its parts, and also itself as one word. */
function wordsOf(token: string, language: Language): Terms {
  if (isUnspaced(token)) return unspacedTerms(token);
  const parts = partsOf(token);
  const inOrder = parts.filter((part) => isMeaningful(part, language)).map(lowered);
  if (parts[0] === token) return { inOrder, extra: [] };
  const wholes = isWrittenWhole(token, parts) ? [parts.join("")] : [];
  // `config.maxRetryCount` is also found by `maxRetryCount`.
  const inner = /\.[A-Za-z]/.test(token)
    ? token
        .split(".")
        .map(partsOf)
        .filter(({ length }) => length > 1 && length < parts.length)
    : [];
  return { inOrder, extra: [...wholes, ...inner.map((each) => each.join("")), ...spelledOut(token)].map(lowered) };
}

const lowered = (word: string) => word.toLowerCase();

/** In capitals, a stop word is an acronym: IT, US, WHO. */
function isMeaningful(word: string, language: Language): boolean {
  return !(languageByScript(word) ?? language).stopWords.has(lowered(word)) || (word.length > 1 && isCapitals(word));
}

function partsOf(name: string): string[] {
  if (PLAIN.test(name)) return [name];
  const parts: string[] = [];
  for (const piece of piecesOf(name)) {
    if (piece.length <= LONGEST_WORD && /.[A-Z]/.test(piece)) parts.push(...piece.split(CASE_CHANGE));
    else parts.push(piece);
  }
  return parts;
}

/** People write "email", "signup" and "POL114", but not "wellknown". And 1.5 is not 15. */
function isWrittenWhole(token: string, parts: string[]): boolean {
  if (parts.length < 2 || /\d[._-]\d/.test(token)) return false;
  return !/[\u2010-]/.test(token) || (parts.length === 2 && parts.some((part) => part.length < 4 || /\d/.test(part)));
}

/** Names that only their signs tell from common words: C#, C++, .NET. */
function spelledOut(token: string): string[] {
  if (/^\.[Nn]et$|\.NET\b/.test(token)) return ["dotnet"];
  if (token.endsWith("++")) return [`${partsOf(token).at(-1)}plusplus`];
  return /\b[a-z]#$/i.test(token) ? [`${token.at(-2)}sharp`] : [];
}

function stemsOf(word: string, language: Language): string[] {
  const plain = ASCII.test(word) ? word : fold(word);
  if (word.length > LONGEST_WORD || /^\d+$/.test(word)) return [plain];
  const own = languageByScript(word);
  if (own) return [fold(own.stem(word.replaceAll("ё", "е"))) || plain];
  if (language === ENGLISH || !/^[a-z]\D*$/.test(plain)) return [stem(plain)];
  // People leave accents out, and a stemmer may then cut the word elsewhere.
  const stems = [...new Set([word, plain])].map((each) => fold(language.stem(each)));
  return [...new Set(stems)].map((each) => `${FOREIGN}${language.code}${FOREIGN}${each}`);
}
