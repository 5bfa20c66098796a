import { encode } from "bmp-ts";
import sharp from "sharp";
import { afterAll, expect, test, vi } from "vitest";
import { LIMITS } from "../../../base/limits.ts";
import { plain, printed, scannedPdf } from "../../../testing/scans.ts";
import { readDocument } from "../../docs/read.ts";
import { markdownOf } from "./layout.ts";
import { Recogniser } from "./recogniser.ts";
import { withScans } from "./scans.ts";

const recogniser = new Recogniser();
afterAll(() => recogniser.stop());
const read = async (name, bytes) => readDocument(name, await bytes, (scan) => recogniser.read(scan));

const RENT = "The monthly rent for the warehouse is $1,250.";
const NOTICE = "Either party may give ninety days of notice.";
const [rent, notice] = [await printed(RENT), await printed(NOTICE)];

test.each([
  ["a.png", () => rent.clone().png().toBuffer()],
  ["a.WEBP", () => rent.clone().webp().toBuffer()],
  ["sideways.png", () => rent.clone().rotate(90).png().toBuffer()],
  ["upside-down.png", () => rent.clone().rotate(180).png().toBuffer()],
  ["askew.png", () => rent.clone().rotate(3, { background: "white" }).png().toBuffer()],
  ["dark.png", () => rent.clone().negate().png().toBuffer()],
  ["dim.jpg", () => rent.clone().linear(0.35, 10).jpeg().toBuffer()],
  ["transparent.png", () => rent.clone().unflatten().png().toBuffer()],
  ["phone.jpg", () => rent.clone().rotate(270).withMetadata({ orientation: 6 }).jpeg().toBuffer()],
  ["fax.tif", () => rent.clone().toColourspace("b-w").tiff({ compression: "ccittfax4", bitdepth: 1 }).toBuffer()],
  ["turned.pdf", () => scannedPdf([rent.clone().rotate(270)], 90)],
  [
    "a.bmp",
    async () => {
      const { data, info } = await rent.clone().ensureAlpha().raw().toBuffer({ resolveWithObject: true });
      // The encoder takes its channels in reverse.
      return encode({ data: data.swap32(), width: info.width, height: info.height, bitPP: 24 }).data;
    },
  ],
])("the words of %s are read, and marked as OCR's", async (name, bytes) => {
  expect((await read(name, bytes())).passages).toMatchObject([{ text: RENT, ocr: true }]);
});

test("scanned pages take their places among typed ones, and a photo is neither text nor a gap", async () => {
  const { passages, meta } = await read("lease.pdf", scannedPdf([plain(), rent, "Pets are allowed.", notice]));
  expect(passages.map(({ anchor, text, ocr }) => [anchor, text, ocr])).toEqual([
    ["#page=2", RENT, true],
    ["#page=3", "Pets are allowed.", undefined],
    ["#page=4", NOTICE, true],
  ]);
  expect(meta).toBeUndefined();
});

test("every page of a TIFF is read", async () => {
  const pages = await Promise.all([rent, notice].map((page) => page.clone().png().toBuffer()));
  const fax = sharp(pages, { join: { animated: true } });
  expect((await read("fax.tiff", fax.tiff().toBuffer())).passages).toMatchObject([
    { anchor: "#page=1", text: RENT },
    { anchor: "#page=2", text: NOTICE },
  ]);
});

test("a logo gives no text, and a damaged picture says so", async () => {
  expect(await read("logo.png", (await printed("ACME Tools")).png().toBuffer())).toEqual({ passages: [] });
  expect((await read("a.png", Buffer.from("not a picture"))).meta.unread).toMatch(/damaged/);
});

test("pages past the limit are named, and not recognised", async () => {
  const scans = Array.from({ length: LIMITS.scanPages + 2 }, (_, n) => n + 1);
  const later = vi.fn(async () => undefined);
  const { unread } = await withScans({ markdown: "", scans }, { bytes: new Uint8Array(), isPdf: true }, later);
  expect(unread).toBe("OCR reads at most 500 pages of a file (pages 501, 502)");
  expect(later).toHaveBeenCalledTimes(LIMITS.scanPages);
});

const word = (text, x, y) => ({
  ...{ text, confidence: text.includes("?") ? 40 : 95, block: `${x}`, paragraph: `${x}`, line: `${x} ${y}` },
  ...{ left: 300 * x, right: 300 * x + 100, top: 50 * y, bottom: 50 * y + 30 },
});

test("the first row of a form does not become a header", () => {
  const words = [
    ["Name:", "Harrison", "Room"],
    ["Born:", "1978", "412"],
  ].flatMap((cells, y) => cells.map((text, x) => word(text, x, y)));
  expect(markdownOf(words.map((each) => ({ ...each, block: "", line: `${each.top}` })))).toBe(
    "Name: Harrison Room\n\nBorn: 1978 412",
  );
});

test("a table that was read column by column keeps its rows, and a doubtful figure is not given", () => {
  const columns = [
    ["Service", "Storage", "Delivery"],
    ["Weekly", "120", "45"],
    ["Monthly", "400", "7?0"],
  ];
  const words = columns.flatMap((cells, x) => cells.map((text, y) => word(text, x, y)));
  expect(markdownOf(words)).toMatch(/Storage ?\| ?120 ?\| ?400 ?\|\n\| ?Delivery ?\| ?45 ?\| ?\[illegible\]/);
});
