// Finds the tables of a Markdown text, whether written with bars or in HTML.
import { isFence, plainText } from "../markup.ts";
import { type Span, sentences } from "../sentences.ts";
import type { Cells } from "./header.ts";
import { readHtmlTable } from "./html.ts";
import { isPeriod, isUnit, namesScale } from "./values.ts";

/** `markdown` is the row as it was written, or for a row of HTML, as it would be. */
export type Row = Cells & { span: Span; markdown: string };

export type Table = {
  span: Span;
  rows: Row[];
  /** The line under the header, as it was written. */
  rule?: string;
  /** The lines that introduce it, as written. */
  caption: string[];
  /** Where they start, if they are whole paragraphs. Otherwise, where the table starts. */
  captionStart: number;
};

const RULE = /^[\s:|]*-[\s:|-]*$/;
const LONGEST_CAPTION = 150;
const LONGEST_LEAD_IN = 500;
/** How far above a table its caption is looked for, in characters. */
const REACH = 2000;

export function tablesIn(text: string): Table[] {
  if (!text.includes("|") && !/<table/i.test(text)) return [];
  const lines = [...text.matchAll(/[^\n]*\n?/g)].map(({ 0: whole, index }) => {
    const line = whole.replace(/^[\s>]*/, "");
    const start = index + whole.length - line.length;
    return { line: line.trimEnd(), span: { start, end: start + line.trimEnd().length } };
  });
  const tables: Table[] = [];
  const add = (table: Omit<Table, "caption" | "captionStart">, own = "") => {
    const from = Math.max(tables.at(-1)?.span.end ?? 0, table.span.start - REACH);
    const above = text.slice(from, table.span.start);
    const { lines, start } = own ? { lines: [own], start: above.length } : captionIn(above);
    tables.push({ ...table, caption: lines, captionStart: from + start });
  };
  let isCode = false;
  for (const [at, { line, span }] of lines.entries()) {
    if (span.start < (tables.at(-1)?.span.end ?? 0)) continue;
    if (isFence(line)) isCode = !isCode;
    if (isCode) continue;
    const rule = lines[at + 1];
    if (rule && opensTable(line, rule.line)) {
      const isRow = (next = "") => (line.startsWith("|") ? next.startsWith("|") : next.includes("|"));
      let end = at + 2;
      while (isRow(lines[end]?.line)) end++;
      const rows = lines.slice(at, end).filter((each, place) => place === 0 || !RULE.test(each.line));
      add({
        span: { start: span.start, end: lines[end - 1]?.span.end ?? span.end },
        rule: rule.line,
        rows: rows.map(({ line, span }) => ({ ...cellsIn(line), span, markdown: line })),
      });
    }
    const opening = /^(?:<(?:div|figure|center)[^<>]{0,200}>)?(?=<table[\s>]|<table$)/i.exec(line)?.[0];
    const found = opening === undefined ? undefined : htmlTableAt(text, span.start + opening.length);
    if (found) add(found.table, found.caption);
  }
  return tables;
}

function opensTable(header: string, rule: string): boolean {
  if (!header.includes("|") || !rule.includes("|") || !RULE.test(rule)) return false;
  return header.startsWith("|") || cellsIn(header).cells.length === cellsIn(rule).cells.length;
}

export function cellsIn(line: string): Cells {
  const written = line
    .replace(/^\||(?<!\\)\|$/g, "")
    .replace(/<br ?\/?>/gi, " ")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .split(/(?<!\\)\|/)
    .map((cell) => (cell.includes("\\|") ? cell.replaceAll("\\|", "|") : cell).trim());
  return {
    // The bar keeps a cell such as "- 5" from being read as a list item.
    cells: written.map((cell) => (/[*_`<&[]/.test(cell) ? plainText(`|${cell}`).slice(1).trim() : cell)),
    isBold: written.every((cell) => !cell || /^(?:\*\*|__|<b>|<strong>)/.test(cell)),
  };
}

export function asMarkdown(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

/** Undefined for a table that holds another, or is never closed. */
function htmlTableAt(text: string, start: number) {
  const tags = /<table\b|<\/table>/gi;
  tags.lastIndex = start + 1;
  if (!tags.exec(text)?.[0].startsWith("</")) return undefined;
  const { caption, rows } = readHtmlTable(text.slice(start, tags.lastIndex));
  if (rows.length < 2) return undefined;
  const placed = rows.map(({ cells, isBold, span }) => ({
    cells,
    isBold,
    span: { start: start + span.start, end: start + span.end },
    markdown: asMarkdown(cells.map((cell) => (cell && isBold ? `**${cell}**` : cell))),
  }));
  return { caption, table: { span: { start, end: tags.lastIndex }, rows: placed } };
}

/** What the end of a text says of the table that follows. A line of units or a period leaves room for a title above it. */
function captionIn(text: string): { lines: string[]; start: number } {
  const lines: string[] = [];
  let start = text.length;
  while (lines.length < 3) {
    const before = text.slice(0, start).trimEnd();
    const from = before.lastIndexOf("\n\n") + 1;
    const written = before.slice(from).replace(/^#{1,6} .*\n/gm, "");
    if (/^[ \t]{0,12}(?:[-*+•] |#{1,6} |\||```|~~~|<\/|\f)/m.test(written)) break;
    const paragraph = written.replace(/\s+/g, " ").trim();
    const plain = plainText(paragraph);
    const isTitle = !/[.!?。]["”)]?$/.test(plain) || /^tab(?:le|\.) ?\d/i.test(plain) || namesScale(plain);
    if (/\p{L}|\d/u.test(plain) && plain.length <= LONGEST_CAPTION && isTitle && !/[:：]$/.test(plain)) {
      lines.unshift(paragraph);
      start = before.length - written.trimStart().length;
      if (isUnit(plain) || isPeriod(plain)) continue;
    } else {
      const last = sentences(written).at(-1) ?? "";
      const leadsIn = /[:：]$|\btables?\b/i.test(plainText(last)) || namesScale(last);
      if (!leadsIn || last.length > LONGEST_LEAD_IN) break;
      lines.unshift(last);
      if (last === paragraph) start = before.length - written.trimStart().length;
    }
    break;
  }
  return { lines, start };
}
