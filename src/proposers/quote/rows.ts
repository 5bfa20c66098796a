// How `quote` answers from a table's row.
import { conditionsOf, quotableText, type Statement } from "../../text/statements.ts";
import { type Cell, isEssential, textOfCells } from "../../text/tables/cells.ts";
import { terms } from "../../text/words.ts";

/** In characters. In a longer row, one word of a column's name is enough to pick it. */
const LONG_ROW = 200;
const MONTHS = /\b(?:january|february|march|april|june|july|august|september|october|november|december|sept)\b/gi;

/** A row under its caption and its section, with the cells that the question asks for, or else with all. */
export function quotedRow(statement: Statement, question: string): string {
  const above = conditionsOf(statement).map((line) => `${line.replace(/[:.：]$/, "")}: `);
  return `${above.join("")}${quotableText(narrowed(statement, question))}`;
}

/** A row with only the cells that the question asks for, and those that they cannot stand without. */
export function narrowed(statement: Statement, question: string): Statement {
  const picked = cellsPicked(statement.cells ?? [], question);
  if (!statement.cells || picked.length === 0) return statement;
  const asked = new Set(rowTerms(question));
  const cells = statement.cells.filter(
    (cell, at) => isEssential(cell, at) || picked.includes(cell) || isGiven(cell, asked),
  );
  return { ...statement, cells, text: textOfCells(cells) };
}

/** Tables abbreviate: "FY19", "Aug", "%". A footnote's mark may cling to a word: "intake1". */
export function rowTerms(text: string): string[] {
  return terms(
    text
      .replace(/(?<=\p{Ll}{4})\d\b/gu, "")
      .replace(/\bFY ?(?:20)?(\d\d)\b/gi, "20$1")
      .replace(MONTHS, (month) => month.slice(0, 3))
      .replace(/%|\bpercentage\b/gi, " percent "),
  );
}

/** The cells whose columns the question names. */
export function cellsPicked(cells: Cell[], question: string): Cell[] {
  const matches = columnsMentioned(cells, question);
  const isLong = textOfCells(cells).length > LONG_ROW;
  const isNamed = matches.some(({ cell, said, share }) => cell.value && (isLong || share === 1 || said.some(isNumber)));
  return isNamed ? matches.map(({ cell }) => cell) : [];
}

/** `said` are the words of the question that tell a column from others, and `share` is how much of its name they are. */
export function columnsMentioned(cells: Cell[], question: string): { cell: Cell; said: string[]; share: number }[] {
  if (cells.length < 2) return [];
  const asked = new Set(rowTerms(question));
  const label = new Set(rowTerms(cells[0]?.value ?? ""));
  const names = cells.slice(1).map(({ column }) => rowTerms(column.replace(/\(\w\)/g, "")));
  const isTelling = (term: string) => names.length === 1 || !names.every((name) => name.includes(term));
  const matches = cells.slice(1).flatMap((cell, at) => {
    const telling = [...new Set(names[at])].filter(isTelling);
    const said = telling.filter((term) => asked.has(term) && (!label.has(term) || isNumber(term)));
    const unsaid = telling.filter((term) => !isNumber(term) && !asked.has(term));
    return said.length > 0 && !isGiven(cell, asked) ? { cell, said, share: 1 - unsaid.length / telling.length } : [];
  });
  return matches.filter(
    ({ said }) =>
      !matches.some((other) => other.said.length > said.length && said.every((term) => other.said.includes(term))),
  );
}

function isNumber(term: string): boolean {
  return /\d/.test(term);
}

/** "Who leads the Oslo office?" names the column Office to pick the row, and asks for another. */
function isGiven({ value }: Cell, asked: Set<string>): boolean {
  return terms(value).some((term) => asked.has(term));
}
