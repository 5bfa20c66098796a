// A header of several rows: which rows belong to it, and the name that they give each column.
import { areNames, isFigure, isPeriod, isUnit } from "./values.ts";

/** `isBold`: every filled cell is. */
export type Cells = { cells: string[]; isBold?: boolean };

export const MOST_LEVELS = 6;
/** How many rows below a row are read to see what its columns hold. */
export const SAMPLE_ROWS = 8;

/** The indices of a row's filled cells, after its label. */
export function filledIn(cells: string[]): number[] {
  return cells.flatMap((cell, at) => (at > 0 && cell ? at : []));
}

export function valuesIn(cells: string[]): string[] {
  return cells.slice(1).filter(Boolean);
}

export function isUnitRow(cells: string[]): boolean {
  return valuesIn(cells).length > 0 && valuesIn(cells).every(isUnit);
}

/** Each column's name, from every level: "Domestic 2019 €m". */
export function columnNames(levels: string[][]): string[] {
  const spread = levels.map((level, at) => spanned(level, levels.slice(at + 1), widthOf(levels)));
  return Array.from({ length: widthOf(levels) }, (_, column) =>
    [...new Set(spread.map((level) => level[column]))].filter(Boolean).join(" "),
  );
}

function widthOf(levels: string[][]): number {
  return Math.max(0, ...levels.map(({ length }) => length));
}

/** Markdown has no merged cells. A name that spans columns stands in one of them: the first, the middle or the last. */
function spanned(level: string[], below: string[][], width: number): string[] {
  const filled = filledIn(level);
  const [first = 0] = filled;
  const name = level[first] ?? "";
  const under = Array.from({ length: width }, (_, at) => below.findLast((row) => row[at])?.[at] ?? "");
  const named = (source: (at: number) => number | undefined) =>
    under.map((_, at) => level[at] || (at > 0 && level[source(at) ?? -1]) || "");
  // A reader that knows the merged cells has already repeated the name.
  const isRepeated = filled.some((at) => at > 1 && level[at] === level[at - 1]);
  if (filled.length === 0 || isRepeated) return level;
  if (filled.length === 1 && isUnit(name) && name.length > 3) return named(() => first);

  const size = (width - 1) / filled.length;
  const isEven = filled.every((at, group) => at === first + group * size) && first <= size;
  if (isEven && filled.length > 1 && under.slice(1).every(Boolean))
    return named((at) => filled[Math.floor((at - 1) / size)]);
  const standsAlone = filled.length === 1 && !level[0] && !under[0];
  const isCentred =
    standsAlone || isPeriod(name) || below.some((row) => isPeriod(row[1] ?? "") && isPeriod(row[first] ?? ""));
  return named((at) => {
    const source = filled.findLast((other) => other < at) ?? (isCentred ? first : undefined);
    if (source === undefined || !under[at] || !under[source]) return undefined;
    // Names side by side, each with another below it, were wrapped and span nothing.
    return source > 1 && level[source - 1] && under[source - 1] ? undefined : source;
  });
}

/** Whether a row is a further level of the header above it. In doubt it is data, which then stays quotable. */
export function continuesHeader(levels: string[][], { cells, isBold }: Cells, below: string[][]): boolean {
  const [label = ""] = cells;
  const [filled, values] = [filledIn(cells), valuesIn(cells)];
  if (levels.length >= MOST_LEVELS || below.length === 0 || !areNames(values)) return false;
  if (values.length === 0) return isUnit(label) && !/:$/.test(label);

  const corner = levels.map(([cell]) => cell).filter(Boolean);
  const isEmpty = levels.every((level) => valuesIn(level).length === 0);
  const hasNoLabel = !label || corner.includes(label) || isUnit(label);
  const overFigures = filled.filter((at) => holdsFigures(below, at)).length;
  if (isUnitRow(cells)) return hasNoLabel || overFigures > 0;

  const names = cells.map((_, at) =>
    levels
      .map((level) => level[at] ?? "")
      .join(" ")
      .trim(),
  );
  const lacksName = (at: number) =>
    !names[at] || names[at].endsWith(",") || names[at] === names[at - 1] || names[at] === names[at + 1];
  const arePeriods = values.every(isPeriod);
  if (!label && arePeriods && cells.some((_, at) => at > 0 && lacksName(at))) return true;
  if (filled.some(lacksName)) {
    if (isBold || (hasNoLabel && below.some(([cell]) => cell))) return true;
    const isOverFigures = overFigures > (isEmpty ? 0 : filled.length / 2);
    return isOverFigures && (filled.length > 1 || arePeriods);
  }
  // Every column has a name already, which may have been wrapped over two rows.
  const isWrapped = corner.length === 0 && !values.some((value) => /^\d/.test(value) && !isPeriod(value));
  return hasNoLabel && overFigures > filled.length / 2 && (arePeriods || isWrapped);
}

function holdsFigures(rows: string[][], column: number): boolean {
  const cells = rows.flatMap((cells) => cells[column] || []).filter((cell) => !isUnit(cell));
  return cells.filter(isFigure).length > cells.length / 2;
}

/** "June 30, 2019" and "March 3, 2018" have one shape. */
function shapeOf(period: string): string {
  return period
    .replace(/\p{L}+/gu, "a")
    .replace(/\d{4}/g, "y")
    .replace(/\d+/g, "d");
}

/** Whether a row amid the data names the columns anew: it repeats a level of the header, or gives other periods. */
export function restatesHeader(levels: string[][], cells: string[], below: string[][]): boolean {
  const [label = ""] = cells;
  const values = valuesIn(cells);
  if (values.length < Math.min(2, cells.length - 1) || values.length === 0 || !areNames(values)) return false;
  const hasNoLabel = !label || isUnit(label) || levels.some(([corner]) => corner === label);
  const isRepeat = levels.some((level) => valuesIn(level).join("|") === values.join("|"));
  if (isRepeat && (hasNoLabel || values.length > 1) && !isUnitRow(cells)) return true;
  const shapes = levels.flatMap(valuesIn).filter(isPeriod).map(shapeOf);
  return (
    values.every((value) => isPeriod(value) && shapes.some((shape) => shapeOf(value).startsWith(shape))) &&
    (hasNoLabel || values.every((value) => /^\p{L}{1,2} ?\d/u.test(value))) &&
    filledIn(cells).every((at) => holdsFigures(below, at))
  );
}
