// Reads pages as a person would: in paragraphs and tables, which run on across columns and pages.
import { isStopWord } from "../../../text/words.ts";
import { blocks, heading, prose } from "../content.ts";
import { table } from "../table.ts";
import type { Comment } from "./annotations.ts";
import { cellsOf, isAmount } from "./cells.ts";
import { flowsOf, untangled } from "./columns.ts";
import {
  type Box,
  extentOf,
  grouped,
  joined,
  type Line,
  linesOf,
  type Piece,
  piecesIn,
  type Rules,
} from "./geometry.ts";
import { hyphenMender } from "./hyphens.ts";
import { withoutMargins } from "./margins.ts";
import { LIST_MARK, sharesColumns, stretchesOf } from "./tables.ts";

/** `turned` is the text that runs at another angle than the page's. */
export type Page = { pieces: Piece[]; turned: string[]; comments: Comment[]; rules: Rules; box: Box };
/** A table if it has `rows`, and the rest of one if it has the lines of its `start`. `isFull` says that its last line reaches the edge of its column. */
type Block = { lines: Line[]; text: string; size: number; isFull?: boolean; rows?: string[][]; start?: Line[] };

/** How much larger than the body a heading's type is, and how far apart paragraphs are, in type sizes. */
const HEADING_SIZE = 1.15;
const PARAGRAPH_GAP = 1.7;
const LONGEST_HEADING = 120;
const SENTENCE_END = /[.!?:;。][)"'”’~⁰¹²³⁴-⁹]{0,6}$/;

/** Each page as Markdown. */
export function markdownOf(pages: Page[]): string[] {
  const pieces = pages.flatMap((page) => page.pieces);
  const sizes = headingSizes(pieces);
  const mend = hyphenMender(pieces.map(({ text }) => text).join("\n"));
  const bodies = withoutMargins(pages.map(({ pieces, box }) => ({ lines: linesOf(pieces), box })));
  const flows = pages.map(({ rules }, index) =>
    flowsOf(bodies[index]?.lines ?? [], rules).map((flow) => blocksOf(flow, rules, sizes)),
  );
  let previous: Block[] = [];
  for (const [index, page] of flows.entries())
    for (const flow of page) {
      if (flow === page[0]) carryTable(previous.at(-1), flow, (pages[index] as Page).rules);
      carrySentence(previous, flow, sizes);
      if (flow.length) previous = flow;
    }
  const write = ({ text, size, rows }: Block) => {
    if (rows) return table(rows.map((row) => row.map(mend)));
    const level = sizes.indexOf(size) + 1;
    return level && isTitle(text) ? heading(level, mend(text)) : prose(mend(text));
  };
  return pages.map(({ comments, turned }, index) => {
    const page = flows[index]?.flat() ?? [];
    const places = comments.map((comment) => page.findLast(({ lines }) => standsOver(lines, comment)) ?? page.at(-1));
    const on = (block?: Block) => comments.filter((_, at) => places[at] === block).map(({ text }) => text);
    const apart = [...turned, ...(bodies[index]?.running ?? [])].map(prose);
    return blocks([...page.flatMap((block) => [write(block), ...on(block)]), ...on(undefined), ...apart]);
  });
}

function standsOver(lines: Line[], { x, y }: Comment): boolean {
  return (lines[0]?.y ?? 0) <= y && extentOf(piecesIn(lines)).x <= x + 40;
}

/** The font sizes that are clearly larger than the body text's, largest first. */
function headingSizes(pieces: Piece[]): number[] {
  const bySize = pieces.toSorted((a, b) => b.size - a.size);
  let left = pieces.reduce((sum, { text }) => sum + text.length, 0) / 4;
  const body = bySize.find(({ text }) => {
    left -= text.length;
    return left < 0;
  });
  return [...new Set(bySize.map(({ size }) => size))].filter((size) => size >= (body?.size ?? 0) * HEADING_SIZE);
}

/** An amount or a sentence in large type stays body text, because headings cannot be quoted. */
function isTitle(text: string): boolean {
  return text.length <= LONGEST_HEADING && /\p{L}{2}/u.test(text) && !/\.$|[$€£%]/.test(text);
}

function blocksOf(flow: Line[], rules: Rules, sizes: number[]): Block[] {
  const column = extentOf(piecesIn(flow));
  const sizeOf = ({ pieces }: Line) => Math.min(...pieces.map(({ size }) => size));
  const isFull = ({ pieces }: Line) =>
    joined(pieces).text.length > 30 && extentOf(pieces).end > column.end - (column.end - column.x) * 0.15;
  const startsParagraph = (line: Line, last: Line) => {
    const [text, before] = [joined(line.pieces).text, joined(last.pieces).text];
    if (sizes.indexOf(sizeOf(line)) !== sizes.indexOf(sizeOf(last))) return true;
    if ([line, last].some(({ pieces }) => pieces.some(({ isEntry }) => isEntry)) && !/^\p{Ll}/u.test(text)) return true;
    const gap = (line.y - last.y) / line.size;
    if (gap < 0.3) return true;
    if (sizeOf(line) < sizeOf(last) * 0.87 && SENTENCE_END.test(before)) return true;
    // Double spacing does not cut a sentence.
    return gap > PARAGRAPH_GAP && !(gap < 3 && isFull(last) && runsOn(before, text, false));
  };
  return stretchesOf(flow).flatMap(({ lines, isTable }): Block[] => {
    if (isTable) return [{ lines, text: "", size: 0, rows: cellsOf(lines, rules) }];
    return grouped(untangled(lines), startsParagraph).map((paragraph) => ({
      lines: paragraph,
      text: paragraph.map(({ pieces }) => joined(pieces).text).join("\n"),
      size: sizeOf(paragraph[0] as Line),
      isFull: isFull(paragraph.at(-1) as Line),
    }));
  });
}

function runsOn(before: string, after: string, isFull = false): boolean {
  if (SENTENCE_END.test(before.slice(-8)) || LIST_MARK.test(after)) return false;
  const lastWord = before.slice(-30).split(/\s/).at(-1) ?? "";
  const isOpen = /[,-]$/.test(lastWord) || (lastWord === lastWord.toLowerCase() && isStopWord(lastWord));
  return isOpen || /^\p{Ll}/u.test(after) || (isFull && /[.!?。](?:\s|$)/.test(after));
}

/** Moves the rest of a sentence back to the page or column where it starts, past any footnotes there. */
function carrySentence(previous: Block[], flow: Block[], sizes: number[]): void {
  const [next] = flow;
  if (!next || next.rows || (sizes.includes(next.size) && isTitle(next.text))) return;
  const last = previous.findLast(({ size, rows }) => rows || size > next.size * 0.93);
  if (!last || last.rows || Math.abs(last.size - next.size) > 0.5 || !runsOn(last.text, next.text, last.isFull)) return;
  // A full stop after an initial or a short title, as in "Dr. Lee", ends nothing.
  const stop = /(?<!\b\p{Lu}\p{Ll}{0,2})[.!?][)"'”’~⁰¹²³⁴-⁹]{0,6}\s(?=[\p{Lu}•])|。/u.exec(next.text);
  const cut = stop ? stop.index + stop[0].length : next.text.length;
  last.text += `\n${next.text.slice(0, cut).trim()}`;
  next.text = next.text.slice(cut);
  if (!next.text) flow.shift();
}

/** Gives the rest of a table the header that it had on the page before. */
function carryTable(last: Block | undefined, flow: Block[], rules: Rules): void {
  const [next] = flow;
  const start = last?.start ?? last?.lines ?? [];
  if (!last?.rows || !next || !sharesColumns(start, next.lines)) return;
  if (!next.rows && next.lines.some(({ pieces }) => pieces.length < 2)) return;
  const hasFigures = (row: string[] = []) => row.slice(1).some(isAmount);
  const firstFigures = last.rows.findIndex(hasFigures);
  const isSection = (row: string[]) => row[0] && !row.slice(1).some(Boolean);
  const top = last.rows.slice(0, firstFigures > 0 && firstFigures <= 4 ? firstFigures : 1);
  const header = top.filter((row, index) => index === 0 || (!isSection(row) && (!row[0] || !top[0]?.[0])));
  const rows = cellsOf(next.lines, rules, start);
  const [first = []] = rows.filter((row) => !isSection(row));
  const isRepeated = header.some((row) => row.join() === first.join());
  const isNew = firstFigures > 0 && !hasFigures(first) && rows.some(hasFigures);
  if (isRepeated || isNew || firstFigures === 0) return;
  next.rows = [...header, ...rows];
  next.start = start;
}
