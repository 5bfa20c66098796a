// Gathers glyphs into pieces of text, with what is raised, lowered, struck or linked marked.
import { oneLine } from "../content.ts";
import { link, type Run, styled } from "../marks.ts";
import {
  extentOf,
  type Glyph,
  grouped,
  isRuledBetween,
  linesOf,
  middle,
  type Piece,
  type Placed,
  quantile,
  type Rules,
  shareOf,
} from "./geometry.ts";

/** Glyphs that were drawn one after another, side by side. */
type Stroke = Piece & { glyphs: Glyph[] };

const WORD_GAP = 0.13;
const CELL_GAP = 0.9;
/** Where a page draws its spaces, a gap without one is no space between words, however narrow. */
const BARE_GAP = 0.2;
const RIGHT_TO_LEFT = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]/;

export function piecesOf(glyphs: Glyph[], rules: Rules): Piece[] {
  const drawsSpaces = shareOf(glyphs, isSpace) > 0.02;
  const strokes = withLooseLinesWhole(strokesOf(glyphs, rules, drawsSpaces));
  const pieces = linesOf(strokes).flatMap((line) => {
    strike(line.pieces, rules);
    // Bold is sometimes faked by printing twice.
    const once = grouped(line.pieces, (a, b) => a.text !== b.text || a.x - b.x > a.size * 0.15).map(
      ([a]) => a as Stroke,
    );
    return grouped(once, (stroke, last) => {
      const isScript = Math.abs(stroke.y - last.y) > 1 && stroke.size !== last.size;
      const isNext = stroke.order === last.order + 1;
      const gap = (stroke.x - last.end) / Math.max(stroke.size, last.size);
      return (isNext && !isScript) || gap > 0.5 || isRuledBetween(rules.upright, last, stroke);
    }).map(pieceOf);
  });
  return pieces.sort((a, b) => a.order - b.order).map((piece, order) => ({ ...piece, order }));
}

function isSpace({ text }: Glyph): boolean {
  return !text.trim();
}

function strokesOf(glyphs: Glyph[], rules: Rules, drawsSpaces: boolean): Stroke[] {
  const groups: Glyph[][] = [];
  let last: Glyph | undefined;
  let space: Glyph | undefined;
  for (const glyph of glyphs) {
    if (isSpace(glyph)) {
      space = glyph;
      continue;
    }
    const size = Math.max(glyph.size, last?.size ?? 0);
    const gap = (glyph.x - (last?.end ?? 0)) / size;
    const isApart =
      !last ||
      Math.abs(glyph.y - last.y) > size * 0.55 ||
      gap > (drawsSpaces && !space ? BARE_GAP : CELL_GAP) ||
      glyph.x < last.x - size * 0.5 ||
      (gap > 0.05 && isRuledBetween(rules.upright, last, glyph));
    const isOverprint = last?.text === glyph.text && Math.abs(glyph.x - last.x) < (last.end - last.x) * 0.3;
    if (isApart) groups.push([glyph]);
    else if (!isOverprint) groups.at(-1)?.push(...(space && gap > 0.03 ? [space, glyph] : [glyph]));
    [last, space] = [glyph, undefined];
  }
  return groups.map((each, order) => ({ ...placeOf(each), order, glyphs: each }));
}

/** The baseline and size are those of the main text, not of a note's mark or a drop cap. */
function placeOf(glyphs: Glyph[]): Placed {
  const [first] = glyphs as [Glyph];
  const text = glyphs.map((glyph) => glyph.text).join("");
  if (glyphs.every(({ y, size }) => y === first.y && size === first.size))
    return { text, ...extentOf(glyphs), y: first.y, size: first.size };
  const size = quantile(
    glyphs.map((glyph) => glyph.size),
    0.8,
  );
  const baselines = glyphs.filter((glyph) => glyph.size > size * 0.95).map(({ y }) => y);
  return { text, ...extentOf(glyphs), y: quantile(baselines, 0.5), size };
}

/** Joins the words of a justified line. One with only two words is told by being just as wide as its neighbour. */
function withLooseLinesWhole(strokes: Stroke[]): Stroke[] {
  const lines = grouped(strokes, (a, b) => Math.abs(a.y - b.y) > 1 || a.x < b.x);
  const isAsWide = (line: Stroke[], other?: Stroke[]) => {
    const [own, its] = [extentOf(line), extentOf(other ?? [])];
    return other?.length === 1 && Math.abs(own.x - its.x) < 1 && Math.abs(own.end - its.end) < 1;
  };
  for (const [index, line] of lines.entries()) {
    const runsOn = line.length > 1 && line.slice(1).every(({ text }) => /^\p{Ll}/u.test(text));
    const isFlush = runsOn && (isAsWide(line, lines[index - 1]) || isAsWide(line, lines[index + 1]));
    if (!isFlush && !isJustified(line)) continue;
    const glyphs = line.flatMap((stroke) => stroke.glyphs);
    lines[index] = [{ ...placeOf(glyphs), order: 0, glyphs }];
  }
  return lines.flat().map((stroke, order) => Object.assign(stroke, { order }));
}

/** Words that were spread evenly to fill a line are not cells. */
function isJustified(strokes: Stroke[]): boolean {
  const gaps = strokes.slice(1).map(({ x, size }, index) => (x - (strokes[index] as Stroke).end) / size);
  const [first = 0] = gaps;
  return (
    gaps.length >= 2 &&
    gaps.every((gap) => gap < 3 && Math.abs(gap - first) < 0.04) &&
    shareOf(strokes, ({ text }) => /^\p{Ll}\S*$/u.test(text)) >= 0.5
  );
}

/** A strike runs through the small letters and ends with the text. An underline is lower, and a chart's grid runs on. */
function strike(strokes: Stroke[], rules: Rules): void {
  const line = extentOf(strokes);
  for (const { glyphs, y, size } of strokes)
    for (const rule of rules.level) {
      const height = (y - rule.y) / size;
      if (height < 0.15 || height > 0.52) continue;
      const overhang = Math.max(line.x - rule.x, 0) + Math.max(rule.end - line.end, 0);
      if (overhang > Math.max(2 * size, (line.end - line.x) * 0.6)) continue;
      for (const glyph of glyphs) if (rule.x <= middle(glyph) && middle(glyph) <= rule.end) glyph.struck = true;
    }
}

function pieceOf(strokes: Stroke[]): Piece {
  const glyphs = ([] as Glyph[]).concat(...strokes.map((stroke) => stroke.glyphs));
  const place = strokes.length > 1 ? placeOf(glyphs) : (strokes[0] as Stroke);
  const runs: (Run & { address?: string })[] = [];
  let last: Glyph | undefined;
  for (const glyph of inReadingOrder(glyphs)) {
    const { text, struck, address } = glyph;
    const script = isSpace(glyph) ? undefined : scriptOf(glyph, place);
    const gap = last ? Math.max(glyph.x - last.end, last.x - glyph.end) : 0;
    const before = runs.at(-1);
    if (before && gap > place.size * WORD_GAP)
      runs.push({ text: " ", struck: struck && before.struck, address: address && before.address });
    const run = runs.at(-1);
    if (run && run.script === script && run.struck === struck && run.address === address) run.text += text;
    else runs.push({ text, script, struck, address });
    last = glyph;
  }
  const links = grouped(runs, (a, b) => a.address !== b.address).map((each) => link(styled(each), each[0]?.address));
  const { x, end, y, size } = place;
  const order = strokes.reduce((least, stroke) => Math.min(least, stroke.order), Infinity);
  return { text: oneLine(links.join("")), x, end, y, size: Math.round(size * 2) / 2 || size, order };
}

function scriptOf(glyph: Glyph, line: Placed): Run["script"] {
  if (glyph.size > line.size * 1.1) return undefined;
  const lift = (line.y - glyph.y) / line.size;
  const isSmall = glyph.size < line.size * 0.9;
  if (lift > (isSmall ? 0.15 : 0.28)) return "raised";
  return isSmall && lift < -0.07 ? "lowered" : undefined;
}

/** Hebrew and Arabic are drawn from the left like any text. Figures and Latin words among them keep their direction. */
function inReadingOrder(glyphs: Glyph[]): Glyph[] {
  const isBackward = ({ text }: Glyph) => text >= "\u0590" && RIGHT_TO_LEFT.test(text);
  if (!glyphs.some(isBackward)) return glyphs;
  const isForward = (glyph?: Glyph) => glyph && !isBackward(glyph) && /[\p{L}\p{N}]/u.test(glyph.text);
  const isMostlyBackward = shareOf(glyphs, isBackward) > 0.3;
  const isMinor = (glyph?: Glyph) => glyph && (isMostlyBackward ? isForward(glyph) : isBackward(glyph));
  const marked = glyphs.map((glyph, index) => ({
    glyph,
    minor: !!(
      isMinor(glyph) ||
      (!/\p{L}/u.test(glyph.text) && isMinor(glyphs[index - 1]) && isMinor(glyphs[index + 1]))
    ),
  }));
  const stretches = grouped(marked, (a, b) => a.minor !== b.minor).map((stretch) =>
    (stretch[0]?.minor === isMostlyBackward ? stretch : stretch.reverse()).map(({ glyph }) => glyph),
  );
  return (isMostlyBackward ? stretches.reverse() : stretches).flat();
}
