// The helper process that reads PDFs: it receives a file and replies with its lines of text.
import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { reasonOf } from "../../base/errors.ts";
import { answerParent } from "../../base/helper.ts";
import { checkSize, oneLine } from "./content.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type TextItem = { str: string; transform: number[]; hasEOL: boolean };
export type PdfLine = { text: string; size: number; x: number; y: number };
/** `imageOnly` lists the numbers of the pages that have a picture and no text. */
export type PdfText = { title?: string; pages: PdfLine[][]; imageOnly: number[] };

async function extractText(bytes: Uint8Array): Promise<PdfText> {
  const { getDocument } = await getResolvedPDFJS();
  // PDF.js takes over the buffer that it is given.
  const task = getDocument({ data: new Uint8Array(bytes), verbosity: 0, useSystemFonts: true });
  try {
    const pdf = await task.promise;
    const pages: PdfLine[][] = [];
    let length = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const lines = linesOf((await page.getTextContent()).items.filter((item) => "str" in item));
      for (const { text } of lines) length += text.length;
      checkSize(length, " when unpacked");
      pages.push(lines);
      page.cleanup();
    }
    const { Title } = (await pdf.getMetadata()).info as { Title?: string };
    return { title: Title?.trim(), pages, imageOnly: await imageOnlyPages(pdf, pages) };
  } finally {
    await task.destroy();
  }
}

async function imageOnlyPages(pdf: Pdf, pages: PdfLine[][]): Promise<number[]> {
  const { OPS } = await getResolvedPDFJS();
  const pictures: number[] = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const imageOnly: number[] = [];
  for (const [index, lines] of pages.entries()) {
    if (lines.length > 0) continue;
    const page = await pdf.getPage(index + 1);
    const { fnArray } = await page.getOperatorList();
    if (fnArray.some((operator) => pictures.includes(operator))) imageOnly.push(index + 1);
    page.cleanup();
  }
  return imageOnly;
}

/** A line's size is that of its smallest type, so that a drop cap does not make it a heading. */
function linesOf(runs: TextItem[]): PdfLine[] {
  const lines: PdfLine[] = [];
  let line: PdfLine | undefined;
  for (const { str, transform, hasEOL } of runs) {
    const [, , skew = 0, scale = 0, x = 0, y = 0] = transform;
    if (str.trim()) {
      const size = Math.round(Math.hypot(skew, scale) * 2) / 2;
      const upright = Math.abs(skew) < Math.abs(scale);
      if (!line || (upright && Math.abs(y - line.y) > Math.max(size, line.size))) {
        line = { text: "", size, x, y };
        lines.push(line);
      }
      // Text that is drawn out of order comes with no space before it.
      if (upright && x < line.x) line.text += " ";
      line.size = Math.min(line.size, size);
      line.x = x;
    }
    if (line) line.text += str;
    if (hasEOL) line = undefined;
  }
  return lines.map((each) => ({ ...each, text: oneLine(each.text.replaceAll("\0", "")) }));
}

answerParent((bytes: Uint8Array) =>
  extractText(bytes).catch((error) => {
    if (error?.name === "PasswordException") throw new Error("it is locked with a password");
    throw error?.name?.endsWith("Exception") ? new Error(`it is damaged or not a PDF (${reasonOf(error)})`) : error;
  }),
);
