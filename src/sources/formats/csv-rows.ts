// Splits a CSV text into rows. The usual parsers let one stray quotation mark swallow the rows after it.
import { LIMITS } from "../../base/limits.ts";
import { checkParagraph } from "./content.ts";
import type { Row } from "./table.ts";

/** `end` is where the next row starts. `isUnclosed`: a cell opens with the only quotation mark that is left. */
type Split = { cells: string[]; end: number; lines: number; isUnclosed?: boolean };

/** Reading a line loosely can take quadratic time. */
const LONGEST_MENDED = 4000;

/** `chunks` are the text, cut anywhere. */
export function* csvRows(chunks: Iterable<string>, separator: string): Generator<Row & Pick<Split, "isUnclosed">> {
  const rest = chunks[Symbol.iterator]();
  let [text, at, number, width, isLast] = ["", 0, 1, 0, false];
  while (at < text.length || !isLast) {
    const strict = split(text, at, separator, closingMark);
    const mayGoOn = strict.end + LONGEST_MENDED > text.length || strict.isUnclosed;
    if (mayGoOn && !isLast && text.length - at <= LIMITS.paragraphChars + LONGEST_MENDED) {
      // Doubling what is held keeps a very long row linear.
      const least = 2 * (text.length - at);
      for ([text, at] = [text.slice(at), 0]; !isLast && text.length <= least; ) {
        const { value = "", done = false } = rest.next();
        [text, isLast] = [text + value, done];
      }
      continue;
    }
    checkParagraph(strict.end - at);
    const { cells, isUnclosed, end, lines } = mended(strict, text, at, separator, width);
    yield { number, cells, ...(isUnclosed && cells.length !== width && { isUnclosed }) };
    if (cells.length > 1) width = cells.length;
    [at, number] = [end, number + lines];
  }
}

/** Where quotation marks can be read in two ways, the one that gives the width of the row above is right. */
function mended(strict: Split, text: string, start: number, separator: string, width: number): Split {
  if (strict.cells.length === width) return strict;
  const line = text.slice(start, endOfCell(text, start, "\n"));
  if (!line.includes('"')) return strict;
  const next = nextLine(text, start + line.length);
  // A cell may well hold a line break, unless what follows it is a whole row.
  if (strict.lines > 1 && text.slice(next, endOfCell(text, next, "\n")).split(separator).length !== width)
    return strict;
  // Alone, a line cannot run on. Some programs do not double the marks inside a cell: "27" wide, black".
  const loose = (line.length > LONGEST_MENDED ? [] : [closingMark, lastMark])
    .map((close) => split(line, 0, separator, close))
    .find(({ cells }) => cells.length === width);
  return loose ? { ...loose, end: next } : strict;
}

function split(text: string, start: number, separator: string, close: typeof closingMark): Split {
  const row: Split = { cells: [], end: start, lines: 1 };
  for (let at = start; ; at++) {
    const opening = text[at] === " " && text[at + 1] === '"' ? at + 1 : at;
    const closing = text[opening] === '"' ? close(text, opening, separator) : opening;
    const end = endOfCell(text, Math.max(at, closing), separator);
    if (closing > opening && !text.slice(closing + 1, end).trim()) {
      const cell = text.slice(opening + 1, closing);
      row.cells.push(cell.replaceAll('""', '"'));
      row.lines += cell.match(/\r\n?|\n/g)?.length ?? 0;
      at = end;
    } else {
      if (closing < 0) row.isUnclosed = true;
      row.cells.push(text.slice(at, endOfCell(text, at, separator)));
      at += row.cells.at(-1)?.length ?? 0;
    }
    if (text[at] !== separator) return { ...row, end: nextLine(text, at) };
  }
}

/** The next mark that is not doubled, or -1. */
function closingMark(text: string, opening: number, _separator: string): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** The next mark that ends a cell, or -1. */
function lastMark(line: string, opening: number, separator: string): number {
  const at = line.indexOf(`"${separator}`, opening + 1);
  return at < 0 && line.endsWith('"') ? line.length - 1 : at;
}

function endOfCell(text: string, from: number, separator: string): number {
  let at = from;
  while (at < text.length && text[at] !== separator && text[at] !== "\n" && text[at] !== "\r") at++;
  return at;
}

function nextLine(text: string, end: number): number {
  return end + (text.startsWith("\r\n", end) ? 2 : 1);
}
