// Markdown and plain text. What a renderer would hide, raise or strike is rewritten, and code is left alone.
import { isFence } from "../../text/markup.ts";
import { asides } from "./asides.ts";
import { type Content, checkLines } from "./content.ts";
import { frontMatterOf } from "./front-matter.ts";
import { markdownOf } from "./html/markdown.ts";
import { shown } from "./html/shown.ts";
import { shifted, struck } from "./marks.ts";
import { parseHtml } from "./tree.ts";

/** Stands where text was taken out. No text file holds it. */
const GAP = "\0";
const SIGN_OF_MARKDOWN = /^(?:#{2,6} \p{L}|```|\|? ?:?-{3,80}:? ?\|)|\]\(https?:|\*\*\p{L}/mu;
const OPENING =
  /^[ \t>]{0,12}(?<fence>`{3,20}|~{3,20})(?![^\n`]{0,200}`)|`{1,3}|<!--|(?<![^\s])%%|<(?<tag>sup|sub|s|del|strike|span|input)(?:\s[^<>]{0,500})?>|\[\^(?<note>[^\s[\]]{1,50})\]/gim;
const DIRECTIVE = /^\s*\/?(?:prettier-ignore|markdownlint|cspell|vale |toc\b|truncate\s*$|more\s*$)/i;
const LINK = /\[([^[\]]*)\]\(([^()[\]]*)\)/g;
const LONGEST_INLINE = 1000;

/** `line` counts from 1. */
type Line = { text: string; line: number };
type Rewritten = { text: string; end: number; asides?: string[] };

/** Plain text. A hash starts a heading only in a file that is plainly Markdown, or before what reads as a title. */
export function readText(source: string): Content {
  const text = checkLines(source).replace(/\r\n?/g, "\n");
  if (SIGN_OF_MARKDOWN.test(text) || frontMatterOf(text)) return readMarkdown(text);
  const lines = text.split("\n");
  const isHashed = (line = "") => /^ {0,3}#{1,6}\s/.test(line);
  const isTitle = (line: string, at: number) =>
    !/^[ #]{0,12}(?:\p{Ll}|O[Ff] )|[:=] {0,8}\p{Sc}?\d/u.test(line) &&
    !isHashed(lines[at - 1]) &&
    !isHashed(lines[at + 1]);
  const markdown = lines.map((line, at) => (isHashed(line) && !isTitle(line, at) ? `\\${line.trimStart()}` : line));
  return { markdown: markdown.join("\n"), anchorAt: (line) => `:${line}` };
}

export function readMarkdown(source: string): Content {
  const text = checkLines(source).replace(/\r\n?/g, "\n");
  const { rewritten, following } = rewrite(text, frontMatterOf(text)?.block.length ?? 0);
  const lines: Line[] = [];
  let waiting: Line[] = [];
  const endParagraph = () => {
    for (const { text, line } of waiting)
      lines.push(...(lines.at(-1)?.text ? ["", text, ""] : [text, ""]).map((each) => ({ text: each, line })));
    waiting = [];
  };
  let inCode = false;
  for (const [at, written] of rewritten.split("\n").entries()) {
    const own = written.replaceAll(` ${GAP} `, " ").replaceAll(GAP, "");
    const [line, isTaken] = [at + 1, own !== written && /^[\s>]*$/.test(own)];
    const isBreak = !isTaken && (!own.trim() || isFence(own) || /^#{1,6} /.test(own));
    const hadAsides = waiting.length > 0;
    if (isBreak) endParagraph();
    if (isFence(own)) inCode = !inCode;
    if (!isTaken && (own.trim() || !hadAsides))
      lines.push({ text: inCode ? own : own.replace(/^(?=# of )/, "\\"), line });
    for (const aside of following.get(line) ?? []) waiting.push({ text: aside, line });
  }
  endParagraph();
  const numbers = lines.map(({ line }) => line);
  return { markdown: lines.map((line) => line.text).join("\n"), anchorAt: (line) => `:${numbers[line - 1] ?? line}` };
}

/** The text with its lines where they were, and by line the asides that go after that line's paragraph. */
function rewrite(text: string, from: number): { rewritten: string; following: Map<number, string[]> } {
  const find = finderIn(text);
  const notes = new Footnotes(text);
  const following = new Map<number, string[]>();
  const parts: string[] = [];
  let [done, counted, line] = [0, 0, 1];
  OPENING.lastIndex = from;
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    const change = found.groups?.note ? notes.at(found) : rewriteAt(found, find);
    if (!change) continue;
    for (; counted < found.index; counted++) if (text[counted] === "\n") line++;
    const lost = text.slice(found.index, change.end).split("\n").length - change.text.split("\n").length;
    parts.push(text.slice(done, found.index), change.text, `\n${GAP}`.repeat(lost));
    if (!following.has(line) && change.asides) following.set(line, []);
    for (const aside of change.asides ?? []) following.get(line)?.push(aside);
    OPENING.lastIndex = done = change.end;
  }
  return { rewritten: parts.join("") + text.slice(done), following };
}

function rewriteAt(found: RegExpExecArray, find: Finder): Rewritten | undefined {
  const { 0: opener, index, input, groups: { fence, tag = "" } = {} } = found;
  const start = index + opener.length;
  const kept = (end: number) => ({ text: input.slice(index, end), end });
  if (fence) return kept(endOfCode(input, fence, start));
  const name = tag.toLowerCase();
  const closer = name === "input" ? "" : name ? `</${tag}>` : opener === "<!--" ? "-->" : opener;
  const close = find(closer, start);
  if (close === Number.POSITIVE_INFINITY) return undefined;
  const [inner, end] = [input.slice(start, close), close + closer.length];
  const isOneLine = close <= find("\n", start);
  if (opener.startsWith("`")) return close < find("\n\n", start) ? kept(end) : undefined;
  if (!name) {
    // "50 %% 7" is arithmetic, and a comment of several lines starts a line or ends one.
    if (opener === "%%" && !isOneLine && index > 0 && input[index - 1] !== "\n" && input[start] !== "\n")
      return undefined;
    return { text: GAP, end, asides: DIRECTIVE.test(inner.slice(0, 100)) ? [] : asides("Comment", inner) };
  }
  if (/^(?:s|del|strike)$/.test(name) && !isOneLine)
    return {
      text: inner.replace(
        /^([ \t]{0,12}(?:[-*+#>]{1,6} |\d{1,3}\. )?)(.*)/gm,
        (_, lead, words) => lead + struck(words),
      ),
      end,
    };
  if (!isOneLine || inner.length > LONGEST_INLINE || (name === "span" && !/style|hidden/i.test(opener)))
    return undefined;
  const inline = readInline(input.slice(index, end).replace(LINK, name === "sup" ? "$1" : "$&"));
  return (
    inline && {
      ...inline,
      text: (name === "input" && input[end] === " " ? inline.text.trim() : inline.text) || GAP,
      end,
    }
  );
}

/** An element within a line. Undefined if it holds blocks. */
function readInline(html: string): Omit<Rewritten, "end"> | undefined {
  // The full stops keep the spaces at both ends.
  const [own = "", ...others] = markdownOf(shown(parseHtml(`.${html}.`), false), true).split("\n\n");
  const text = /^\.(.*)\.$/.exec(own)?.[1];
  return text === undefined ? undefined : { text, asides: others };
}

/** Where the line that closes a fence ends, or the text. */
function endOfCode(text: string, fence: string, from: number): number {
  const closing = /^[ \t>]{0,12}([`~]{3,20})[ \t]{0,20}$/gm;
  closing.lastIndex = from;
  for (let found = closing.exec(text); found; found = closing.exec(text))
    if (found[1]?.startsWith(fence)) return closing.lastIndex;
  return text.length;
}

type Finder = (wanted: string, from: number) => number;

/** `indexOf`, or infinity. It remembers what it found, so that many openings without an end take no more time than one. */
function finderIn(text: string): Finder {
  const last = new Map<string, { from: number; at: number }>();
  return (wanted, from) => {
    const known = last.get(wanted);
    if (known && known.from <= from && from <= known.at) return known.at;
    const found = text.indexOf(wanted, from);
    const at = found < 0 ? Number.POSITIVE_INFINITY : found;
    last.set(wanted, { from, at });
    return at;
  };
}

/** A footnote follows the first paragraph that refers to it, and is numbered as a renderer numbers it. */
class Footnotes {
  readonly #notes = new Map<string, { text: string; start: number; end: number; number?: number }>();
  #count = 0;

  constructor(text: string) {
    for (const { 0: all, 1: name = "", 2: words = "", index } of text.matchAll(
      /^\[\^([^\s[\]]{1,50})\]:(.*(?:\n{1,2} {2}.*){0,100})/gm,
    ))
      if (!this.#notes.has(name)) this.#notes.set(name, { text: words, start: index, end: index + all.length });
  }

  at({ 0: mark, index, groups }: RegExpExecArray): Rewritten | undefined {
    const note = this.#notes.get(groups?.note ?? "");
    if (!note) return undefined;
    const written = note.number ? [] : asides("Note", note.text.replace(LINK, "$1 ($2)"));
    note.number ??= ++this.#count;
    return index === note.start
      ? { text: GAP, end: note.end, asides: written }
      : { text: shifted(String(note.number), "raised"), end: index + mark.length, asides: written };
  }
}
