// Puts the columns of a page one after another, in whatever order they were drawn.
import {
  extentOf,
  grouped,
  joined,
  type Line,
  linesOf,
  overlaps,
  type Piece,
  piecesIn,
  type Rules,
  shareOf,
} from "./geometry.ts";

const EDGES_TRIED = 8;

/** The page as stretches of lines, each of which is read from top to bottom. */
export function flowsOf(lines: Line[], rules: Rules): Line[][] {
  for (const gutter of guttersOf(lines)) {
    const crosses = ({ pieces }: Line) => pieces.some(({ x, end }) => x < gutter && end > gutter);
    const flows: Line[][] = [[]];
    for (const band of grouped(lines, (line, last) => crosses(line) || crosses(last))) {
      const [from, to] = coreOf(band, gutter);
      const pieces = piecesIn(band.slice(from, to));
      const [left, right] = [pieces.filter(({ x }) => x < gutter), pieces.filter(({ x }) => x >= gutter)];
      const isSplit = areColumns(left, right, rules);
      flows.at(-1)?.push(...(isSplit ? band.slice(0, from) : band));
      if (!isSplit) continue;
      const sides = isRightFirst(left, right) ? [right, left] : [left, right];
      flows.push(...sides.map((side) => linesOf(side)), band.slice(to));
    }
    if (flows.length > 1) return flows.flatMap((flow) => flowsOf(flow, rules));
  }
  return lines.length ? [lines] : [];
}

/** Keeps together the lines of a text that stands beside another without forming a column, such as a box or an address. */
export function untangled(lines: Line[]): Line[] {
  const drawn = piecesIn(lines).sort((a, b) => a.order - b.order);
  const isUnder = (piece: Piece, last: Piece) =>
    !piece.isEntry && overlaps(piece, last) && piece.y > last.y && piece.y - last.y < piece.size * 1.8;
  const texts = grouped(drawn, (piece, last) => !isUnder(piece, last) || last.text.length < 16);
  const rests = new Map(texts.map(([first, ...rest]) => [first, rest]));
  const endsLine = (piece: Piece) => piece.isEntry || rests.get(piece)?.length;
  return lines.flatMap((line) =>
    grouped(
      line.pieces.filter((piece) => rests.has(piece)),
      (_, last) => endsLine(last),
    ).flatMap((pieces) => [
      { ...line, pieces },
      ...(rests.get(pieces.at(-1)) ?? []).map((piece) => ({ y: piece.y, size: piece.size, pieces: [piece] })),
    ]),
  );
}

/** Just left of where the most lines of text start. */
function guttersOf(lines: Line[]): number[] {
  const { x: margin } = extentOf(piecesIn(lines));
  const pieces = piecesIn(lines)
    .filter(({ x, text }) => x > margin + 40 && text.length >= 16)
    .sort((a, b) => a.x - b.x);
  return grouped(pieces, (piece, _, [first]) => piece.x - (first as Piece).x > 2)
    .filter((edge) => edge.length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, EDGES_TRIED)
    .map(([first]) => (first as Piece).x - 3);
}

/** Leaves out what stands above and below both columns. */
function coreOf(band: Line[], gutter: number): [number, number] {
  const right = piecesIn(band).filter(({ x }) => x >= gutter);
  const hasRight = ({ pieces }: Line) => pieces.some(({ x }) => x >= gutter);
  const isApart = (index: number) => (band[index]?.y ?? 0) - (band[index - 1]?.y ?? 0) > (band[index]?.size ?? 0) * 2.5;
  const from = Math.max(band.findIndex(hasRight), band.length > 3 && isApart(1) ? 1 : 0);
  // Text that starts again at the left with a lead-in, drawn after both columns, follows them.
  const resumes = ({ pieces: [first, second] }: Line, index: number) =>
    index > from + 3 &&
    !second &&
    first &&
    first.x < gutter &&
    first.text.endsWith(":") &&
    first.order > (right[0]?.order ?? 0);
  const end = band.findIndex(resumes);
  if (end > 0) return [from, end];
  let to = band.findLastIndex(hasRight) + 1;
  while (band[to] && (!isApart(to) || (band[to]?.pieces[0]?.order ?? 0) < (right[0]?.order ?? 0))) to++;
  return [from, to];
}

function areColumns(left: Piece[], right: Piece[], rules: Rules): boolean {
  if (left.length < 2 || right.length < 2) return false;
  const sides = [left, right].map((side) => linesOf(side));
  const rows = linesOf([...left, ...right]);
  const isRight = new Set(right);
  const drawn = [...left, ...right].sort((a, b) => a.order - b.order);
  const turns = grouped(drawn, (a, b) => isRight.has(a) !== isRight.has(b)).length - 1;
  const shared = rows.filter(({ pieces }) => pieces.some((a) => isRight.has(a)) && pieces.some((a) => !isRight.has(a)));
  const gutter = (extentOf(left).end + extentOf(right).x) / 2;
  const [top = 0, bottom = 0] = [rows[0]?.y, rows.at(-1)?.y];
  const isRuled = rules.level.filter(({ x, end, y }) => x < gutter && gutter < end && top < y && y < bottom).length > 1;
  const isInStep = shared.length >= Math.min(...sides.map((side) => side.length)) * 0.6;
  const isShort = (side: Piece[]) => shareOf(side, ({ text }) => text.length < 16) > 0.7;
  // Drawn one after the other, they are still a table if one holds labels or amounts that keep in step with the other.
  if (turns <= Math.max(rows.length / 4, 1))
    return (
      !isRuled &&
      (isInStep ? sides.some(isProse) && ![left, right].some(isShort) : sides.some(isProse) || rows.length > 3)
    );
  // A table's cells are drawn whole, so it turns from side to side less often than columns drawn line by line.
  return !isRuled && turns >= 2 * shared.length - 1 && sides.every(isProse);
}

/** Lines of several words, which run on from one to the next. */
function isProse(lines: Line[]): boolean {
  const texts = lines.map(({ pieces }) => (pieces[0] as Piece).text);
  const isLong = (text: string) =>
    /\p{Lo}/u.test(text) ? text.length >= 10 : text.length >= 16 && text.split(" ").length >= 3;
  const runsOn = (text: string) => /^[\p{Ll}\p{Lo}]/u.test(text);
  const hasSentence = lines.some(({ pieces }) => /[.!?。,](?: |$)/.test(joined(pieces).text));
  return hasSentence && shareOf(texts, isLong) >= 0.5 && shareOf(texts, runsOn) >= 0.25;
}

/** Hebrew and Arabic start at the right. */
function isRightFirst(left: Piece[], right: Piece[]): boolean {
  return shareOf([...left, ...right], ({ text }) => /[\u0590-\u06ff]/.test(text)) > 0.5;
}
