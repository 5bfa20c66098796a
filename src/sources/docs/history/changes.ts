import { editsBetween, writeEdit } from "../../../text/edits.ts";
import { bodyOf } from "../../../text/statements.ts";

/** How a document came to differ from the version before, as the texts of passages. */
export type Change = { date: string; texts: string[]; commit?: string; author?: string; note?: string };

const PASSAGE_LENGTH = 1100;
const LONGEST_SENTENCE = 520;
const SENTENCE_PART = new RegExp(`\\S.{0,${LONGEST_SENTENCE}}(?=\\s|$)|\\S{${LONGEST_SENTENCE}}`, "g");
export const PASSAGES_PER_CHANGE = 12;

export function differences(
  before: { text: string }[],
  after: { text: string }[],
  most = PASSAGES_PER_CHANGE,
): string[] {
  const sentencesOf = (passages: { text: string }[]) =>
    passages.flatMap(({ text }) => bodyOf({ text }).flatMap((sentence) => inParts(sentence.text)));
  const texts: string[] = [];
  for (const edit of editsBetween(sentencesOf(before), sentencesOf(after)).map(writeEdit)) {
    const last = texts.at(-1);
    if (last && last.length + edit.length < PASSAGE_LENGTH) texts[texts.length - 1] = `${last}\n${edit}`;
    else texts.push(edit);
  }
  return firstOf(texts, most);
}

export function firstOf(texts: string[], most: number): string[] {
  return texts.length > most ? [...texts.slice(0, most), "This version has more differences than are listed."] : texts;
}

/** So that an edit always fits one passage. */
function inParts(sentence: string): string[] {
  return sentence.match(SENTENCE_PART) ?? [];
}

/** A change, with its document's key and title, and the kinds of credential that were withheld from it. */
export type DocumentChange = Change & { key: string; name: string; withheld: string[] };

/** Where to look in a folder: at an indexed document, or else at whatever has or had this key, or is under it. */
export type Scope = { key: string; isDocument: boolean };

/** Which changes to give. A date may be a day, a month or a year, and both ends are included. */
export type Wanted = { query?: string; since?: string; until?: string };

export function isInScope(key: string, scope: Scope): boolean {
  return !scope.key || key === scope.key || key.startsWith(`${scope.key}/`);
}

export function isWithin(date: string, { since = "", until = "" }: Wanted): boolean {
  return date >= since && date.slice(0, until.length) <= until;
}
