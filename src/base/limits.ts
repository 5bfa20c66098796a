const KB = 1024;
const MB = 1024 * KB;

/** Input over one of these is refused at once, with an error that names it. See `docs/limits.md`. */
export const LIMITS = {
  questionBytes: 32 * KB,
  configBytes: MB,
  tools: 2000,
  callsPerTurn: 64,
  resultBytes: 10 * MB,
  resultPassages: 20_000,
  pageBytes: 10 * MB,
  documentBytes: 200 * MB,
  /** The highest compression ratio allowed in an Office file, against zip bombs. Text reaches about 10. */
  packingRatio: 200,
  paragraphChars: 10_000_000,
  /** A document's lines, plus the markup elements held at once. Each is far larger in memory than on disk. */
  documentParts: 2_000_000,
  documentPassages: 250_000,
  /** For each megabyte of the file, or part of one. */
  pdfSeconds: 10,
  /** The pages of one file that OCR reads, and how long it may take over each. */
  scanPages: 500,
  scanSeconds: 300,
  picturePixels: 250_000_000,
  /** For a YAML, reStructuredText, AsciiDoc or LaTeX file. */
  markupChars: 5_000_000,
  /** Mail attached to mail. */
  attachmentDepth: 5,
  jsonDepth: 100,
} as const;
