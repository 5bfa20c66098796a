// How `quote` answers from a table's row.
import { conditionsOf, quotableText, type Statement } from "../../text/statements.ts";
import { type Cell, isEssential, textOfCells } from "../../text/tables/cells.ts";
import { terms } from "../../text/words.ts";

/** In characters. In a longer row, one word of a column's name is enough to pick it. */
const LONG_ROW = 200;

/** A row under its caption and its section, with the cells that the question asks for, or else with all. */
export function quotedRow(statement: Statement, question: string): string {
  const above = conditionsOf(statement).map((line) => `${line.replace(/[:.：]$/, "")}: `);
  const text = statement.cells ? textOfCells(cellsAskedFor(statement.cells, question)) : statement.text;
  return `${above.join("")}${quotableText({ ...statement, text })}`;
}

/** Years and quarters are written in many ways: "FY2019", "FY19", "2018/19". */
function termsOf(text: string): string[] {
  return terms(
    text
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
