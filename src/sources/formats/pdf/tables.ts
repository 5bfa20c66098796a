// Finds the lines that stand in columns as a table's do.
import { columnsOf, isAmount, isFigure } from "./cells.ts";
import { extentOf, grouped, joined, type Line, overlaps, type Piece, piecesIn, shareOf } from "./geometry.ts";

export type Stretch = { lines: Line[]; isTable: boolean };

export const LIST_MARK =
  /^(?:[•◦▪■●○‣·*☐☑–-]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2}){1,4}\.?|[⁰¹²³⁴-⁹⁽⁾]+)(?: |$)/;
const WIDEST_ROW_GAP = 4.5;

export function stretchesOf(flow: Line[]): Stretch[] {
  const lines = flow.map((line) => ({ ...line, pieces: cellsIn(line.pieces) }));
  const stretches: Stretch[] = [];
  let done = 0;
  for (const [first, last] of coresOf(lines)) {
    const core = lines.slice(first, last + 1);
    if (!isTable(core)) continue;
    let [from, to] = [Math.max(first, done), last + 1];
    while (from > done && belongs(lines[from - 1] as Line, lines[from] as Line, core)) from--;
    while (lines[to] && belongs(lines[to] as Line, lines[to - 1] as Line, core)) to++;
    stretches.push({ lines: lines.slice(done, from), isTable: false }, { lines: lines.slice(from, to), isTable: true });
    done = to;
  }
  return [...stretches, { lines: lines.slice(done), isTable: false }].filter((stretch) => stretch.lines.length);
}

/** Whether the lines below keep to the columns of those above. */
export function sharesColumns(above: Line[], below: Line[]): boolean {
  const [upper, lower] = [columnsOf(above), columnsOf(below)];
  const rows = below.filter(({ pieces }) => pieces.length > 1);
  const fits = (piece: Piece) => upper.filter((column) => overlaps(column, piece)).length === 1;
  return (
    lower.length > 1 && columnsOf([...above, ...below]).length === upper.length && shareOf(piecesIn(rows), fits) > 0.9
  );
}

/** Joins what only looks like two cells: a list's mark and its item, a label and its value, a sign and its figure. */
function cellsIn(pieces: Piece[]): Piece[] {
  const signed = grouped(pieces, (piece, last) => {
    const isSigned = /^[$€£¥]$/.test(last.text) && /^[(\d.—–−-]/.test(piece.text);
    return (
      !isSigned && !(/^(?:\)%?|%\)?)$/.test(piece.text) && /\d\)?$/.test(last.text) && piece.x - last.end < piece.size)
    );
  }).map((group) => joined(group, ""));
  const isLabel = ({ text }: Piece) => text.endsWith(":");
  const [first, second] = signed;
  if (!first || !second) return signed;
  const isItem = LIST_MARK.exec(first.text)?.[0] === first.text && second.x - first.end < first.size * 3.5;
  if (isItem && !isFigure(second.text)) return [joined([first, second]), ...signed.slice(2)];
  const isPairs = signed.length % 2 === 0 && signed.every((piece, index) => isLabel(piece) === (index % 2 === 0));
  return isPairs ? grouped(signed, isLabel).map((pair) => ({ ...joined(pair), isEntry: true })) : signed;
}

/** The first and last line of each run of rows. A row has several pieces, or stands half a line from a wrapped cell. */
function coresOf(lines: Line[]): [number, number][] {
  const at = (index: number) => lines[index] as Line;
  const isRow = ({ pieces, y, size }: Line, index: number) => {
    const previous = lines[index - 1];
    const isBeside = previous && y - previous.y < size * 0.85 && !overlaps(extentOf(pieces), extentOf(previous.pieces));
    const isPairs = shareOf(pieces, ({ text, isEntry }) => isEntry || /:(?: |$)/.test(text)) >= 0.5;
    return (pieces.length > 1 || isBeside) && !isPairs;
  };
  const rows = lines.flatMap((line, index) => (isRow(line, index) ? [index] : []));
  const gapAt = (index: number) => (at(index).y - at(index - 1).y) / at(index).size;
  const gapsIn = (from: number, to: number) => Array.from({ length: to - from }, (_, step) => gapAt(from + step + 1));
  const isCut = (last: number, next: number) => {
    const cells = [at(last), at(next)].map(({ pieces }) => pieces[1]?.x ?? -Infinity);
    const isText = ({ pieces, size }: Line) => {
      const { x, end } = extentOf(pieces);
      const spans = cells.every((cell) => x < cell - size * 2 && end > cell + size);
      return size > at(last).size * 1.12 || (spans && x < extentOf(at(next).pieces).x + size * 2);
    };
    return lines.slice(last + 1, next).some(isText) || gapsIn(last, next).some((gap) => gap > WIDEST_ROW_GAP);
  };
  const runs = grouped(rows, (next, last, group) => {
    const isLeadIn = ({ pieces }: Line) => joined(pieces).text.endsWith(":");
    const hasFigures = at(next).pieces.some(({ text }) => isFigure(text));
    const isPastHeader = group.length > 2 && !hasFigures && gapAt(next) > 1.5;
    if (isCut(last, next) || (isPastHeader && next > last + 1 && isLeadIn(at(next - 1)) && gapAt(next - 1) > 1.8))
      return true;
    const known =
      group.length > 1
        ? gapsIn(group.at(-6) ?? (group[0] as number), last)
        : gapsIn(next, Math.min(next + 2, lines.length - 1));
    const usual = Math.max(...known, 1.5);
    return (group.length > 1 || next > last + 1) && gapsIn(last, next).some((gap) => gap > usual * 1.35);
  });
  const linesIn = (run: number[]) => lines.slice(run[0], (run.at(-1) as number) + 1);
  // Space between the sections of a table does not end it.
  return grouped(runs, (run, previous, [head]) => {
    const [last, next] = [previous.at(-1) as number, run[0] as number];
    const hasFigures = at(next).pieces.some(({ text }, index) => index > 0 && isFigure(text));
    const [above, below] = [linesIn([...(head as number[]), last]).slice(-40), linesIn(run)];
    const isHead = !piecesIn(above).some(({ text }) => isAmount(text));
    return (
      isCut(last, next) || !hasFigures || !(sharesColumns(above, below) || (isHead && sharesColumns(below, above)))
    );
  }).map((group) => [group.flat()[0] as number, group.flat().at(-1) as number]);
}

function isTable(lines: Line[]): boolean {
  const columns = columnsOf(lines);
  const spans = (piece: Piece) => columns.filter((column) => overlaps(column, piece)).length > 1;
  const filled = columns.filter((column) => piecesIn(lines).filter((piece) => overlaps(column, piece)).length > 1);
  const isProse =
    shareOf(
      lines,
      ({ pieces: [first] }) => first && overlaps(first, columns[0] ?? first) && /^\p{Ll}.{20}/u.test(first.text),
    ) > 0.6;
  return !isProse && lines.length > 1 && filled.length > 1 && shareOf(piecesIn(lines), spans) < 0.25;
}

/** Whether a line just above or below a table is a name over its columns, or the rest of a wrapped cell. */
function belongs(line: Line, edge: Line, core: Line[]): boolean {
  const [piece, second] = line.pieces;
  const gap = Math.abs(line.y - edge.y) / line.size;
  if (!piece || second || piece.isEntry || line.size > edge.size * 1.12) return false;
  const [first, next] = columnsOf(core);
  if (!first || !next) return false;
  const isAbove = line.y < edge.y;
  if (piece.x > first.end) return gap < (isAbove ? 2.6 : 1.8);
  const orders = piecesIn(core).map(({ order }) => order);
  const isDrawnWithin = orders.some((order) => order < piece.order) && orders.some((order) => order > piece.order);
  return (
    piece.end < next.x && (gap < 0.85 || (gap < 1.5 && (isDrawnWithin || (!isAbove && /^\p{Ll}/u.test(piece.text)))))
  );
}
