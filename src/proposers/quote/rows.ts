// How `quote` answers from a table's row.
import { conditionsOf, quotableText, type Statement } from "../../text/statements.ts";
import { type Cell, isEssential, textOfCells } from "../../text/tables/cells.ts";
import { isFigure } from "../../text/tables/values.ts";
import { terms } from "../../text/words.ts";

/** In characters. In a longer row, one word of a column's name is enough to pick it. */
const LONG_ROW = 200;
/** What a word counts for that stands only in a row's caption or headings. */
const AROUND = 0.7;
/** What follows a name and is not asked for: "Net income (loss)". */
const ASIDES = /(?<=\S ?)\([^()]{0,60}\)/g;

/** A row under its caption and its section, with the cells that the question asks for, or else with all. */
export function quotedRow(statement: Statement, question: string): string {
  const above = conditionsOf(statement).map((line) => `${line.replace(/[:.：]$/, "")}: `);
  return `${above.join("")}${quotableText(narrowed(statement, question))}`;
}

/** A row with only the cells that the question asks for. Any other statement stays as it is. */
export function narrowed(statement: Statement, question: string): Statement {
  if (!statement.cells) return statement;
  const cells = cellsAskedFor(statement.cells, question);
  return { ...statement, cells, text: textOfCells(cells) };
}

/**
 * From 0 to 1, how plainly a question asks for this row: it names the row, and little that the row and its frame lack.
 * Rankers were trained on prose, and tell one row from another poorly.
 */
export function rowFit(statement: Statement, question: string): number {
  const { cells, context } = statement;
  if (!cells) return 0;
  const asked = new Set(termsOf(question));
  const shareSaid = (name: string) => {
    const own = termsOf(name.replace(ASIDES, " "));
    return own.filter((term) => asked.has(term)).length / (own.length || 1);
  };
  const names = cells.filter(({ value, isKey }, at) => at === 0 || isKey || !isFigure(value));
  const named = Math.max(0, ...names.map(({ value }) => shareSaid(value)));
  const own = new Set(termsOf([textOfCells(cells), ...(context.parents ?? [])].join(" ")));
  const around = new Set(termsOf([context.leadIn, context.title, ...context.headings].join(" ")));
  const held = [...asked].reduce((sum, term) => sum + (own.has(term) ? 1 : around.has(term) ? AROUND : 0), 0);
  return (Math.sqrt(named) * held) / (asked.size || 1);
}

/** Years and quarters are written in many ways: "FY2019", "FY19". A footnote's mark may cling to a word: "intake1". */
function termsOf(text: string): string[] {
  return terms(
    text
      .replace(/(?<=\p{Ll}{4})\d\b/gu, "")
      .replace(/\bFY ?(?:20)?(\d\d)\b/gi, "20$1")
      .replace(/%/g, " percent ")
      .replace(/\bpercentage\b/gi, "percent"),
  );
}

function cellsAskedFor(cells: Cell[], question: string): Cell[] {
  const asked = new Set(termsOf(question));
  const label = new Set(termsOf(cells[0]?.value ?? ""));
  const names = cells.slice(1).map(({ column }) => termsOf(column.replace(/\(\w\)/g, "")));
  const isTelling = (term: string) => !names.every((name) => name.includes(term));
  const isNumber = (term: string) => /\d/.test(term);
  const isLong = textOfCells(cells).length > LONG_ROW;
  // "Who leads the Oslo office?" names the column Office to pick the row, and asks for another.
  const isGiven = ({ value }: Cell) => terms(value).some((term) => asked.has(term));
  const matches = cells.slice(1).flatMap((cell, at) => {
    const telling = (names[at] ?? []).filter(isTelling);
    const said = telling.filter((term) => asked.has(term) && !label.has(term));
    const isNamed = isLong || said.some(isNumber) || telling.every((term) => isNumber(term) || asked.has(term));
    return said.length > 0 && !isGiven(cell) ? { cell, said, isNamed } : [];
  });
  const isOutdone = ({ said }: { said: string[] }) =>
    matches.some(
      (other) => new Set(other.said).size > new Set(said).size && said.every((term) => other.said.includes(term)),
    );
  const picked = matches.filter((match) => !isOutdone(match));
  if (!picked.some(({ isNamed, cell }) => isNamed && cell.value)) return cells;
  return cells.filter(
    (cell, at) => isEssential(cell, at) || isGiven(cell) || picked.some((match) => match.cell === cell),
  );
}
