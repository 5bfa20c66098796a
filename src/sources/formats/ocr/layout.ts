// Recognised words as Markdown: without noise, and with the cells of a row kept together.
import { blocks, prose } from "../content.ts";
import { table } from "../table.ts";
import type { Word } from "./engine.ts";

/** A line of a paragraph, or a row of cells. */
type Row = Word[];

const SURE = 80;
/** Below this a word is more often wrong than right. A figure must be surer, since no reader can tell that it is wrong. */
const LEGIBLE = { word: 30, figure: 60 };
const ILLEGIBLE = "[illegible]";
/** A logo or a street sign has fewer. */
const FEWEST_WORDS = 4;
/** The lines of a column of prose have at least this many words, and the cells of a table have fewer. */
const PROSE_WORDS = 5;
/** In heights of a line. */
const CELL_GAP = 1.5;

/** The words that are clearly read. Noise is seldom read with confidence, and then as one or two characters. */
export function sureWords(words: Word[]): Word[] {
  return words.filter(({ text, confidence }) => confidence >= SURE && /[\p{L}\d]{3}/u.test(text));
}

export function markdownOf(words: Word[]): string {
  if (sureWords(words).length < FEWEST_WORDS) return "";
  const rows = rowsOf(words.filter(({ text }) => !/^[|_[\]]+$/.test(text))).flatMap(withoutNoise);
  const groups: { kind: string; rows: string[][] }[] = [];
  for (const row of rows) {
    const cells = cellsOf(row);
    const kind = cells.length > 1 ? `${cells.length} cells` : (row[0]?.paragraph ?? "");
    if (groups.at(-1)?.kind !== kind) groups.push({ kind, rows: [] });
    groups.at(-1)?.rows.push(cells);
  }
  return blocks(groups.map(({ rows }) => blockOf(rows)));
}

function blockOf(rows: string[][]): string {
  const width = rows[0]?.length ?? 0;
  if (width === 1) return prose(rows.join("\n").replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "-"));
  return hasHeader(rows) ? table(rows) : blocks(rows.map((cells) => prose(cells.join(" "))));
}

/** Words or years above a column of figures. A form's first row is no header, and must not name the cells below it. */
function hasHeader([first = [], ...rest]: string[][]): boolean {
  const isName = (cell: string) => !/\d|:|\[/.test(cell.replace(/\b(?:(?:19|20)\d\d|Q\d)\b/g, ""));
  const isOfFigures = (_: string, column: number) => rest.every((cells) => /[\d[]/.test(cells[column] ?? ""));
  return first.length > 2 && rest.length > 0 && first.every(isName) && first.some(isOfFigures);
}

/** A row with no sure word is a speck, or, if it is longer, text of which nothing can be trusted. */
function withoutNoise(row: Row): Row[] {
  if (row.some(({ text, confidence }) => confidence >= SURE && /[\p{L}\d]/u.test(text))) return [row];
  return row.some(({ text }) => text.length > 4) ? [row.map((word) => ({ ...word, confidence: 0 }))] : [];
}

/** Tesseract may read a table column by column. Its cells are joined to whatever stands level with them. */
function rowsOf(words: Word[]): Row[] {
  const rows: Row[] = [];
  for (const block of groupedBy(words, "block")) {
    const lines = groupedBy(block, "line");
    const isProse = block.length >= PROSE_WORDS * lines.length;
    const earlier = isProse ? [] : [...rows];
    let next = rows.length;
    for (const line of lines) {
      const level = earlier.findLast((row) => isLevel(row, line));
      if (level) level.push(...line);
      next = level ? rows.indexOf(level) + 1 : next;
      if (!level) rows.splice(next++, 0, line);
    }
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

function isLevel(a: Row, b: Row): boolean {
  const [one, other] = [spanOf(a), spanOf(b)];
  const shared = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return shared > Math.max(one.height, other.height) / 2;
}

function spanOf(row: Row) {
  const [top, bottom] = [Math.min(...row.map(({ top }) => top)), Math.max(...row.map(({ bottom }) => bottom))];
  return { top, bottom, height: bottom - top };
}

function cellsOf(row: Row): string[] {
  const gap = CELL_GAP * spanOf(row).height;
  const parts = row.map((word, at) => {
    const before = row[at - 1];
    if (!before || word.left - before.right > gap) return `\t${shown(word)}`;
    return shown(word) === ILLEGIBLE && shown(before) === ILLEGIBLE ? "" : ` ${shown(word)}`;
  });
  return parts.join("").split("\t").slice(1);
}

function shown({ text, confidence }: Word): string {
  return confidence < (/\d/.test(text) ? LEGIBLE.figure : LEGIBLE.word) ? ILLEGIBLE : text;
}

function groupedBy(words: Word[], part: "block" | "line"): Word[][] {
  const groups: Word[][] = [];
  for (const word of words) {
    if (groups.at(-1)?.[0]?.[part] !== word[part]) groups.push([]);
    groups.at(-1)?.push(word);
  }
  return groups;
}
