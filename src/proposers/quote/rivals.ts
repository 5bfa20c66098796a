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
  const named = contenders.map((line) => {
    const held = new Set(searchTerms(settingOf(line)));
    return asked.filter((forms) => forms.some((form) => held.has(form)));
  });
  const isOutdone = (at: number) =>
    named.some((other) => other.length > (named[at]?.length ?? 0) && named[at]?.every((word) => other.includes(word)));
  // Only the same words in another setting can be overruled by that setting.
  const overruled = contenders.filter(
    (line, at) => isOutdone(at) && contenders.some((other) => other !== line && isTwin(line, other)),
  );
  return { winners: contenders.filter((line) => !overruled.includes(line)), overruled };
}

function isRival(line: RankedLine, best: RankedLine): boolean {
  if (line.source === best.source || line.statement.standing !== best.statement.standing || line.text === best.text)
    return false;
  if (isTwin(line, best)) return line.score >= best.score - 2 * MARGIN;
  const [own, others] = [line, best].map(({ text }) => [...text.matchAll(AMOUNT)]) as [
    RegExpExecArray[],
    RegExpExecArray[],
  ];
  const unitOf = ([, sign, word]: RegExpExecArray) => sign ?? word?.replace(/s$/, "");
  const disagrees =
    own.some((amount) => others.some((other) => unitOf(amount) === unitOf(other))) &&
    !own.some(([amount]) => best.text.includes(amount));
  return disagrees && documentOf(line.source) !== documentOf(best.source) && line.score >= best.score - MARGIN;
}

function isTwin(line: RankedLine, other: RankedLine): boolean {
  const [own, others] = [line, other].map(
    // A table's rows share their columns' names, and differ in their labels.
    ({ statement: { cells, text } }) =>
      new Set(searchTerms(cells?.[0]?.value ?? text).filter((term) => !/\d/.test(term))),
  );
  return likeness(own as Set<string>, others as Set<string>) >= (line.statement.cells ? 1 : ALIKE);
}

/** All that says where and when a line holds. */
function settingOf({ passage, source, statement, text }: RankedLine): string {
  const file = posix.parse(documentOf(source)).name.replace(/\b[a-z]{2}\b/g, (code) => code.toUpperCase());
  return [passage.heading, file, ...statement.context.headings, ...conditionsOf(statement), text].join("\n");
}
