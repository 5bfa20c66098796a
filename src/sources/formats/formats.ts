import { decode } from "../../text/decode.ts";
import { type Content, checkLines } from "./content.ts";
import { type Recognise, readPicture, withScans } from "./ocr/scans.ts";

type Format = {
  /** In lower case, with the dot. */
  extensions: string[];
  /** Converts a file to Markdown. Throws the reason if it cannot, as in "it is locked with a password". */
  read(bytes: Uint8Array, recognise?: Recognise): Promise<Content>;
  /** The same in parts that each stand alone, for a format whose long files would take too much memory at once. */
  readInParts?(bytes: Uint8Array): Promise<Iterable<Content>>;
  /** Whether a file without text is simply empty. In other formats its words may be in pictures, which is reported. */
  mayBeEmpty?: boolean;
  /** Most pictures hold no text, so they are read last and have no history. */
  isPicture?: boolean;
};

/** Every format that is read. Readers are imported on first use, so their libraries do not slow the start. */
const FORMATS: Format[] = [
  {
    extensions: [".md", ".markdown", ".mdx", ".txt", ".text"],
    read: async (bytes) => ({ markdown: textOf(bytes), anchorAt: (line) => `:${line}` }),
    mayBeEmpty: true,
  },
  {
    extensions: [".csv", ".tsv"],
    read: async (bytes) => (await import("./csv.ts")).readCsv(checkLines(textOf(bytes))),
    readInParts: async (bytes) => (await import("./csv.ts")).readCsvInParts(checkLines(textOf(bytes))),
  },
  {
    extensions: [".html", ".htm", ".xhtml", ".xhtm"],
    read: async (bytes) => (await import("./html.ts")).htmlToMarkdown(textOf(bytes), { whole: true }),
  },
  {
    extensions: [".pdf"],
    read: async (bytes, recognise) =>
      withScans(await (await import("./pdf.ts")).readPdf(bytes), { bytes, isPdf: true }, recognise),
  },
  {
    extensions: [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"],
    read: readPicture,
    mayBeEmpty: true,
    isPicture: true,
  },
  { extensions: [".docx", ".docm"], read: async (bytes) => (await import("./docx.ts")).readDocx(bytes) },
  { extensions: [".pptx", ".pptm", ".ppsx"], read: async (bytes) => (await import("./pptx.ts")).readPptx(bytes) },
  { extensions: [".xlsx", ".xlsm"], read: async (bytes) => (await import("./xlsx.ts")).readXlsx(bytes) },
  { extensions: [".odt"], read: async (bytes) => (await import("./odt.ts")).readOdt(bytes) },
];

export function formatOf(fileName: string): Format | undefined {
  const name = fileName.toLowerCase();
  return FORMATS.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)));
}

function textOf(bytes: Uint8Array): string {
  const text = decode(bytes);
  if (text.includes("\0")) throw new Error("it is not text; save it as UTF-8");
  return text;
}
