// Statements that give different answers to one question, such as those of `us/leave.md` and `uk/leave.md`.
import { posix } from "node:path";
import { likeness } from "../../text/edits.ts";
import { documentOf } from "../../text/passage.ts";
import { queryTerms, searchTerms } from "../../text/search-terms.ts";
import { conditionsOf } from "../../text/statements.ts";
import type { RankedLine } from "./signals.ts";

/** Lines that share this much of their wording speak of the same thing. */
const ALIKE = 0.5;
/** A rival in other words must score nearly as well as the best line. */
const MARGIN = 2.5;
/** Beside a weak best line, many others score nearly as well. One from another document needs a passage that scores this. */
export const WORTH_ADDING = -3;
const AMOUNT = /(\p{Sc}) ?\d[\d,.]{0,20}|\d[\d,.]{0,20}[ -]?(%|\p{L}{2,20})/gu;

/**
 * The best line and its rivals. Where the question names what tells one from another, only that one stays.
 * `overruled` are those that it does not ask about.
 */
export function contest(question: string, ranked: RankedLine[]): { winners: RankedLine[]; overruled: RankedLine[] } {
  const [best] = ranked;
  if (!best) return { winners: [], overruled: [] };
  const rivals = ranked.filter((line) => line === best || isRival(line, best));
  const contenders = rivals.filter((line, at) => rivals.findIndex(({ source }) => source === line.source) === at);
  const asked = queryTerms(question);
  const namedIn = (text: string) => {
    const held = new Set(searchTerms(text));
    return asked.filter((forms) => forms.some((form) => held.has(form)));
  };
  /** Whether the question has a word for this text that the other line lacks. */
  const picks = (text: string, other: RankedLine) =>
    namedIn(text).some((word) => !namedIn(`${settingOf(other)}\n${other.text}`).includes(word));
  const prefers = (line: RankedLine, other: RankedLine) =>
    (isTwin(line, other) || isSibling(line, other)) &&
    !picks(settingOf(other), line) &&
    (picks(settingOf(line), other) || (isTwin(line, other) && picks(line.text, other) && !picks(other.text, line)));
  const overruled = contenders.filter((line) => contenders.some((other) => prefers(other, line)));
  const winners = contenders.filter((line) => !overruled.includes(line));
  return winners.length > 0 ? { winners, overruled } : { winners: contenders, overruled: [] };
}

function isRival(line: RankedLine, best: RankedLine): boolean {
  if (line.source === best.source || line.statement.standing !== best.statement.standing || line.text === best.text)
    return false;
  const margin = isTwin(line, best) || isSibling(line, best) ? 2 * MARGIN : MARGIN;
  const isElsewhere = documentOf(line.source) !== documentOf(best.source) && line.passage.score >= WORTH_ADDING;
  return line.score >= best.score - margin && (isTwin(line, best) || (isElsewhere && disagrees(line.text, best.text)));
}

/** Whether two texts have amounts of one unit, and none in common. */
function disagrees(text: string, other: string): boolean {
  const unitOf = ([, sign, word]: RegExpExecArray) => sign ?? word?.replace(/s$/, "");
  const amounts = [...text.matchAll(AMOUNT)];
  const units = [...other.matchAll(AMOUNT)].map(unitOf);
  return (
    amounts.some((amount) => units.includes(unitOf(amount))) && !amounts.some(([amount]) => other.includes(amount))
  );
}

/** Whether two lines are from files of one name, in different folders. */
function isSibling({ source }: RankedLine, { source: other }: RankedLine): boolean {
  const [path, otherPath] = [documentOf(source), documentOf(other)];
  return path !== otherPath && /\.\w+$/.test(path) && posix.basename(path) === posix.basename(otherPath);
}

/** Whether two lines say the same of different things or with different figures. */
export function isTwin(line: RankedLine, other: RankedLine): boolean {
  const [own, others] = [line, other].map(
    // A table's rows share their columns' names, and differ in their labels.
    ({ statement: { cells, text } }) =>
      new Set(searchTerms(cells?.[0]?.value ?? text).filter((term) => !/\d/.test(term))),
  );
  return likeness(own as Set<string>, others as Set<string>) >= (line.statement.cells ? 1 : ALIKE);
}

/** All that says where and when a line holds, besides its own words. */
function settingOf({ passage, source, statement }: RankedLine): string {
  const file = posix.parse(documentOf(source)).name.replace(/\b[a-z]{2}\b/g, (code) => code.toUpperCase());
  return [passage.heading, file, ...statement.context.headings, ...conditionsOf(statement)].join("\n");
}
