import { LIMITS } from "../../base/limits.ts";
import type { Passage } from "../../text/passage.ts";
import { LONGEST_HEADING, PAGE_BREAK } from "../../text/split.ts";

/** A file of any format, as Markdown. */
export type Content = {
  markdown: string;
  title?: string;
  /** Its headings name sheets or slides, so none of them is its title. */
  untitled?: boolean;
  /** YYYY-MM-DD. */
  date?: string;
  /** Which part of it could not be read, and why. */
  unread?: string;
  /** Why it is no document, as with generated code. It is then listed with what was left out, and is no gap. */
  leftOut?: "generated" | "slack";
  /** The pages, from 1, that hold a picture and no text. They are left to OCR. */
  scans?: number[];
  /** The kinds of credential that the reader withheld, since only it could tell them by their keys. */
  withheld?: string[];
  /** The suffix, such as `#page=3`, that makes the file's path a reference to this line of `markdown` (from 1). */
  anchorAt?: (line: number) => string;
  /** What holds for a whole passage that starts at this line: its slide or sheet is hidden, or it was read from a picture. */
  traitsAt?: (line: number) => Pick<Passage, "status" | "ocr" | "author" | "date" | "kind"> | undefined;
};

/** A line of Markdown, with the anchor of the place that it came from. */
export type Line = { text: string; anchor: string };

export function contentOf(lines: Line[]): Content {
  return { markdown: lines.map(({ text }) => text).join("\n"), anchorAt: (line) => lines[line - 1]?.anchor ?? "" };
}

/** Joins pages so that no passage spans two. Each is cited as `#unit=3`. */
export function paged(pages: string[], unit: string): Content {
  return contentOf(
    pages.flatMap((page, index) => {
      const anchor = `#${unit}=${index + 1}`;
      return [...checkLines(page).split("\n"), PAGE_BREAK].map((text) => ({ text, anchor }));
    }),
  );
}

export function oneLine(text: string): string {
  checkParagraph(text.length);
  return text.replace(/\s+/g, " ").trim();
}

export function heading(level: number, text: string): string {
  const line = text.trim() && `${"#".repeat(Math.min(level, 6))} ${oneLine(text)}`;
  return line.length > LONGEST_HEADING ? prose(text) : line;
}

/** Keeps a line such as "# of days" from being taken for a heading or a code fence. */
export function prose(text: string): string {
  checkParagraph(text.length);
  return text
    .trim()
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t]*(?=#{1,6}\s|```|~~~)/gm, "\\");
}

export function blocks(parts: string[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function checkSize(bytes: number, when = ""): void {
  if (bytes > LIMITS.documentBytes)
    throw new Error(`it is over the limit of ${LIMITS.documentBytes / 2 ** 20} MB${when}`);
}

/** Returns the text. A parser of YAML or of a markup language needs a hundred times its size in memory. */
export function checkMarkup(text: string): string {
  if (text.length > LIMITS.markupChars) throw overLimit(LIMITS.markupChars, "characters for this kind of file");
  return text;
}

export function checkParagraph(length: number): void {
  if (length > LIMITS.paragraphChars) throw overLimit(LIMITS.paragraphChars, "characters in one paragraph");
}

export function checkParts(count: number, kind: "elements" | "lines"): void {
  if (count > LIMITS.documentParts) throw overLimit(LIMITS.documentParts, kind);
}

export function checkPassages(count: number): void {
  if (count > LIMITS.documentPassages) throw overLimit(LIMITS.documentPassages, "passages");
}

/** Returns the text. Throws if it has too many lines, or one that is too long. */
export function checkLines(text: string): string {
  let [count, start] = [0, 0];
  for (const { index } of text.matchAll(/\r\n?|\n|$/g)) {
    checkParagraph(index - start);
    checkParts(count++, "lines");
    start = index + 1;
  }
  return text;
}

function overLimit(limit: number, what: string): Error {
  return new Error(`it is over the limit of ${limit.toLocaleString("en")} ${what}`);
}
