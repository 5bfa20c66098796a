import { Helper } from "../../base/helper.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Content, paged } from "./content.ts";
import type { PdfText } from "./pdf-process.ts";

const PAGES_NAMED = 10;

const reader = new Helper<Uint8Array, PdfText>("sources/formats/pdf-process");
let queue: Promise<unknown> = Promise.resolve();

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const { pages, imageOnly } = await extractText(bytes);
  if (!imageOnly.length && !pages.some(Boolean)) throw new Error("it has no text layer");
  return { ...paged(pages, "page"), scans: imageOnly };
}

/** Each page as Markdown. Throws with the reason for a file that is locked, damaged, too slow or without text. */
export async function pdfPages(bytes: Uint8Array): Promise<{ title?: string; pages: string[]; unread?: string }> {
  const { title, pages, imageOnly } = await extractText(bytes);
  if (!pages.some(Boolean)) throw new Error("it has no text layer; a scan needs OCR first");
  return {
    ...(title && { title }),
    pages,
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
