// A page of a PDF or a picture, as grey pixels of a size that suits OCR.
import { PDFiumLibrary } from "@hyzyla/pdfium";
import { decode as decodeBmp } from "bmp-ts";
import sharp, { type Sharp } from "sharp";
import { LIMITS } from "../../../base/limits.ts";
import type { Scan } from "./scans.ts";

export type Pixels = { data: Uint8Array; width: number; height: number };

/** About a sheet of A4 at 300 dots to the inch. */
const MOST_PIXELS = 8_000_000;
/** Tesseract takes no longer side. */
const LONGEST_SIDE = 30_000;
/** The type in a screenshot is too small to read at its own size. */
const PICTURE_ZOOM = 2;
const PDF_ZOOM = 300 / 72;
const SAMPLE_STEP = 101;
const MID_GREY = 128;

let pdfium: Promise<PDFiumLibrary> | undefined;

/** Also tells how many pages the file has. */
export function pixelsOf({ bytes, isPdf, page }: Scan): Promise<Pixels & { pages: number }> {
  return isPdf ? pdfPage(bytes, page) : picturePage(bytes, page);
}

/** Light text on a dark ground is inverted, since Tesseract takes what is darker for ink. */
export function asPng({ data, width, height }: Pixels, degrees: number): Promise<Uint8Array> {
  const sample = data.filter((_, index) => index % SAMPLE_STEP === 0).sort();
  const ground = sample[sample.length >> 1] ?? 0;
  const isDark = (sample.at(-1) ?? 0) - ground > ground - (sample[0] ?? 0) && ground < MID_GREY;
  return sharp(data, { raw: { width, height, channels: 1 } })
    .rotate(degrees)
    .negate(isDark)
    .toColourspace("b-w")
    .withDensity(300)
    .png({ compressionLevel: 1 })
    .toBuffer();
}

/** The page is drawn whole, since scanners store one as strips, masks and layers, in codecs of their own. */
async function pdfPage(bytes: Uint8Array, number: number) {
  pdfium ??= PDFiumLibrary.init();
  const pdf = await (await pdfium).loadDocument(bytes);
  try {
    const page = pdf.getPage(number - 1);
    const { originalWidth, originalHeight } = page.getOriginalSize();
    const scale = zoomFor(originalWidth, originalHeight, PDF_ZOOM);
    const { data, width, height } = await page.render({ scale, colorSpace: "Gray", render: "bitmap" });
    return { data, width, height, pages: pdf.getPageCount() };
  } finally {
    pdf.destroy();
  }
}

async function picturePage(bytes: Uint8Array, page: number) {
  const isBmp = Buffer.from(bytes.subarray(0, 2)).toString() === "BM";
  // Many phones and scanners write files that draw a warning, and are whole.
  const options = { page: page - 1, limitInputPixels: false, failOn: "truncated" } as const;
  const picture = isBmp ? bitmap(Buffer.from(bytes)) : sharp(bytes, options);
  const { autoOrient: size, format, pages = 1 } = await picture.metadata();
  checkPixels(size.width, size.height);
  const { data, info } = await picture
    .autoOrient()
    .flatten({ background: "white" })
    .resize(Math.ceil(size.width * zoomFor(size.width, size.height, PICTURE_ZOOM)))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  // The frames of an animation are not pages.
  return { data, width: info.width, height: info.height, pages: format === "tiff" ? pages : 1 };
}

function bitmap(bytes: Buffer): Sharp {
  checkPixels(bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22)));
  const { data, width, height } = decodeBmp(bytes, { toRGBA: true });
  // Most bitmaps leave their fourth channel at zero, which would be transparent.
  const colours = data.filter((_, index) => index % 4 < 3);
  return sharp(colours, { raw: { width, height, channels: 3 } });
}

function checkPixels(width: number, height: number): void {
  if (width * height > LIMITS.picturePixels)
    throw new RangeError(`it is over the limit of ${LIMITS.picturePixels / 1e6} million pixels`);
}

function zoomFor(width: number, height: number, most: number): number {
  return Math.min(most, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
}
