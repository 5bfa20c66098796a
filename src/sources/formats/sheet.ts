// A sheet may hold several tables, one below or beside another, each with titles above it.
import { columnNames } from "../../text/tables/header.ts";
import { isData, namesKind } from "../../text/tables/names.ts";
import { readRows } from "../../text/tables/rows.ts";
import { areNames, isFigure, isFootnote, isPeriod, isUnit } from "../../text/tables/values.ts";
import { heading, type Line, oneLine, prose } from "./content.ts";
import { filledColumns, filledRows, type Row, tableLines, usedColumns } from "./table.ts";

/** How many rows are sampled for a table's width, and the share of that width that its header must span. */
const TOP_ROWS = 50;
const HEADER_SPAN = 0.75;
/** How many rows of titles and column names may stand between two tables. */
const MOST_BETWEEN = 12;
const MOST_BESIDE = 20;

/** `anchorOf` is given a row's number and the first column of its table. */
export function sheetLines(all: Row[], anchorOf: (row: number, column: number) => string): Line[] {
  const tables = stackedTables(filledRows(all))
    .flatMap((rows) => {
      const sides = sideBySide(rows);
      return sides.length > 1
        ? sides.flatMap(({ rows, column }) => stackedTables(rows).map((rows) => ({ rows, column })))
        : sides;
    })
    .map(({ rows, column }) => ({ ...titled(rows), column }));
  // A heading covers all that follows, so one table's title must not become that of the next.
  const [first = 0, ...others] = tables.map(({ titles }) => titles.length);
  const headed = others.every((count) => count < first)
    ? 1
    : others.every((count) => count >= Math.max(first, 1))
      ? tables.length
      : 0;
  return tables.flatMap(({ titles, rows, column }, place) => {
    const above = titles.flatMap(({ number, cells }, index) => {
      const text = oneLine([...new Set(Object.values(cells))].join(" "));
      const isHeading = index === 0 && place < headed && rows.length > 0;
      return [isHeading ? heading(2, text) : prose(text), ""].map((text) => ({
        text,
        anchor: anchorOf(number, column),
      }));
    });
    return [...above, ...tableLines(withHeader(rows), (row) => anchorOf(row, column)), { text: "", anchor: "" }];
  });
}

/** The rows that more rows of the last table would stand under: its titles, its header and its open sections. */
export function frameOf(all: Row[]): Row[] {
  const table = stackedTables(filledRows(all)).at(-1) ?? [];
  const at = headerIndex(table);
  const rows = withHeader(table.slice(at));
  const columns = usedColumns(rows.slice(0, TOP_ROWS));
  const grid = rows.map((row) => {
    const cells = columns.map((column) => row.cells[column]?.trim() ?? "");
    return { row, cells, isBold: cells.every((cell) => !cell || cell.startsWith("**")) };
  });
  const { header = [], sections = [] } = readRows(grid).at(-1) ?? {};
  // Without the rest of the table, only its type can show that a row is a section.
  const inBold = sections.map(({ row, isBold }) =>
    isBold ? row : { ...row, cells: row.cells.map((cell) => cell.trim() && `**${cell.trim()}**`) },
  );
  return header.length ? [...table.slice(0, at), ...header.map(({ row }) => row), ...inBold] : [];
}

/** A table that starts with its data gets an empty header, or its first row would name the columns of all others. */
function withHeader(rows: Row[]): Row[] {
  const top = rows.slice(0, TOP_ROWS);
  const columns = usedColumns(top);
  const [first = [], ...below] = top.map(({ cells }) => columns.map((column) => cells[column]?.trim() ?? ""));
  const [row] = rows;
  return row && !row.isBold && isData(first, below) ? [{ number: row.number, cells: [] }, ...rows] : rows;
}

function valuesOf({ cells }: Row): string[] {
  return Object.values(cells)
    .map((cell) => cell.trim())
    .filter(Boolean);
}

function isWide(row: Row): boolean {
  return valuesOf(row).some((value, _, [first]) => value !== first);
}

function stackedTables(rows: Row[]): Row[][] {
  const starts = [0];
  let header = headerIndex(rows);
  for (let at = header + 2; at < rows.length; at++) {
    const start = startOfTable(rows, at, header);
    if (start === undefined) continue;
    starts.push(start);
    header = start + headerIndex(rows.slice(start, start + TOP_ROWS));
    at = Math.max(at, header + 1);
  }
  return starts.map((start, at) => rows.slice(start, starts[at + 1]));
}

/** If this row is the header of another table, where that starts: at its titles, after any empty row. */
function startOfTable(rows: Row[], at: number, header: number): number | undefined {
  const [row, top] = [rows[at], rows[header]] as [Row, Row];
  if (!areNames(valuesOf(row)) || !isWide(row)) return undefined;
  let start = at;
  while (start > Math.max(header + 2, at - MOST_BETWEEN) && isTitle(rows[start - 1] as Row)) start--;
  const gap = rows
    .slice(start, at + 1)
    .findIndex(({ number }, step) => number > (rows[start + step - 1] as Row).number + 1);
  // A header that is only repeated for print starts no table, and its rows keep their titles.
  if (gap < 0) return start < at && isRepeat(row, top) ? start : undefined;

  const above = rows.slice(Math.max(header + 1, start - MOST_BETWEEN), start).findLast(isWide);
  const below = rows.slice(at + 1, at + 5).filter(isWide);
  if (!above || !below[0]) return undefined;
  const shapeOf = ({ cells }: Row) => filledColumns(cells).join();
  const isReshaped = shapeOf(row) === shapeOf(below[0]) && ![top, above].map(shapeOf).includes(shapeOf(row));
  const hasFigures = below.slice(0, 2).some((each) => valuesOf(each).some(isFigure));
  const looksLikeHeader = (each: Row) => each.isBold || (!top.isBold && valuesOf(each).every(namesKind));
  const standsOut = looksLikeHeader(row) && !looksLikeHeader(below[0]) && !looksLikeHeader(above);
  const opens =
    isRepeat(row, top) ||
    standsOut ||
    (hasFigures && namesFigures(row, above, top)) ||
    (isReshaped && start + gap < at);
  return opens ? start + gap : undefined;
}

function isTitle(row: Row): boolean {
  const values = valuesOf(row);
  const [first = ""] = values;
  if (isFootnote(first) || /[.。]$/.test(first)) return false;
  return !isWide(row) || (areNames(values) && values.every((value) => isUnit(value) || isPeriod(value)));
}

function isRepeat(row: Row, header: Row): boolean {
  const [[label, ...names], [corner, ...others]] = [valuesOf(row), valuesOf(header)];
  return names.join("|") === others.join("|") && (names.length > 1 || label === corner);
}

/** Whether a row has names where the row above had figures, or where its table had no column. One number may be a year, or an amount. */
function namesFigures(row: Row, above: Row, header: Row): boolean {
  const names = valuesOf(row);
  if (names.some((name) => /^\d+$/.test(name)))
    return names.filter(isPeriod).length > 1 || names[0] === valuesOf(header)[0];
  const isUnused = (column: number) => !above.cells[column]?.trim() && !header.cells[column]?.trim();
  return filledColumns(row.cells).some((column) => isFigure(above.cells[column] ?? "") || isUnused(column));
}

/** Parts tables at an empty column, unless it is only a spacer: the right side needs labels, and a title, header, height or figures of its own. */
function sideBySide(rows: Row[]): { rows: Row[]; column: number }[] {
  const used = usedColumns(rows);
  const between = (from: number, to: number) =>
    filledRows(rows.map((row) => ({ ...row, cells: row.cells.slice(from, to) })));
  const edges = used.filter((column, at) => at > 1 && column > (used[at - 1] ?? 0) + 1).slice(0, MOST_BESIDE);
  const starts = [0];
  for (const [at, edge] of edges.entries()) {
    const [left, right] = [between(starts.at(-1) ?? 0, edge), between(edge, edges[at + 1] ?? Number.MAX_SAFE_INTEGER)];
    const [one, other] = [titled(left), titled(right)];
    const corner = ({ rows: [header] }: typeof one) => header && valuesOf(header)[0];
    const labels = other.rows.slice(1, TOP_ROWS).map(({ cells }) => cells[0]?.trim() ?? "");
    const isLabelled =
      labels.length > 0 && labels.filter((label) => label && !isFigure(label)).length > labels.length * 0.75;
    const hasOwnHeight =
      left.findLast(isWide)?.number !== right.findLast(isWide)?.number || one.rows[0]?.number !== other.rows[0]?.number;
    const isList = (side: Row[]) =>
      side.length > 2 && side.slice(1, TOP_ROWS).every((row) => valuesOf(row).slice(1).some(isFigure));
    const areLists = isList(one.rows) && isList(other.rows) && new Set(labels).size === labels.length;
    const standsAlone =
      areLists || (one.titles.length > 0 && other.titles.length > 0) || corner(one) === corner(other) || hasOwnHeight;
    if (one.rows.length > 1 && isLabelled && standsAlone) starts.push(edge);
  }
  if (starts.length === 1) return [{ rows, column: 0 }];
  return starts.map((column, at) => ({ column, rows: between(column, starts[at + 1] ?? Number.MAX_SAFE_INTEGER) }));
}

/** Parts a table from the titles above it. Names of groups of columns go into its header. */
function titled(all: Row[]): { titles: Row[]; rows: Row[] } {
  const at = headerIndex(all);
  const header = all[at];
  if (!header) return { titles: all, rows: [] };
  const columns = usedColumns(all.slice(at, at + TOP_ROWS));
  const levelOf = ({ cells }: Row) => columns.map((column) => oneLine(cells[column] ?? ""));
  const isAmbiguous = new Set(valuesOf(header)).size < valuesOf(header).length;
  const isGroups = (row: Row, next: Row) => {
    const [label, ...names] = levelOf(row);
    const spans = names.filter(Boolean).length;
    const isPlaced = row.number + 1 === next.number && valuesOf(row).length === spans + (label ? 1 : 0);
    return isPlaced && spans > 0 && (isAmbiguous || !label || (spans > 1 && isUnit(label)));
  };
  let top = at;
  while (top > 0 && at - top < 3 && isGroups(all[top - 1] as Row, all[top] as Row)) top--;
  const cells = header.cells.slice();
  if (top < at)
    columnNames(all.slice(top, at + 1).map(levelOf)).forEach((name, place) => {
      cells[columns[place] ?? 0] = name;
    });
  return { titles: all.slice(0, top), rows: [top < at ? { ...header, cells } : header, ...all.slice(at + 1)] };
}

/** Up to the first empty row after a header and its figures, since a wider table may follow. */
function heightOfFirst(rows: Row[]): number {
  const hasFigures = (row?: Row) => row !== undefined && valuesOf(row).slice(1).some(isFigure);
  const header = rows.findIndex((row, at) => isWide(row) && !hasFigures(row) && hasFigures(rows[at + 1]));
  const end = rows.findIndex(({ number }, at) => at > header + 1 && number > (rows[at - 1]?.number ?? 0) + 1);
  return header >= 0 && end > header + 2 && hasFigures(rows[end - 1]) && hasFigures(rows[end - 2]) ? end : rows.length;
}

/** The first row that spans most of the table and fills over half of it. A single column has none, and is read as text. */
function headerIndex(rows: Row[]): number {
  const top = rows.slice(0, TOP_ROWS).map(({ cells }) => filledColumns(cells));
  const wide = top.slice(0, heightOfFirst(rows.slice(0, TOP_ROWS))).filter((columns) => columns.length > 1);
  const span = (columns: number[]) => (columns.at(-1) ?? 0) + 1;
  const usual = (measure: (columns: number[]) => number) =>
    wide.map(measure).sort((a, b) => a - b)[wide.length >> 1] ?? 0;
  const leastSpan = usual(span) * HEADER_SPAN;
  const halfFilled = usual((columns) => columns.length) / 2;
  const header = wide.find((columns) => span(columns) >= leastSpan && columns.length > halfFilled) ?? wide[0];
  return header ? top.indexOf(header) : rows.length;
}
