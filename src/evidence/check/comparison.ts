import { languageOf } from "../../text/language.ts";
import { withoutAsides } from "../../text/marks.ts";
import { plainText } from "../../text/markup.ts";
import type { Passage } from "../../text/passage.ts";
import type { Span } from "../../text/sentences.ts";
import { conditionsOf, type Statement, statementsOf, withoutStruck } from "../../text/statements.ts";
import { words } from "../../text/words.ts";
import { LONGEST_CLAIM } from "./case.ts";
import { isContent, sharedContext, type Token, tokenize } from "./tokens.ts";

export type Sentence = {
  /** Exactly as it stands in its passage. */
  text: string;
  tokens: Token[];
  /** Each key, with the first places where it stands. */
  keys: Map<string, number[]>;
  span?: Span;
  statement?: Statement;
  /** For a row, the keys of its columns' names, its sections and its caption. */
  frame?: Set<string>;
  /** Wording that was replaced or struck out. */
  isOld: boolean;
};

/** `about` is the passage's title, author and date. `spelling` is its words, for finding a quotation. */
type ParsedPassage = { sentences: Sentence[]; about: Sentence; spelling: string; language?: string };

/** A claim beside what it cites. */
export type Comparison = {
  claim: Sentence;
  /** The sentences of the passages, those most like the claim first. */
  ranked: (Sentence & { score: number })[];
  about: Sentence[];
  all: Sentence[];
  keys: Set<string>;
  spelling: string;
  passages: Passage[];
  /** The claim's language, and each passage's. */
  language?: string;
  languages: (string | undefined)[];
  question: Sentence;
  /** The question and the answer's sentence before the claim. */
  before: string;
};

// It keeps the work linear when a text repeats one word without end.
const MOST_PLACES = 16;

// An answer cites the same passage many times.
const parsed = new WeakMap<Passage, ParsedPassage>();

export function compare(text: string, passages: Passage[], asked = "", previous = ""): Comparison {
  const read = passages.map(parse);
  const languages = read.map(({ language }) => language);
  const language = languageOf(text);
  const claim = sentenceOf(text, language);
  const question = sentenceOf(asked.slice(0, LONGEST_CLAIM), languageOf(asked));
  const about = read.map(({ about }) => about);
  const content = [...new Set(claim.tokens.filter(isContent).map(({ key }) => key))];
  const pairs = pairsOf(claim.tokens);
  const ranked = read
    .flatMap(({ sentences }) => sentences)
    .map((sentence) => {
      const own = content.filter((key) => sentence.keys.has(key)).length;
      // Of two rows with one label, the claim is about the one whose columns, section and caption it names.
      const shared = own && own + content.filter((key) => !sentence.keys.has(key) && sentence.frame?.has(key)).length;
      const inOrder = shared && [...pairsOf(sentence.tokens)].filter((pair) => pairs.has(pair)).length;
      return { ...sentence, score: shared + inOrder / 4 };
    })
    .sort((a, b) => b.score - a.score || +a.isOld - +b.isOld || a.tokens.length - b.tokens.length);
  const all = [...ranked, ...about];
  const keys = new Set(all.flatMap(({ keys }) => [...keys.keys()]));
  const spelling = read.map(({ spelling }) => spelling).join("\n");
  const before = `${question.text} ${previous.slice(0, LONGEST_CLAIM)}`;
  return { claim, ranked, about, all, keys, spelling, passages, language, languages, question, before };
}

/** The sentences that the claim may be about. */
export function closest({ ranked }: Comparison, share = 0.75): Comparison["ranked"] {
  const least = (ranked[0]?.score ?? 0) * share;
  return ranked.slice(0, 5).filter(({ score }) => score > 0 && score >= least);
}

/** A text's words between spaces, so that case, punctuation and typography are no difference. */
export function spell(text: string): string {
  return ` ${words(text).join(" ")} `;
}

function parse(passage: Passage): ParsedPassage {
  const { title, author, date, status, text } = passage;
  const known = parsed.get(passage);
  if (known) return known;
  const about = [title, author, date, status].filter(Boolean).join(". ");
  const statements = statementsOf(passage);
  const language = languageOf(text);
  const frames = new Map<string, Set<string>>();
  const keysOfFrame = (row: Statement) => {
    const frame = [...conditionsOf(row), ...(row.cells ?? []).map(({ column }) => column)].join(". ");
    const keys = frames.get(frame) ?? new Set(sentenceOf(frame, language).keys.keys());
    frames.set(frame, keys);
    return keys;
  };
  const sentences = statements.flatMap((statement) => {
    const { span, standing } = statement;
    const written = text.slice(span.start, span.end);
    const reading = (words: string, isOld: boolean) => ({
      ...sentenceOf(words, language),
      text: written,
      span,
      statement,
      frame: statement.kind === "row" ? keysOfFrame(statement) : undefined,
      isOld,
    });
    const kept = withoutAsides(withoutStruck(written));
    const isOld = standing === "superseded" || standing === "struck";
    // A line with a part struck out, hidden or commented is read twice: without that part, and with it.
    return isOld || kept === written ? [reading(written, isOld)] : [reading(kept, false), reading(written, true)];
  });
  // A table's row is also quoted with the names of its columns.
  const rows = statements.filter(({ kind }) => kind === "row").map(({ text }) => text);
  const spelling = [about, plainText(text), ...rows].map(spell).join("\n");
  const reading = { sentences, about: sentenceOf(about), spelling, language };
  parsed.set(passage, reading);
  return reading;
}

function sentenceOf(text: string, language?: string): Sentence {
  const tokens = tokenize(plainText(text), language);
  const keys = new Map<string, number[]>();
  tokens.forEach(({ key }, at) => {
    const places = keys.get(key) ?? [];
    if (places.length < MOST_PLACES) keys.set(key, [...places, at]);
  });
  return { text, tokens, keys, isOld: false };
}

function pairsOf(tokens: Token[]): Set<string> {
  return new Set(tokens.slice(1).map(({ key }, at) => `${tokens[at]?.key} ${key}`));
}

// Fewer shared tokens than this happen by chance.
const TELLING = 3;

/**
 * What the source has in the place of the claim's token `at`: a rival amid the claim's own wording,
 * where the token itself stands only elsewhere.
 */
export function rivalInPlace(
  comparison: Comparison,
  at: number,
  isSame: (token: Token) => boolean,
  isRival: (token: Token) => boolean,
  telling = TELLING,
): Token | undefined {
  let own = 0;
  let best: { token?: Token; context: number } = { context: 0 };
  const claimed = comparison.claim.tokens;
  for (const { tokens, keys } of closest(comparison, 0.4)) {
    const beside = (step: number) => (keys.get(claimed[at + step]?.key ?? "") ?? []).map((place) => place - step);
    for (const place of [...beside(-1), ...beside(1)]) {
      const token = tokens[place];
      if (!token) continue;
      const context = sharedContext(claimed, at, tokens, place);
      if (isSame(token)) own = Math.max(own, context);
      else if (context > best.context && isRival(token)) best = { token, context };
    }
  }
  return best.context >= Math.max(telling, own + 2) ? best.token : undefined;
}
