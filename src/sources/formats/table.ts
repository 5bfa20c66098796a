import { asMarkdown } from "../../text/tables/find.ts";
import { checkSize, type Line, oneLine } from "./content.ts";

/** `number` is the row's number in a sheet, or its line in a CSV file. `cells` is a sparse array, indexed by column. */
export type Row = { number: number; cells: string[]; isBold?: boolean };

/** Cells take far more room in memory than on disk, so a file within the size limit could still exhaust it. */
const MOST_ROWS = 2 ** 20;
const MOST_CELLS = 10_000_000;

/** Call the result for each row of a file. It throws past the limit. */
export function rowCounter(): (cells: number) => void {
  let rows = 0;
  let total = 0;
  return (cells) => {
    total += cells;
    if (++rows <= MOST_ROWS && total <= MOST_CELLS) return;
    throw new Error(
      `it is over the limit of ${MOST_ROWS.toLocaleString("en")} rows or ${MOST_CELLS.toLocaleString("en")} cells`,
    );
  };
}

/** A Markdown table whose first row is its header. */
export function table(rows: string[][]): string {
  const filled = filledRows(rows.map((cells, number) => ({ number, cells })));
  return tableLines(filled, () => "")
    .map(({ text }) => text)
    .join("\n");
}

export function filledRows(rows: Row[]): Row[] {
  return rows.filter(({ cells }) => filledColumns(cells).length);
}

export function filledColumns(cells: string[]): number[] {
  const columns: number[] = [];
  // Unlike a count from zero, this skips the empty slots of a sparse row.
  for (const column in cells) if (cells[column]?.trim()) columns.push(Number(column));
  return columns;
}

export function usedColumns(rows: Row[]): number[] {
  const used = new Set<number>();
  for (const { cells } of rows) for (const column of filledColumns(cells)) used.add(column);
  return [...used].sort((a, b) => a - b);
}

export function tableLines(rows: Row[], anchorOf: (row: number) => string): Line[] {
  const columns = usedColumns(rows);
  checkSize(rows.length * columns.length * " | ".length, " when unpacked");
  const lines = rows.map(({ number, cells }) => ({
    text: asMarkdown(columns.map((column) => oneLine(cells[column] ?? ""))),
    anchor: anchorOf(number),
  }));
  const [header] = lines;
  if (header) lines.splice(1, 0, { ...header, text: asMarkdown(columns.map(() => "---")) });
  return lines;
}
