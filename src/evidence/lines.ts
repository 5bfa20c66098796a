import type { Source } from "../log/result.ts";
import { isMessage } from "../text/passage.ts";
import { bodyOf, quotableText, type Statement } from "../text/statements.ts";
import { terms } from "../text/words.ts";

/** A statement that could be quoted. */
export type Line = { source: Source; statement: Statement; text: string; terms: Set<string>; position: number };

/** A statement is quoted whole, since its end may hold a condition, unless it is too long for one claim. */
const LONGEST_LINE = 3000;

/** Questions are left out of documents, where they are headings, and kept in messages, where they are proposals. */
export function linesOf(source: Source): Line[] {
  return bodyOf(source)
    .map((statement, position) => ({
      source,
      statement,
      text: shorten(quotableText(statement)),
      terms: new Set(terms(statement.text)),
      position,
    }))
    .filter((line) => line.terms.size > 0 && (isMessage(source) || !line.text.endsWith("?")));
}

function shorten(text: string): string {
  return text.length <= LONGEST_LINE ? text : `${text.slice(0, LONGEST_LINE).replace(/\s\S*$/, "")} …`;
}
