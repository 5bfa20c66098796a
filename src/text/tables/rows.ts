// What each row of a table is, and which other rows give it its meaning.
import { terms } from "../words.ts";
import {
  type Cells,
  columnNames,
  continuesHeader,
  filledIn,
  isUnitRow,
  MOST_LEVELS,
  restatesHeader,
  SAMPLE_ROWS,
  valuesIn,
} from "./header.ts";
import { amountOf, areNames, isFigure, isFootnote, isPeriod, isUnit } from "./values.ts";

export type Reading<Row> = {
  row: Row;
  /** A `total` has no label, and is the sum of the rows above it. */
  role: "header" | "section" | "note" | "data" | "total";
  /** The header rows in force, and the names that they give. */
  header: Row[];
  columns: string[];
  /** The section rows that it stands under, outermost first. */
  sections: Row[];
};

const MOST_SECTIONS = 3;
const MOST_SUMMED = 60;

/** The first row is a header, as in any Markdown table. */
export function readRows<Row extends Cells>(rows: Row[]): Reading<Row>[] {
  const grid = rows.map(({ cells }) => cells);
  const below = (at: number) => grid.slice(at + 1, at + 1 + SAMPLE_ROWS);
  const lastData = grid.findLastIndex((cells) => valuesIn(cells).length > 0);
  const readings: Reading<Row>[] = [];
  let [header, sections, columns]: [Row[], Row[], string[]] = [[], [], []];
  let [headerEnd, sectionsEnd] = [0, 0];
  let isSectioned: boolean | undefined;

  for (const [at, row] of rows.entries()) {
    const levels = header.map(({ cells }) => cells);
    const add = (role: Reading<Row>["role"]) => readings.push({ row, role, header, columns, sections });
    const setHeader = (all: Row[]) => {
      [header, columns] = [all, columnNames(all.map(({ cells }) => cells))];
      headerEnd = Math.max(headerEnd, at + 1);
      add("header");
    };
    const restated = at > headerEnd ? restatedHeight(levels, grid, at) : 0;
    if (at === 0 || at < headerEnd || (at === headerEnd && continuesHeader(levels, row, below(at))))
      setHeader([...header, row]);
    // A header that is repeated for print changes nothing.
    else if (restated === 1 && levels.some((level) => level.join("|") === row.cells.join("|"))) add("header");
    else if (restated) {
      [headerEnd, sections] = [at + restated, []];
      setHeader([row]);
    } else if (!row.cells[0] && isUnitRow(row.cells) && valuesIn(row.cells).length > 1)
      setHeader([...header.filter(({ cells }, level) => !level || !isUnitRow(cells)), row]);
    else if (isNote(row.cells, at > lastData)) add("note");
    else if (at < lastData && at >= sectionsEnd && opensSection(at)) {
      let height = 1;
      while (height < MOST_SECTIONS && at + height < lastData && opensSection(at + height)) height++;
      sections = nested(sections, rows.slice(at, at + height));
      [sectionsEnd, isSectioned] = [at + height, true];
      add("section");
    } else if (at < sectionsEnd) add("section");
    else {
      add(isTotal(grid, at, headerEnd) ? "total" : "data");
      if (closes(sections.at(-1), row, readings.at(-1)?.role === "total")) sections = sections.slice(0, -1);
    }
  }
  return readings;

  /** A row with only its label filled may as well be data with nothing to say, as in a list of names and phone numbers. */
  function opensSection(at: number): boolean {
    isSectioned ??= hasSections(grid.slice(headerEnd));
    const { cells = [], isBold } = rows[at] ?? {};
    const [name, ...others] = cells.filter(Boolean);
    if (!name || others.length > 0 || cells.length < 2) return false;
    const isOverFigures = below(at)
      .slice(0, MOST_SECTIONS)
      .some((next) => valuesIn(next).some(isFigure));
    const [corner = "", ...names] = columns;
    const isAccount = isOverFigures && (!corner || isUnit(corner) || [corner, ...names].some(isPeriod));
    if (!cells[0]) return isAccount && areNames([name]) && (isPeriod(name) || isUnit(name) || name.includes(" "));
    return isBold || isSectioned || isAccount || /[:：]$/.test(name);
  }
}

/** A section row's words, without the colon that ends them. */
export function nameOf({ cells }: Cells): string {
  return cells.find(Boolean)?.replace(/[:：]$/, "") ?? "";
}

/** A body that opens with a lone label and has another, each above full rows, is in sections and not merely sparse. */
function hasSections(body: string[][]): boolean {
  const lone = body.flatMap((cells, at) =>
    cells[0] && valuesIn(cells).length === 0 && !isNote(cells, false) ? at : [],
  );
  const isFull = (cells: string[] = []) => cells.length > 1 && cells.every(Boolean);
  const labels = body.map(([label]) => label);
  const height = new Set(labels).size < labels.length ? 1 : 2;
  return lone[0] === 0 && lone.length > 1 && lone.every((at) => isFull(body[at + 1]) && isFull(body[at + height]));
}

/** How many rows from this one on make a new header, with the rows that span it. Zero if they make none. */
function restatedHeight(levels: string[][], grid: string[][], from: number): number {
  for (let at = from; at < from + MOST_LEVELS - 1; at++) {
    const cells = grid[at] ?? [];
    if (!areNames(valuesIn(cells))) break;
    if (restatesHeader(levels, cells, grid.slice(at + 1, at + 1 + SAMPLE_ROWS))) return at - from + 1;
    const [label = ""] = cells;
    const spans = !label || isUnit(label) || (valuesIn(cells).length === 0 && !isFootnote(label));
    if (!spans) break;
  }
  return 0;
}

function isNote(cells: string[], isAtFoot: boolean): boolean {
  const [label = ""] = cells;
  if (cells.length < 2 || valuesIn(cells).length > 0) return false;
  const isSentence = /[.。]$/.test(label) && label.split(" ").length > 3;
  return isAtFoot ? isFootnote(label) || isSentence : isFootnote(label) && isSentence;
}

/** New sections take the place of as many inner ones. A period is only ever replaced by another. */
function nested<Row extends Cells>(open: Row[], opened: Row[]): Row[] {
  const isDated = (row: Row) => isPeriod(nameOf(row));
  const period = open.findIndex(isDated);
  const kept = opened.some(isDated) && period >= 0 ? period : open.length - opened.length;
  return [...open.slice(0, Math.max(0, kept, opened.some(isDated) ? 0 : period + 1)), ...opened].slice(-MOST_SECTIONS);
}

/** "Total assets" ends the section "Assets", and "Total current assets" does not. */
function closes(section: Cells | undefined, { cells: [label = ""] }: Cells, isTotal: boolean): boolean {
  if (!section || isPeriod(nameOf(section))) return false;
  const rest = /^total\b/i.test(label) ? terms(label.slice(5)).join() : undefined;
  return isTotal || rest === "" || rest === terms(nameOf(section)).join();
}

function isTotal(grid: string[][], at: number, first: number): boolean {
  const cells = grid[at] ?? [];
  if (cells[0] || !valuesIn(cells).every(isFigure)) return false;
  const sums = filledIn(cells).flatMap((column) => {
    const left = amountOf(cells[column] ?? "");
    return left ? { column, left } : [];
  });
  for (let above = at - 1; above >= Math.max(first, at - MOST_SUMMED) && sums.length > 0; above--) {
    for (const sum of sums) sum.left -= amountOf(grid[above]?.[sum.column] ?? "") ?? 0;
    if (above < at - 1 && sums.filter(({ left }) => Math.abs(left) < 1e-6).length >= sums.length / 2) return true;
  }
  return false;
}
