// The helper process that reads PDFs: it receives a file and replies with its pages as Markdown.
import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { reasonOf } from "../../base/errors.ts";
import { answerParent } from "../../base/helper.ts";
import { checkSize } from "./content.ts";
import { type Annotation, commentsOf, isShown, markGlyphs, withEntries } from "./pdf/annotations.ts";
import { type Font, inkOf } from "./pdf/ink.ts";
import { markdownOf, type Page } from "./pdf/layout.ts";
import { isBare } from "./pdf/margins.ts";
import { piecesOf } from "./pdf/pieces.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
/** `imageOnly` lists the numbers of the pages that have a picture, and no text but in their margins. */
export type PdfText = { title?: string; pages: string[]; imageOnly: number[] };

// PDF.js loads no font without this method, which Node 20 lacks.
(ArrayBuffer.prototype as { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length: number,
) {
  return this.slice(0, length);
};

async function extractText(bytes: Uint8Array): Promise<PdfText> {
  const { title, pages } = await withPdf(bytes, { maxImageSize: 0 }, async (pdf) => {
    const pages: Page[] = [];
    let length = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await readPage(pdf, number);
      for (const { text } of page.pieces) length += text.length;
      checkSize(length, " when unpacked");
      pages.push(page);
    }
    const { Title } = (await pdf.getMetadata()).info as { Title?: string };
    return { title: Title?.trim(), pages };
  });
  const blank = pages.flatMap((page, index) => (isBare(page) ? [index + 1] : []));
  const imageOnly = blank.length ? await withPdf(bytes, {}, (pdf) => withPictures(pdf, blank)) : [];
  return { title, pages: markdownOf(pages), imageOnly };
}

/** With a `maxImageSize` of 0 no picture is decoded, which would cost far more than the text does. */
async function withPdf<Result>(
  bytes: Uint8Array,
  options: { maxImageSize?: number },
  read: (pdf: Pdf) => Promise<Result>,
) {
  const { getDocument } = await getResolvedPDFJS();
  // PDF.js takes over the buffer that it is given.
  const task = getDocument({ data: new Uint8Array(bytes), verbosity: 0, useSystemFonts: true, ...options });
  try {
    return await read(await task.promise);
  } finally {
    await task.destroy();
  }
}

async function readPage(pdf: Pdf, number: number): Promise<Page> {
  const pdfJs = await getResolvedPDFJS();
  const page = await pdf.getPage(number);
  const operators = await page.getOperatorList({ annotationMode: pdfJs.AnnotationMode.DISABLE });
  const fonts = new Map<string, Font>();
  for (const [index, operator] of operators.fnArray.entries()) {
    const name = operator === pdfJs.OPS.setFont && operators.argsArray[index][0];
    if (name && !fonts.has(name)) fonts.set(name, await new Promise((loaded) => page.commonObjs.get(name, loaded)));
  }
  const ink = inkOf(operators, fonts, page.view, pdfJs);
  const annotations = ((await page.getAnnotations()) as Annotation[]).filter(isShown);
  page.cleanup();
  markGlyphs(ink, annotations);
  const turned = ink.turned.map((glyphs) => piecesOf(glyphs, { level: [], upright: [] }));
  return {
    pieces: withEntries(piecesOf(ink.glyphs, ink.rules), ink, annotations),
    turned: turned.map((pieces) => pieces.map(({ text }) => text).join("\n")),
    comments: commentsOf(ink, annotations),
    rules: ink.rules,
    box: ink.page,
  };
}

async function withPictures(pdf: Pdf, numbers: number[]): Promise<number[]> {
  const { OPS } = await getResolvedPDFJS();
  const pictures: number[] = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const found: number[] = [];
  for (const number of numbers) {
    const page = await pdf.getPage(number);
    const { fnArray } = await page.getOperatorList();
    if (fnArray.some((operator) => pictures.includes(operator))) found.push(number);
    page.cleanup();
  }
  return found;
}

answerParent((bytes: Uint8Array) =>
  extractText(bytes).catch((error) => {
    if (error?.name === "PasswordException") throw new Error("it is locked with a password");
    throw error?.name?.endsWith("Exception") ? new Error(`it is damaged or not a PDF (${reasonOf(error)})`) : error;
  }),
);
