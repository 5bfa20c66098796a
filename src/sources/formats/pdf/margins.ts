// Running headers, footers and page numbers.
import { type Box, joined, type Line, type Piece, quantile } from "./geometry.ts";

/** The share of a page's height that its top or bottom margin may take. */
const MARGIN = 0.12;
const LONGEST_STAMP = 100;
const MOST_LINES = 3;
const PAGE_LABEL = /^(?:page|p\.|seite|página|pagina) ?\d{1,4}(?: ?(?:of|\/|von|de|sur|di) ?\d{1,4})?$/i;
const PAGE_NUMBER = /^[-–—[( ]{0,2}\d{1,4}(?: ?(?:of|\/) ?\d{1,4})?[-–—\]) ]{0,2}$/;

/** Each page's lines without those that repeat in its margins. What they say is kept once, in `running`. */
export function withoutMargins(pages: { lines: Line[]; box: Box }[]): { lines: Line[]; running: string[] }[] {
  const edges = pages.map(({ lines, box }) => {
    const depth = (box.bottom - box.top) * MARGIN;
    return [
      ...edgeOf(lines, ({ y }) => y < box.top + depth),
      ...edgeOf(lines.toReversed(), ({ y }) => y > box.bottom - depth),
    ];
  });
  const keys = edges.map((lines, page) => new Set(lines.flatMap((line) => keysOf(line, page))));
  const said = new Set<string>();
  return pages.map(({ lines }, page) => {
    const running: string[] = [];
    const dropped = edges[page]?.filter((line) => {
      const { text } = joined(line.pieces);
      // Left and right pages may differ.
      const key = keysOf(line, page).find((each) => [-2, -1, 1, 2].some((step) => keys[page + step]?.has(each)));
      const words = line.pieces.filter((piece) => !PAGE_LABEL.test(piece.text) && !PAGE_NUMBER.test(piece.text));
      if (key && !said.has(key) && words.length) running.push(joined(words).text);
      if (key) said.add(key);
      return key || PAGE_LABEL.test(text);
    });
    return { lines: lines.filter((line) => !dropped?.includes(line)), running };
  });
}

/** Whether a page has nothing but a number or a stamp in its margins, as a scan may. */
export function isBare({ pieces, box }: { pieces: Piece[]; box: Box }): boolean {
  const depth = (box.bottom - box.top) * MARGIN;
  const isInMargin = ({ y }: Piece) => y < box.top + depth || y > box.bottom - depth;
  return pieces.every(isInMargin) && joined(pieces).text.length <= LONGEST_STAMP;
}

/** The outermost lines, if they stand apart from the body, as a table's repeated header and a title do not. */
function edgeOf(lines: Line[], isInMargin: (line: Line) => boolean): Line[] {
  const usualSize = quantile(
    lines.map(({ size }) => size),
    0.5,
  );
  const gapAfter = (index: number) => Math.abs((lines[index + 1]?.y ?? Infinity) - (lines[index]?.y ?? 0));
  const last = lines.slice(0, MOST_LINES).findLastIndex((line, index) => {
    const least = line.pieces.length > 1 ? Math.min(gapAfter(index + 1) * 1.25, line.size * 3.5) : 0;
    const isTitle = line.size > Math.max(usualSize * 1.3, 12);
    return isInMargin(line) && !isTitle && gapAfter(index) > Math.max(line.size * 1.7, least);
  });
  return lines.slice(0, last + 1);
}

/** A line's text, and its text with each number that may be the page's counted back to the first page. */
function keysOf({ pieces }: Line, page: number): string[] {
  const { text } = joined(pieces);
  const numbers = [...text.matchAll(/(?<![\d$€£.,])\d{1,3}(?!\d)/g)].slice(-4).filter(({ 0: digits, index }) => {
    const isApart = pieces.some((piece) => PAGE_NUMBER.test(piece.text) && piece.text.includes(digits));
    return isApart || /(?:page|seite|página|pagina|p\.|[|·•–—-]) ?$/i.test(text.slice(Math.max(index - 8, 0), index));
  });
  const counted = numbers.map(
    ({ 0: digits, index }) => `${text.slice(0, index)}\n${Number(digits) - page}${text.slice(index + digits.length)}`,
  );
  const alone = pieces.find((piece) => piece === pieces.at(-1) && /^\d{1,3}$/.test(piece.text));
  // A chapter's name may change from page to page beside the number.
  return [text, ...counted, ...(alone && pieces.length === 2 ? [`\n${Number(alone.text) - page}`] : [])];
}
