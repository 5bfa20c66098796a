import { analyse } from "chardet";
import iconv from "iconv-lite";

/** chardet's confidence in valid UTF-8 with under four accents. It rates such English prose higher as Latin-1. */
const VALID_UTF8 = 80;
const CHUNK = 2 ** 16;
const BLOCK = 128;
const SAMPLE_BLOCKS = 32;

/** A file's text, in whatever encoding it was saved. Throws for the few that the decoder does not know. */
export function decode(bytes: Uint8Array): string {
  return iconv.decode(bytes, encodingOf(bytes));
}

/** The same text in chunks, for a reader that need not hold all of it. */
export function* decodeInChunks(bytes: Uint8Array): Generator<string> {
  const decoder = iconv.getDecoder(encodingOf(bytes));
  for (let at = 0; at < bytes.length; at += CHUNK) yield decoder.write(Buffer.from(bytes.subarray(at, at + CHUNK)));
  yield decoder.end() ?? "";
}

function encodingOf(bytes: Uint8Array) {
  const guesses = analyse(sampleOf(bytes));
  const best = guesses.find(({ name, confidence }) => name === "UTF-8" && confidence >= VALID_UTF8) ?? guesses[0];
  // Windows-1252 only adds to Latin-1, and its quotes and euro sign may come after the sample.
  return (best?.name ?? "UTF-8").replace(/^ISO-8859-1$/, "windows-1252");
}

/** The first block and the first non-ASCII blocks. On a whole file, chardet takes about 0.35 s a megabyte. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const blocks = [bytes.subarray(0, BLOCK)];
  for (let at = BLOCK; at < bytes.length && blocks.length < SAMPLE_BLOCKS; at++) {
    if ((bytes[at] as number) < 0x80) continue;
    const start = at - (at % BLOCK);
    blocks.push(bytes.subarray(start, start + BLOCK));
    at = start + BLOCK - 1;
  }
  return Buffer.concat(blocks);
}
