import iconv from "iconv-lite";

/** `bytes` is text in the code page of its font, a character for each byte. */
export type Token = { word: string; value?: number } | { bytes: string };

const CODE_PAGES = new Map([
  [77, "macintosh"],
  [128, "cp932"],
  [129, "cp949"],
  [134, "cp936"],
  [136, "cp950"],
  [161, "cp1253"],
  [162, "cp1254"],
  [163, "cp1258"],
  [177, "cp1255"],
  [178, "cp1256"],
  [186, "cp1257"],
  [204, "cp1251"],
  [222, "cp874"],
  [238, "cp1250"],
]);

/** Braces and control symbols are given as words. */
export function* tokensOf(file: Buffer): Generator<Token> {
  const source = file.toString("latin1");
  const pattern = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)/gs;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const [, word, value, hex, sign, brace, bytes] = match;
    if (word === "bin") pattern.lastIndex += Math.max(Number(value ?? 0), 0);
    else if (word) yield { word, value: value === undefined ? undefined : Number(value) };
    else if (hex) yield { bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (sign && "\\{}".includes(sign)) yield { bytes: sign };
    else if (bytes) yield { bytes };
    else yield { word: sign?.replace(/[\r\n]/, "par") ?? brace ?? "" };
  }
}

/** `charset` is the font's, and `codePage` the document's. */
export function decoded(bytes: string, charset: number | undefined, codePage: string): string {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  const encoding = CODE_PAGES.get(charset ?? 0) ?? (charset === 0 ? "cp1252" : codePage);
  if (!iconv.encodingExists(encoding)) throw new Error(`its code page (${codePage}) is not known; save it as .docx`);
  return iconv.decode(Buffer.from(bytes, "latin1"), encoding);
}
