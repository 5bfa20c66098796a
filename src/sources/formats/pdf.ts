import { Helper } from "../../base/helper.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Content, heading, paged, prose } from "./content.ts";
import type { PdfLine, PdfText } from "./pdf-process.ts";

/** How much larger than the body a heading's type is, and how far apart paragraphs are, in type sizes. */
const HEADING_SIZE = 1.15;
const PARAGRAPH_GAP = 1.7;
const LONGEST_HEADING = 120;
const PAGES_NAMED = 10;

const reader = new Helper<Uint8Array, PdfText>("sources/formats/pdf-process");
let queue: Promise<unknown> = Promise.resolve();

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const { pages, imageOnly } = await extractText(bytes);
  if (!imageOnly.length && !pages.some((lines) => lines.length)) throw new Error("it has no text layer");
  const sizes = headingSizes(pages.flat());
  return {
    ...paged(
      pages.map((lines) => markdownOf(lines, sizes)),
      "page",
    ),
    scans: imageOnly,
  };
}

/** Each page as Markdown. Throws with the reason for a file that is locked, damaged, too slow or without text. */
export async function pdfPages(bytes: Uint8Array): Promise<{ title?: string; pages: string[]; unread?: string }> {
  const { title, pages, imageOnly } = await extractText(bytes);
  if (!pages.some((lines) => lines.length)) throw new Error("it has no text layer; a scan needs OCR first");
  const sizes = headingSizes(pages.flat());
  return {
    ...(title && { title }),
    pages: pages.map((lines) => markdownOf(lines, sizes)),
    ...(imageOnly.length > 0 && { unread: unreadPages(imageOnly) }),
  };
}

function unreadPages(numbers: number[]): string {
  const more = numbers.length > PAGES_NAMED ? ` and ${numbers.length - PAGES_NAMED} more` : "";
  const pages = `${numbers.length > 1 ? "pages" : "page"} ${numbers.slice(0, PAGES_NAMED).join(", ")}${more}`;
  return `there is a picture and no text on ${pages}; a scan needs OCR first`;
}

/** One PDF at a time, so that a slow one does not use up another's time limit. */
function extractText(bytes: Uint8Array): Promise<PdfText> {
  const seconds = LIMITS.pdfSeconds * Math.ceil(bytes.length / 2 ** 20 || 1);
  const done = queue.then(() => {
    const timer = setTimeout(
      () => reader.stop(`reading it takes over the limit of ${seconds} seconds`),
      seconds * 1000,
    );
    return reader.ask(bytes).finally(() => clearTimeout(timer));
  });
  queue = done.catch(() => {});
  return done;
}

/** The font sizes that are clearly larger than the body text's, largest first. */
function headingSizes(lines: PdfLine[]): number[] {
  const bySize = lines.toSorted((a, b) => b.size - a.size);
  let left = lines.reduce((sum, { text }) => sum + text.length, 0) / 4;
  const body = bySize.find(({ text }) => {
    left -= text.length;
    return left < 0;
  });
  return [...new Set(bySize.map(({ size }) => size))].filter((size) => size >= (body?.size ?? 0) * HEADING_SIZE);
}

function markdownOf(lines: PdfLine[], sizes: number[]): string {
  const paragraphs: { text: string; level: number }[] = [];
  lines.forEach(({ text, size, y }, index) => {
    const level = sizes.indexOf(size) + 1;
    const last = paragraphs.at(-1);
    const near = Math.abs((lines[index - 1]?.y ?? y) - y) <= size * PARAGRAPH_GAP;
    if (last?.level === level && near) last.text += `\n${text}`;
    else paragraphs.push({ text, level });
  });
  // An amount or a sentence in large type stays body text, because headings cannot be quoted.
  const isTitle = (text: string) =>
    text.length <= LONGEST_HEADING && /\p{L}{2}/u.test(text) && !/\.$|[$€£%]/.test(text);
  return paragraphs
    .map(({ text, level }) => (level && isTitle(text) ? heading(level, text) : prose(text)))
    .join("\n\n");
}
