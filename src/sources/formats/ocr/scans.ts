// What the readers ask of OCR. Who reads a file decides when the recognising is done, since it takes seconds for each page.
import { LIMITS } from "../../../base/limits.ts";
import { count } from "../../../text/phrases.ts";
import { PAGE_BREAK } from "../../../text/split.ts";
import type { Content } from "../content.ts";

/** One page, from 1, of a PDF or a picture. */
export type Scan = { bytes: Uint8Array; isPdf: boolean; page: number };

/** `text` is Markdown, and empty for a photo or a logo. `pages` counts those of the whole file. */
export type Recognised = { text: string; pages: number; problem?: string };

/** Gives undefined for a page that is left for later. */
export type Recognise = (scan: Scan) => Promise<Recognised | undefined>;

const PAGES_NAMED = 10;
const PAST_THE_LIMIT = `OCR reads at most ${LIMITS.scanPages} pages of a file`;

/** A picture has one page, unless it is a TIFF. */
export async function readPicture(bytes: Uint8Array, recognise?: Recognise): Promise<Content> {
  const first = await recognise?.({ bytes, isPdf: false, page: 1 });
  if (!first) return { markdown: "" };
  if (first.pages === 1)
    return { markdown: first.text, unread: first.problem, traitsAt: () => ({ ocr: true }), untitled: true };
  const scans = Array.from({ length: first.pages }, (_, index) => index + 1);
  return withScans({ markdown: "", scans }, { bytes, isPdf: false }, recognise);
}

/** Puts the text of each of `content.scans` where its page belongs. */
export async function withScans(content: Content, file: Omit<Scan, "page">, recognise?: Recognise): Promise<Content> {
  const { scans = [] } = content;
  if (!scans.length) return content;
  const texts: [page: number, text: string][] = [];
  const unread = new Map<string, number[]>();
  const note = (page: number, why: string) => unread.set(why, [...(unread.get(why) ?? []), page]);
  for (const page of scans.slice(0, LIMITS.scanPages)) {
    const found = await recognise?.({ ...file, page });
    if (found?.text) texts.push([page, found.text]);
    if (found?.problem) note(page, found.problem);
  }
  if (scans.length > LIMITS.scanPages) unread.set(PAST_THE_LIMIT, scans.slice(LIMITS.scanPages));
  if (!recognise) unread.set("it is a picture, with no text layer", scans);
  const reasons = [...unread].map(([why, pages]) => `${why} (${named(pages)})`);
  if (!recognise && !content.markdown.trim()) throw new Error("it has no text layer");
  return { ...withPages(content, texts), unread: [content.unread ?? [], reasons].flat().join("; ") || undefined };
}

function withPages(content: Content, texts: [page: number, text: string][]): Content {
  let page = 0;
  const printed = content.markdown.split("\n").map((text, index) => {
    const anchor = content.anchorAt?.(index + 1) ?? "";
    // A table may run on from an earlier page, and the lines must keep their order.
    page = Math.max(page, Number(/^#page=(\d+)/.exec(anchor)?.[1] ?? 0));
    return { text, anchor, page, traits: content.traitsAt?.(index + 1) };
  });
  const scanned = texts.flatMap(([page, text]) =>
    ["", PAGE_BREAK, ...text.split("\n"), PAGE_BREAK].map((text) => ({
      text,
      anchor: `#page=${page}`,
      page,
      traits: { ocr: true as const },
    })),
  );
  const lines = [...printed, ...scanned].sort((a, b) => a.page - b.page);
  return {
    ...content,
    markdown: lines.map(({ text }) => text).join("\n"),
    anchorAt: (line) => lines[line - 1]?.anchor ?? "",
    traitsAt: (line) => lines[line - 1]?.traits,
  };
}

function named(pages: number[]): string {
  const more = pages.length > PAGES_NAMED ? ` and ${count(pages.length - PAGES_NAMED, "other")}` : "";
  return `${pages.length > 1 ? "pages" : "page"} ${pages.slice(0, PAGES_NAMED).join(", ")}${more}`;
}
