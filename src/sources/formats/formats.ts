import { decode, decodeInChunks } from "../../text/decode.ts";
import type { Content } from "./content.ts";
import { type Recognise, readPicture, withScans } from "./ocr/scans.ts";
import { trueExtension } from "./office/kind.ts";

type Format = {
  /** In lower case, with the dot. */
  extensions: string[];
  /** The names, in lower case, of its files that have no extension. */
  names?: RegExp;
  /** Converts a file to Markdown. Throws the reason if it cannot, as in "it is locked with a password". */
  read(bytes: Uint8Array, recognise?: Recognise): Promise<Content>;
  /** The same in parts that each stand alone, for a format whose long files would take too much memory at once. */
  readInParts?(bytes: Uint8Array): Promise<Iterable<Content>>;
  /** Whether a file without text is simply empty. In other formats its words may be in pictures, which is reported. */
  mayBeEmpty?: boolean;
  /** Most pictures hold no text, so they are read last and have no history. */
  isPicture?: boolean;
};

const CODE = `.py .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .java .kt .scala .groovy .go .rs .c .h .cc .cpp .hpp .cs .swift .m .dart
  .rb .php .pl .lua .r .jl .ex .exs .erl .hs .clj .sql .graphql .proto`;
/** In these, a value needs no quotation marks. */
const CONFIG = ".sh .bash .zsh .ps1 .bat .toml .ini .cfg .conf .properties .tf";

/** Every format that is read. Readers are imported on first use, so their libraries do not slow the start. */
const FORMATS: Format[] = [
  textFormat(".md .markdown .mdx", async (text) => (await import("./text.ts")).readMarkdown(text)),
  {
    ...textFormat(".txt .text", async (text) => (await import("./text.ts")).readText(text)),
    names:
      /^(?:readme|licen[cs]e|copying|notice|changelog|changes|history|news|authors|contributing|install|todo|faq)$/,
  },
  { extensions: [".epub"], read: async (bytes) => (await import("./epub.ts")).readEpub(bytes) },
  {
    extensions: [".csv", ".tsv"],
    read: async (bytes) => (await import("./csv.ts")).readCsv(() => chunksOf(bytes)),
    readInParts: async (bytes) => (await import("./csv.ts")).readCsvInParts(() => chunksOf(bytes)),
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
  {
    extensions: [".docx", ".docm"],
    read: (bytes, recognise) => readAs(trueExtension(bytes) ?? ".docx", bytes, recognise),
  },
  // Word opens plain text under its old names too.
  {
    extensions: [".doc", ".rtf"],
    read: (bytes, recognise) => readAs(trueExtension(bytes) ?? ".txt", bytes, recognise),
  },
  { extensions: [".pptx", ".pptm", ".ppsx"], read: async (bytes) => (await import("./pptx.ts")).readPptx(bytes) },
  { extensions: [".xlsx", ".xlsm"], read: async (bytes) => (await import("./xlsx.ts")).readXlsx(bytes) },
  { extensions: [".odt"], read: async (bytes) => (await import("./odt.ts")).readOdt(bytes) },
  {
    extensions: [".eml"],
    read: async (bytes, recognise) => (await import("./mail/mail.ts")).readEml(bytes, attachments(recognise)),
  },
  {
    extensions: [".msg"],
    read: async (bytes, recognise) => (await import("./mail/mail.ts")).readMsg(bytes, attachments(recognise)),
  },
  {
    extensions: [".mbox"],
    names: /^mbox$/,
    read: async (bytes, recognise) => (await import("./mail/mail.ts")).readMbox(bytes, attachments(recognise)),
    mayBeEmpty: true,
  },
  textFormat(".vtt .srt", async (text) => (await import("./transcript.ts")).readTranscript(text)),
  textFormat(".ipynb", async (text) => (await import("./notebook.ts")).readNotebook(text)),
  textFormat(".rst", async (text) => (await import("./markup/rst.ts")).readRst(text)),
  textFormat(".adoc .asciidoc", async (text) => (await import("./markup/asciidoc.ts")).readAsciiDoc(text)),
  textFormat(".tex", async (text) => (await import("./markup/tex.ts")).readTex(text)),
  textFormat(".json .jsonc .jsonl .ndjson", async (text) => (await import("./data/json.ts")).readJson(text)),
  textFormat(".yaml .yml", async (text) => (await import("./data/yaml.ts")).readYaml(text)),
  textFormat(CODE, async (text) => (await import("./code.ts")).readCode(text)),
  {
    ...textFormat(CONFIG, async (text) => (await import("./code.ts")).readCode(text, { isConfig: true })),
    names: /^(?:dockerfile|makefile|jenkinsfile)$/,
  },
];

export function formatOf(fileName: string): Format | undefined {
  const name = fileName.toLowerCase();
  const base = name.slice(name.lastIndexOf("/") + 1);
  return FORMATS.find(({ extensions, names }) => extensions.some((each) => name.endsWith(each)) || names?.test(base));
}

async function readAs(extension: string, bytes: Uint8Array, recognise?: Recognise): Promise<Content> {
  if (extension === ".docx") return (await import("./docx.ts")).readDocx(bytes);
  if (extension === ".doc") return (await import("./doc.ts")).readDoc(bytes);
  if (extension === ".rtf") return (await import("./rtf.ts")).readRtf(bytes);
  return (formatOf(extension) as Format).read(bytes, recognise);
}

function textFormat(extensions: string, read: (text: string) => Promise<Content>): Format {
  return { extensions: extensions.split(/\s+/), read: async (bytes) => read(textOf(bytes)), mayBeEmpty: true };
}

/** Mail reads its attachments as any file is read. */
function attachments(recognise?: Recognise) {
  return async (name: string, bytes: Uint8Array) => {
    const format = formatOf(name);
    if (!format) throw new Error("files of this kind are not read");
    const content = await format.read(bytes, recognise);
    if (!content.markdown.trim() && !format.mayBeEmpty && !content.scans?.length) throw new Error("it holds no text");
    return content;
  };
}

function textOf(bytes: Uint8Array): string {
  return checkText(decode(bytes));
}

function* chunksOf(bytes: Uint8Array): Generator<string> {
  for (const chunk of decodeInChunks(bytes)) yield checkText(chunk);
}

function checkText(text: string): string {
  if (text.includes("\0")) throw new Error("it is not text; save it as UTF-8");
  return text;
}
