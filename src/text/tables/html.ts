import { Parser } from "htmlparser2";
import type { Span } from "../sentences.ts";
import { isFigure } from "./values.ts";

export type MergedCell = { text: string; across: number; down: number };

/** How many times its size a table may grow by its spans, before they are ignored. */
const MOST_GROWTH = 10;

export function mergedCell(text: string, { colspan = "", rowspan = "" }: Record<string, string>): MergedCell {
  const span = (value: string) => Math.max(Number.parseInt(value, 10) || 1, 1);
  return { text, across: span(colspan), down: span(rowspan) };
}

/** Expands spans into a grid. A merged cell is repeated, since a row or a cell may be cited alone. A label or a figure is not repeated across. */
export function gridOf(rows: MergedCell[][]): string[][] {
  const grid: string[][] = rows.map(() => []);
  let room = MOST_GROWTH * rows.flat().reduce((sum, { text }) => sum + text.length + 1, 0);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const { text, across, down } of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const beside = left === 0 || cells.length === 1 || isFigure(text) ? "" : text;
      for (const row of grid.slice(top, top + down)) {
        room -= text.length + across + (across - 1) * beside.length + Math.max(left - row.length, 0);
        if (room < 0) return rows.map((row) => row.map(({ text }) => text));
        for (let at = 0; at < across; at++) row[left + at] = at ? beside : text;
      }
    }
  }
  return grid.map((row) => Array.from(row, (text = "") => text));
}

export type HtmlTable = { caption: string; rows: { cells: string[]; span: Span; isBold: boolean }[] };

/** The rows of one `<table>`, with their places in it. A row of `<th>` counts as bold. */
export function readHtmlTable(html: string): HtmlTable {
  const rows: { cells: MergedCell[]; span: Span; isBold: boolean }[] = [];
  const caption = mergedCell("", {});
  let open: MergedCell | undefined;
  const write = (text: string) => {
    if (open) open.text += text;
  };
  const mark = (name: string) =>
    write(/^(?:del|s|strike)$/.test(name) ? "~~" : /^(?:br|p|div|li|sup)$/.test(name) ? " " : "");
  const parser: Parser = new Parser({
    onopentag(name, attributes) {
      const row = rows.at(-1);
      if (name === "tr") rows.push({ cells: [], span: { start: parser.startIndex, end: html.length }, isBold: true });
      else if (name === "caption") open = caption;
      else if (row && (name === "td" || name === "th")) {
        open = mergedCell("", attributes);
        row.cells.push(open);
        row.isBold &&= name === "th";
      } else mark(name);
    },
    ontext: write,
    onclosetag(name, isImplied) {
      const row = rows.at(-1);
      if (row && name === "tr") row.span.end = isImplied ? parser.startIndex : parser.endIndex + 1;
      if (/^(?:td|th|caption)$/.test(name)) open = undefined;
      else mark(name);
    },
  });
  parser.end(html);
  const tidy = (text: string) => text.replace(/\s+/g, " ").trim();
  const grid = gridOf(rows.map(({ cells }) => cells.map((cell) => ({ ...cell, text: tidy(cell.text) }))));
  return { caption: tidy(caption.text), rows: rows.map((row, at) => ({ ...row, cells: grid[at] ?? [] })) };
}
