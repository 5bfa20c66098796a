// Follows a page's drawing operators to find where each glyph and each straight line lands.
// PDF.js's own text content has no lines, and no places within a run of text, so it cannot tell which word is struck.
import type { getResolvedPDFJS } from "unpdf";
import { type Box, type Glyph, quantile, type Rules } from "./geometry.ts";

type PdfJs = Awaited<ReturnType<typeof getResolvedPDFJS>>;
type Matrix = [number, number, number, number, number, number];
type Point = [number, number];
type Shown = number | { unicode: string; width: number; isSpace: boolean };
export type Font = { fontMatrix?: number[]; vertical?: boolean; isType3Font?: boolean };
export type Operators = { fnArray: number[]; argsArray: unknown[] };

/** A page, turned so that most of its text is upright. Text at each other angle, such as a watermark, is in `turned`. */
export type Ink = { glyphs: Glyph[]; turned: Glyph[][]; rules: Rules; page: Box; boxOf(rectangle: number[]): Box };

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const THICKEST_RULE = 2.5;
/** How many numbers follow each step of a path: move, line, cubic curve, quadratic curve, close. */
const STEP_LENGTHS = [2, 2, 6, 4, 0];
const [LINE, CLOSE] = [1, 4];
/** Word writes bullets and boxes in the private codes of the Symbol and Wingdings fonts. */
const SIGNS: Record<string, string> = {
  "\uf0b7": "•",
  "\uf0a7": "•",
  "\uf0a8": "☐",
  "\uf06f": "☐",
  "\uf0fe": "☑",
  "\uf0fd": "☑",
  "☒": "☑",
  "\u00ad": "-",
};

export function inkOf(operators: Operators, fonts: Map<string, Font>, view: number[], pdfJs: PdfJs): Ink {
  const { byAngle, strokes } = draw(operators, fonts, view, pdfJs);
  const [[angle, glyphs] = [0, []], ...others] = [...byAngle].sort(([, a], [, b]) => b.length - a.length);
  const boxOf = ([x1 = 0, y1 = 0, x2 = 0, y2 = 0]: number[]): Box => {
    const [[a, b], [c, d]] = [upright(angle, x1, y1), upright(angle, x2, y2)];
    return { x: Math.min(a, c), end: Math.max(a, c), top: Math.min(b, d), bottom: Math.max(b, d) };
  };
  const rules: Rules = { level: [], upright: [] };
  for (const { x, end, top, bottom } of strokes.map(boxOf)) {
    const [width, height] = [end - x, bottom - top];
    if (height <= THICKEST_RULE && width > THICKEST_RULE) rules.level.push({ x, end, y: (top + bottom) / 2 });
    else if (width <= THICKEST_RULE && height > 2 * THICKEST_RULE)
      rules.upright.push({ x: (x + end) / 2, top, bottom });
  }
  return { glyphs, turned: others.map(([, each]) => each), rules, page: boxOf(view), boxOf };
}

function draw({ fnArray, argsArray }: Operators, fonts: Map<string, Font>, view: number[], pdfJs: PdfJs) {
  const { OPS, normalizeUnicode } = pdfJs;
  const [left = 0, low = 0, right = 0, high = 0] = view;
  const byAngle = new Map<number, Glyph[]>();
  const strokes: number[][] = [];
  const spacing = { letters: 0, words: 0, stretch: 1, leading: 0, rise: 0 };
  let state = { ...spacing, matrix: IDENTITY, font: {} as Font, size: 0, stroke: "", fill: "" };
  const saved: (typeof state)[] = [];
  let [lineStart, advance] = [IDENTITY, 0];

  const startLine = (matrix: Matrix) => {
    [lineStart, advance] = [matrix, 0];
  };
  const move = (x: number, y: number) => startLine(times(lineStart, [1, 0, 0, 1, x, y]));
  const setFont = ([name, size]: [string, number]) => Object.assign(state, { font: fonts.get(name) ?? {}, size });
  const transform = (matrix: Matrix | null) => {
    if (matrix) state.matrix = times(state.matrix, matrix);
  };

  function show(shown: Shown[]): void {
    const { font, size, stretch, rise } = state;
    const matrix = times(state.matrix, lineStart);
    const [a, b, c, d] = matrix;
    const unit = font.fontMatrix?.[0] ?? 0.001;
    const sign = Math.sign(size * stretch);
    const degrees = ((font.vertical ? Math.atan2(-d, -c) : Math.atan2(b * sign, a * sign)) * 180) / Math.PI;
    // A scan's text layer leans by a few degrees.
    const angle = (Math.round(degrees / 15) * 15 + 360) % 360;
    const glyphs = byAngle.get(angle) ?? [];
    byAngle.set(angle, glyphs);
    const scale = Math.hypot(a, b);
    const height = Math.abs((size * (a * d - b * c)) / scale) * (font.isType3Font ? emOf(shown, unit) : 1);
    for (const glyph of shown) {
      if (typeof glyph === "number") {
        advance += ((font.vertical ? glyph : -glyph) * size * stretch) / 1000;
        continue;
      }
      const width = font.vertical ? size : glyph.width * unit * size * stretch;
      const [pageX, pageY] = font.vertical ? at(matrix, 0, -advance) : at(matrix, advance, rise);
      const step = width + (state.letters + (glyph.isSpace ? state.words : 0)) * stretch;
      advance += step;
      const text = glyph.unicode < "\x7f" ? glyph.unicode : (SIGNS[glyph.unicode] ?? normalizeUnicode(glyph.unicode));
      const isOnPage = pageX >= left - height && pageX <= right && pageY >= low && pageY <= high;
      if (!isOnPage || !height || !text || text === "\0") continue;
      const [x, y] = upright(angle, pageX, pageY);
      // Letters that are spaced out are still one word, but wider spacing is how some programs reach the next cell.
      const reach = Math.abs(state.letters) < Math.abs(size) * 0.2 && !glyph.isSpace ? step : width;
      glyphs.push({ text, x, end: x + Math.abs(reach) * scale, y, size: height });
    }
  }

  function paint([operator, [path]]: [number, [Float32Array | null]]): void {
    const isFill = operator === OPS.fill || operator === OPS.eoFill;
    if (!path || operator === OPS.endPath || (isFill ? state.fill : state.stroke) === "#ffffff") return;
    for (const { points, edges } of figuresOf(path, state.matrix))
      if (isFill) strokes.push(boundsOf(points));
      else for (const edge of edges) strokes.push(edge);
  }

  // biome-ignore lint/suspicious/noExplicitAny: PDF.js does not type its operators' arguments
  const steps: Record<number, (args: any) => unknown> = {
    [OPS.save]: () => saved.push({ ...state }),
    [OPS.restore]: () => (state = saved.pop() ?? state),
    [OPS.paintFormXObjectBegin]: ([matrix]) => saved.push({ ...state }) && transform(matrix),
    [OPS.paintFormXObjectEnd]: () => (state = saved.pop() ?? state),
    [OPS.transform]: transform,
    [OPS.setFont]: setFont,
    [OPS.setGState]: ([settings]: [[string, [string, number]][]]) =>
      settings.map(([key, value]) => key === "Font" && setFont(value)),
    [OPS.setStrokeRGBColor]: ([colour]) => (state.stroke = colour),
    [OPS.setFillRGBColor]: ([colour]) => (state.fill = colour),
    [OPS.setCharSpacing]: ([value]) => (state.letters = value),
    [OPS.setWordSpacing]: ([value]) => (state.words = value),
    [OPS.setHScale]: ([value]) => (state.stretch = value / 100),
    [OPS.setLeading]: ([value]) => (state.leading = value),
    [OPS.setTextRise]: ([value]) => (state.rise = value),
    [OPS.beginText]: () => startLine(IDENTITY),
    [OPS.setTextMatrix]: ([matrix]) => startLine(matrix),
    [OPS.moveText]: ([x, y]) => move(x, y),
    [OPS.setLeadingMoveText]: ([x, y]) => {
      state.leading = -y;
      move(x, y);
    },
    [OPS.nextLine]: () => move(0, -state.leading),
    [OPS.showText]: ([shown]) => show(shown),
    [OPS.constructPath]: paint,
  };
  for (const [index, operator] of fnArray.entries()) steps[operator]?.(argsArray[index]);
  return { byAngle, strokes };
}

/** A bitmap font may be drawn at size 1 with glyphs 50 units wide. Its size is then told from its glyphs' widths. */
function emOf(shown: Shown[], unit: number): number {
  const widths = shown.flatMap((glyph) => (typeof glyph === "number" ? [] : [Math.abs(glyph.width * unit)]));
  const usual = quantile(widths, 0.5);
  return usual > 2 ? usual * 2 : 1;
}

/** The separate figures of a path, each with its corners and its straight edges. */
function figuresOf(path: Float32Array, matrix: Matrix) {
  const figures: { points: Point[]; edges: number[][] }[] = [];
  for (let index = 0; index < path.length; ) {
    const step = path[index] as number;
    index += 1 + (STEP_LENGTHS[step] ?? 0);
    if (step === 0) figures.push({ points: [], edges: [] });
    const { points = [], edges = [] } = figures.at(-1) ?? {};
    const last = points.at(-1);
    const point = step === CLOSE ? points[0] : at(matrix, path[index - 2] as number, path[index - 1] as number);
    if (last && point && (step === LINE || step === CLOSE)) edges.push([...last, ...point]);
    if (point) points.push(point);
  }
  return figures;
}

function boundsOf(points: Point[]): number[] {
  return points.reduce<[number, number, number, number]>(
    ([x1, y1, x2, y2], [x, y]) => [Math.min(x1, x), Math.min(y1, y), Math.max(x2, x), Math.max(y2, y)],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
}

function upright(degrees: number, x: number, y: number): Point {
  if (degrees === 0) return [x, -y];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [x * cos + y * sin, x * sin - y * cos];
}

function at(m: Matrix, x: number, y: number): Point {
  return [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
}

function times(m: Matrix, n: Matrix): Matrix {
  const linear: Matrix = [m[0], m[1], m[2], m[3], 0, 0];
  return [...at(linear, n[0], n[1]), ...at(linear, n[2], n[3]), ...at(m, n[4], n[5])];
}
