// reStructuredText's four ways to write a table. Each gives rows of cells.
import { csvRows } from "../csv-rows.ts";
import { filledRows, rowCounter } from "../table.ts";

/** Drawn with `+---+`. A cell that spans columns holds for each of them. */
export function gridTable(lines: string[]): string[][] {
  const isRule = (line: string) => line.startsWith("+");
  const corners = lines.filter(isRule).flatMap((line) => [...line.matchAll(/\+/g)].map(({ index }) => index));
  const edges = [...new Set(corners)].sort((a, b) => a - b);
  const count = rowCounter();
  const rows: string[][] = [];
  let isNewRow = true;
  for (const line of lines) {
    count(edges.length);
    // A rule that crosses only some columns leaves the others' cells spanning two rows.
    const cells = cellsBetween(line, edges);
    const isDrawn = (cell: string) => /^[-=]+$/.test(cell);
    if (/\+[-=]{2}/.test(line)) {
      const above = rows.at(-1) ?? [];
      isNewRow = cells.every(isDrawn);
      if (!isNewRow) rows.push(cells.map((cell, at) => (isDrawn(cell) ? "" : `${above[at] ?? ""} ${cell}`)));
    } else {
      rows.push(isNewRow ? cells : joined(rows.pop(), cells));
      isNewRow = false;
    }
  }
  return rows;
}

function cellsBetween(line: string, edges: number[]): string[] {
  const cells: string[] = [];
  let from = 0;
  edges.forEach((edge, at) => {
    if (at === 0 || (!/[|+]/.test(line.charAt(edge)) && at < edges.length - 1)) return;
    const text = line.slice((edges[from] ?? 0) + 1, edge).trim();
    for (; from < at; from++) cells.push(text);
  });
  return cells;
}

/** Ruled with `===  ===`. A line whose first column is blank goes on from the one above. */
export function simpleTable([rule = "", ...lines]: string[]): string[][] {
  const starts = [...rule.matchAll(/=+/g)].map(({ index }) => index);
  const count = rowCounter();
  const rows: string[][] = [];
  let isAfterRule = true;
  for (const line of lines.filter(Boolean)) {
    count(starts.length);
    const cells = starts.map((start, at) => line.slice(start, starts[at + 1]).trim());
    const isRule = /^[-= ]+$/.test(line);
    if (!isRule) rows.push(cells[0] || isAfterRule ? cells : joined(rows.pop(), cells));
    isAfterRule = isRule;
  }
  return rows;
}

export function listTable(kind: "list-table" | "csv-table", lines: string[]): string[][] {
  if (kind === "csv-table")
    return filledRows([...csvRows([lines.join("\n").replace(/, {1,40}"/g, ',"')], ",")]).map(({ cells }) => cells);
  return lines
    .join("\n")
    .split(/^\*(?=\s)/m)
    .slice(1)
    .map((row) => row.split(/^ {1,3}-(?=\s|$)/m).slice(1));
}

function joined(above: string[] = [], cells: string[]): string[] {
  return cells.map((cell, at) => `${above[at] ?? ""} ${cell}`);
}
