import { gridOf, type MergedCell } from "../../../text/tables/html.ts";
import { checkSize } from "../content.ts";
import { table } from "../table.ts";

/** `left` and `width` may be in any unit. A cell that `joins` another is the rest of a merged cell. */
export type Cell = { text: string; left: number; width: number; joins?: "above" | "left" };

/** A Markdown table in which a merged cell holds for the rows and columns that it covers. */
export function mergedTable(cells: Cell[][]): string {
  const rows = merged(cells);
  // Rows whose borders were dragged apart still have the same columns.
  if (rows.every((row) => row.length === rows[0]?.length && row[0]?.left === rows[0][0]?.left))
    return table(rows.map((row) => row.map(({ text }) => text)));
  const edges = [...new Set(rows.flat().map(({ left }) => left))].sort((a, b) => a - b);
  checkSize(rows.length * edges.length * " | ".length, " when unpacked");
  return table(gridOf(rows.map((row) => spans(row, edges))));
}

/** A line for each row of a table that lies within a cell or a page's header, where Markdown has no tables. */
export function flatRows(rows: Cell[][]): string[] {
  const texts = rows.map((row) =>
    row.filter(({ text, joins }) => !joins && text.trim()).map(({ text }) => text.trim()),
  );
  return texts.filter((row) => row.length).map((row, at, all) => row.join(" · ") + (at < all.length - 1 ? ";" : ""));
}

function merged(rows: Cell[][]): Cell[][] {
  let above = new Map<number, string>();
  let length = 0;
  return rows.map((row) => {
    const cells: Cell[] = [];
    for (const cell of row) {
      const last = cells.at(-1);
      if (cell.joins === "left" && last) last.width = cell.left + cell.width - last.left;
      else cells.push({ ...cell, text: cell.joins === "above" ? (above.get(cell.left) ?? "") : cell.text });
    }
    for (const { text } of cells) length += text.length;
    checkSize(length, " when unpacked");
    above = new Map(cells.map(({ left, text }) => [left, text]));
    return cells;
  });
}

/** A column starts at each edge, so a cell spans as many columns as it covers edges. */
function spans(row: Cell[], edges: number[]): MergedCell[] {
  let column = 0;
  const advance = (to: number) => {
    const from = column;
    while ((edges[column] ?? Number.POSITIVE_INFINITY) < to) column++;
    return column - from;
  };
  return row.flatMap(({ text, left, width }) => {
    const gap = advance(left);
    const cell = { text, across: advance(left + width) || 1, down: 1 };
    return gap ? [{ text: "", across: gap, down: 1 }, cell] : [cell];
  });
}

/** A count or a width from a file, which may be missing or absurd. */
export function countOf(value: string | undefined, least = 1): number {
  return Math.min(Math.max(Math.trunc(Number(value)) || 0, least), 2 ** 20);
}
