import { frameAfter } from "./carry-on.ts";
import { sentenceSpans } from "./sentences.ts";
import { cutTable } from "./tables/cut.ts";
import { tablesIn } from "./tables/find.ts";

export type Piece = {
  /** The headings above it, outermost first. Their own lines are not part of `text`. */
  headings: string[];
  text: string;
  /** Where it starts, from 1. Under a repeated table header, the line of its first row. */
  line: number;
  /** Where its last lines are from, if it starts with repeated ones. See `linesOf`. */
  rows?: number[];
};

type Lines = { lines: string[]; line: number };
type Cut = Omit<Piece, "headings">;
type Heading = { level: number; text: string; line: number };

/** On a line of its own, it ends a passage and keeps the headings. */
export const PAGE_BREAK = "\f";

export const LONGEST_HEADING = 200;
/** How many times `maxChars` a table's row or header may take before it is cut like any text. */
const WIDEST_ROW = 4;

/**
 * Splits Markdown or plain text into passages. They exceed `maxChars` only by a table's row, or by what they repeat to stand alone.
 * It stops early once there are more than `most` passages.
 */
export function splitText(text: string, maxChars = 900, most = Number.POSITIVE_INFINITY): Piece[] {
  const lines = text.split(/\r\n?|\n/).map((line) => (line === PAGE_BREAK ? line : line.trimEnd()));
  const pieces: Piece[] = [];
  const path: Heading[] = [];
  let from = 0;

  const endSection = (to: number, nextLevel: number) => {
    const headings = path.map((heading) => heading.text);
    const cuts = cutPages({ lines: lines.slice(from, to), line: from + 1 }, maxChars);
    const own = path.at(-1);
    // With no body and no subsection, no other passage would carry this heading.
    if (own && !cuts.length && nextLevel <= own.level) cuts.push(...cutProse(own.text, own.line, maxChars));
    for (const cut of cuts) pieces.push({ headings, ...cut });
  };

  let fence: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    if (!lines[at]) continue;
    // Bounded: 200 characters of the line.
    const [, marks, rest] = /^\s{0,8}(`{3,}(?!.*`)|~{3,})(.*)/.exec((lines[at] ?? "").slice(0, LONGEST_HEADING)) ?? [];
    if (marks && !fence) fence = marks;
    else if (fence && marks?.startsWith(fence) && !rest?.trim()) fence = undefined;
    const heading = fence || marks ? undefined : headingAt(lines, at, at === from);
    if (!heading) continue;
    endSection(at, heading.level);
    if (pieces.length > most) return pieces;
    while ((path.at(-1)?.level ?? 0) >= heading.level) path.pop();
    path.push({ level: heading.level, text: heading.text, line: at + 1 });
    from = at + heading.height;
    at = from - 1;
  }
  endSection(lines.length, 0);
  return pieces;
}

/** The line that each line of a piece is from. Those that it repeats count as its first. */
export function linesOf({ text, line, rows }: Cut): number[] {
  return text.split("\n").map((_, at, { length }) => (rows ? (rows[at - length + rows.length] ?? line) : line + at));
}

function headingAt(lines: string[], at: number, opensSection: boolean) {
  const line = lines[at];
  if (!line || line.length > LONGEST_HEADING) return undefined;
  const [, marks, text] = /^ {0,3}(#{1,6})\s+(\S.*)$/.exec(line) ?? [];
  if (marks && text) return { level: marks.length, text: text.replace(/\s#+$/, "").trimEnd(), height: 1 };
  const underline = /^(={3,}|-{3,})$/.exec(lines[at + 1]?.trim() ?? "")?.[1];
  if (!underline || !line.trim() || !(opensSection || !lines[at - 1]?.trim()) || /^\s*(?:[-*+>|=]|\d+\.\s)/.test(line))
    return undefined;
  return { level: underline.startsWith("=") ? 1 : 2, text: line.trim(), height: 2 };
}

function cutPages({ lines, line }: Lines, maxChars: number): Cut[] {
  const cuts: Cut[] = [];
  for (let from = 0; from < lines.length; ) {
    const found = lines.indexOf(PAGE_BREAK, from);
    const to = found < 0 ? lines.length : found;
    for (const cut of cutSection({ lines: lines.slice(from, to), line: line + from }, maxChars)) cuts.push(cut);
    from = to + 1;
  }
  return cuts;
}

function cutSection({ lines, line }: Lines, maxChars: number): Cut[] {
  const whole = lines.join("\n");
  if (whole.length <= maxChars) return cutProse(whole, line, maxChars);
  const cuts: Cut[][] = [];
  const lineAt = lineCounter(whole, line);
  const prose = (from: number, to?: number) =>
    carriedOn(cutProse(whole.slice(from, to), lineAt(from), maxChars), lines, line);
  const widest = WIDEST_ROW * maxChars;
  const cutRow = (row: string, room: number) =>
    row.length <= widest ? [row] : cutProse(row, 0, room).map(({ text }) => text);
  let from = 0;
  for (const table of tablesIn(whole)) {
    if (Math.max(table.rows[0]?.markdown.length ?? 0, table.rule?.length ?? 0) > widest) continue;
    cuts.push(prose(from, table.captionStart));
    cuts.push(
      cutTable(table, maxChars, cutRow).map(({ text, start, rows }) => ({
        text,
        line: lineAt(start),
        rows: rows.map(lineAt),
      })),
    );
    from = table.span.end;
  }
  return [...cuts, prose(from)].flat();
}

/** A list or a block of code that goes on from one passage to the next takes along its lead-in, its parent items or its fence. */
function carriedOn(cuts: Cut[], lines: string[], firstLine: number): Cut[] {
  let before = "";
  return cuts.map(({ text, line }) => {
    const indent = /^[ \t]*/.exec(lines[line - firstLine] ?? "")?.[0] ?? "";
    const frame = before && frameAfter(before, indent + text);
    before = frame ? `${frame}\n${indent}${text}` : text;
    return { text: before, line, ...(frame && { rows: text.split("\n").map((_, at) => line + at) }) };
  });
}

/** Gives the line of each offset. They must come in order. */
function lineCounter(text: string, firstLine: number): (offset: number) => number {
  let [at, line] = [0, firstLine];
  return (offset) => {
    for (; at < offset; at++) if (text[at] === "\n") line++;
    return line;
  };
}

function cutProse(text: string, firstLine: number, maxChars: number): Cut[] {
  const cuts: Cut[] = [];
  let line = firstLine;
  for (let at = 0; at < text.length; ) {
    if (/\s/.test(text.charAt(at))) {
      if (text[at++] === "\n") line++;
      continue;
    }
    const length = text.length - at <= maxChars ? maxChars : bestBreak(text.slice(at, at + maxChars + 1));
    const taken = text.slice(at, at + length);
    cuts.push({ text: taken.trimEnd(), line });
    at += length;
    if (at < text.length) line += taken.split("\n").length - 1;
  }
  return cuts;
}

/** Where to end a passage, given its next `maxChars + 1` characters. Looking no further keeps splitting linear. */
function bestBreak(window: string): number {
  // An early break would make a passage of a lead-in such as "The steps are:".
  const farEnough = (at?: number) => (at !== undefined && at > window.length / 10 ? at : undefined);
  const paragraph = farEnough(window.lastIndexOf("\n\n"));
  if (paragraph) return paragraph;
  const sentenceEnds = sentenceSpans(window)
    .slice(0, -1)
    .map(({ end }) => end);
  const splitsCharacter = window.length > 2 && /[\udc00-\udfff]$/.test(window);
  return (
    farEnough(sentenceEnds.findLast((end) => window[end] === "\n")) ??
    farEnough(sentenceEnds.at(-1)) ??
    farEnough(window.lastIndexOf("\n")) ??
    farEnough(window.lastIndexOf(" ")) ??
    window.length - (splitsCharacter ? 2 : 1)
  );
}
