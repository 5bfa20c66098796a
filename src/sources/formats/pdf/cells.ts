// Sorts the pieces of a table into its rows and columns.
import {
  type Extent,
  extentOf,
  grouped,
  isRuledBetween,
  type Line,
  middle,
  overlaps,
  type Piece,
  piecesIn,
  quantile,
  type Rules,
  shareOf,
} from "./geometry.ts";

type Column = Extent & { lines: Set<Line> };

/** The column of labels is often blank in the header, so a name beside it rather joins the column on its other side. */
const LABELS_LAST = 1000;

export function isFigure(text: string): boolean {
  return /\d/.test(text) && !/\p{L}{2}/u.test(text);
}

/** A figure that is not a year, which may name a column. */
export function isAmount(text: string): boolean {
  return isFigure(text) && !/^(?:19|20)\d\d(?![\d.,])/.test(text);
}

/** The fullest lines set the columns, so that a name over several of them does not fuse them. */
export function columnsOf(lines: Line[], isWalled = false): Extent[] {
  const columns: Column[] = [];
  const cells = lines
    .toSorted((a, b) => b.pieces.length - a.pieces.length || b.y - a.y)
    .flatMap((line) => line.pieces.map((piece) => ({ line, piece })));
  // Between rules, the narrowest cells are the ones that span nothing.
  if (isWalled) cells.sort(({ piece: a }, { piece: b }) => a.end - a.x - (b.end - b.x));
  for (const { line, piece } of cells) {
    const [column, other] = columns.filter((each) => overlaps(each, piece));
    if (other) continue;
    if (!column || column.lines.has(line)) columns.push({ x: piece.x, end: piece.end, lines: new Set([line]) });
    else Object.assign(column, extentOf([column, piece])).lines.add(line);
  }
  columns.sort((a, b) => middle(a) - middle(b));
  if (isWalled) return columns;
  // A name may be set at the left of its column and the figures at the right, or a total's label further in.
  const areOne = (a: Column, b: Column) => ![...a.lines].some((line) => b.lines.has(line));
  const topOf = (column: Column) => Math.min(...[...column.lines].map(({ y }) => y));
  for (;;) {
    const gaps = columns.slice(1).map((column, index) => {
      const left = columns[index] as Column;
      return areOne(left, column)
        ? column.x - left.end + (index === 0 && topOf(column) < topOf(left) ? LABELS_LAST : 0)
        : Infinity;
    });
    const index = gaps.indexOf(Math.min(...gaps));
    if (index < 0 || gaps[index] === Infinity) return columns;
    const pair = columns.slice(index, index + 2);
    columns.splice(index, 2, { ...extentOf(pair), lines: new Set(pair.flatMap((column) => [...column.lines])) });
  }
}

/** A wrapped cell keeps its line breaks. `start` is the table's part on an earlier page, whose columns it keeps. */
export function cellsOf(lines: Line[], rules: Rules, start: Line[] = []): string[][] {
  const isGrid = lines.every(({ pieces }) =>
    pieces.slice(1).every((piece, index) => isRuledBetween(rules.upright, pieces[index] as Piece, piece)),
  );
  const placed =
    isGrid && !start.length
      ? lines.map((line) => ({ ...line, pieces: line.pieces.map((each) => walled(each, rules)) }))
      : lines;
  const columns = columnsOf([...start, ...placed], isGrid && !start.length);
  const spans = new Map(piecesIn(placed).map((piece) => [piece, spanOf(piece, columns)]));
  const columnOf = (piece: Piece) => spans.get(piece)?.[0] ?? 0;
  return rowsOf(placed, rules, columnOf, isGrid).map((row) => {
    const cells = columns.map((): string[] => []);
    const isHeader = !piecesIn(row).some(({ text }) => isAmount(text));
    for (const { pieces } of row)
      for (const piece of pieces) {
        const [first = 0, ...rest] = spans.get(piece) ?? [];
        const isFree = (column: number) => !pieces.some((other) => other !== piece && columnOf(other) === column);
        // A name over several columns holds for each. A row's label and a figure are said once.
        const isName = first > 0 && isHeader;
        for (const column of [first, ...(isName ? rest.filter(isFree) : [])]) cells[column]?.push(piece.text);
      }
    return cells.map((cell) => cell.join("\n"));
  });
}

/** A piece as wide as the ruled cell that it is in. */
function walled(piece: Piece, rules: Rules): Piece {
  const y = piece.y - piece.size * 0.3;
  const walls = rules.upright.filter(({ top, bottom }) => top < y && y < bottom).map(({ x }) => x);
  const x = Math.max(...walls.filter((wall) => wall <= piece.x + 0.5)) + 1;
  const end = Math.min(...walls.filter((wall) => wall >= piece.end - 0.5)) - 1;
  return { ...piece, x: Number.isFinite(x) ? x : piece.x, end: Number.isFinite(end) ? end : piece.end };
}

function spanOf(piece: Piece, columns: Extent[]): number[] {
  const holder = columns.findIndex(({ x, end }) => x <= piece.x && piece.end <= end);
  return holder >= 0 ? [holder] : columns.flatMap((column, index) => (overlaps(column, piece) ? [index] : []));
}

function rowsOf(lines: Line[], rules: Rules, columnOf: (piece: Piece) => number, isGrid: boolean): Line[][] {
  const isRuled = (line: Line, last: Line) =>
    rules.level.some(
      (rule) =>
        rule.y > last.y && rule.y < line.y - line.size * 0.55 && line.pieces.some((piece) => overlaps(rule, piece)),
    );
  const over = (piece: Piece, row: Line[]) => piecesIn(row).findLast((other) => columnOf(other) === columnOf(piece));
  const clashes = (line: Line, row: Line[]) =>
    line.pieces.some((piece) => isFigure(piece.text) && isFigure(over(piece, row)?.text ?? ""));
  const bands = grouped(lines, isRuled);
  const hasRuledRows = bands.length > 2 && bands.every((band) => band.length <= (isGrid ? 30 : lines.length / 2));
  const pitches = lines.slice(1).map((line, index) => line.y - (lines[index] as Line).y);
  const rowPitch = quantile(pitches, 0.75);
  const drawn = piecesIn(lines).sort((a, b) => a.order - b.order);
  const isDrawnByColumn =
    grouped(drawn, (a, b) => columnOf(a) !== columnOf(b)).length <= new Set(drawn.map(columnOf)).size;
  const hasLabel = ({ pieces }: Line) => pieces.some((piece) => columnOf(piece) === 0);

  const continues = (line: Line, last: Line, row: Line[]) => {
    const pitch = line.y - last.y;
    if (pitch < line.size * 0.85) return true;
    if (pitch > line.size * 1.8 && !(hasRuledRows && isGrid)) return false;
    // Most programs draw a cell whole before they go on to the next.
    const isDrawnWithin = (piece: Piece) =>
      over(piece, row)?.order === piece.order - 1 && piecesIn(row).some(({ order }) => order > piece.order);
    if (!isDrawnByColumn && line.pieces.some(isDrawnWithin)) return true;
    if (clashes(line, row) && hasLabel(line)) return false;
    if (hasRuledRows && (isGrid || !hasLabel(line) || line.pieces.length === 1)) return true;
    if (clashes(line, row)) return false;
    const isRest = line.pieces.length < Math.max(...row.map(({ pieces }) => pieces.length)) || last.pieces.length === 1;
    const runsOn = shareOf(line.pieces, ({ text }) => /^\p{Ll}/u.test(text) || isFigure(text)) === 1;
    const startsSmall = /^\p{Ll}/u.test(line.pieces[0]?.text ?? "") && !/^\p{Ll}/u.test(row[0]?.pieces[0]?.text ?? "");
    const isSequel = !hasLabel(line) && line.pieces.every((piece) => over(piece, row)?.order === piece.order - 1);
    return isRest && (pitch < rowPitch * 0.9 || (runsOn && startsSmall) || isSequel);
  };
  return bands.flatMap((band) => grouped(band, (line, last, row) => !continues(line, last, row)));
}
