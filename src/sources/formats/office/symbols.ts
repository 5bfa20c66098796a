// Symbol and Wingdings draw other signs than their characters name: in Symbol, "m" is µ.
import { codePoint } from "dingbat-to-unicode";
import { tick } from "../marks.ts";

/** Stands for a sign that cannot be told, so that "50 ?g" is never read as "50 g". */
export const UNKNOWN_SIGN = "\uFFFD";

const SYMBOL_FONT = /^(?:symbol|webdings|wingdings(?: [23])?)$/i;
/** Office moves the characters of a symbol font to this block of private use. */
const PRIVATE = 0xf000;
/** Pasted text loses its font. These codes are Symbol's in practice, and the others may be any font's. */
const LIKELY_SYMBOL = /[ μ°±×≤≥•αβΔΩ]/;

export function inFont(text: string, font = ""): string {
  const isSymbolic = SYMBOL_FONT.test(font);
  return text.replace(isSymbolic ? /[!-~\u00a1-\u00ff\uf020-\uf0ff]/g : /[\uf020-\uf0ff]/g, (character) => {
    const sign = codePoint(isSymbolic ? font : "Symbol", character.charCodeAt(0) % PRIVATE)?.string;
    return sign && (isSymbolic || LIKELY_SYMBOL.test(sign)) ? familiar(sign) : UNKNOWN_SIGN;
  });
}

/** A character that was inserted by its code in a font. */
export function symbol(code: number, font = ""): string {
  if (!(code >= 0x20 && code <= 0xffff)) return UNKNOWN_SIGN;
  const isPrivate = code >= PRIVATE && code < PRIVATE + 0x100;
  return isPrivate && !SYMBOL_FONT.test(font) ? UNKNOWN_SIGN : inFont(String.fromCharCode(code), font);
}

/** The box that a list's bullet shows, if any. Wingdings' shadowed squares are stock bullets, and tick nothing. */
export function bulletBox(bullet: string, font?: string): string | undefined {
  const sign = /^[n-r\uf06e-\uf072]$/.test(bullet) ? "" : inFont(bullet, font);
  return /^[☐☑☒]$/.test(sign) ? sign : undefined;
}

/** The form of a sign that people type and search for. */
function familiar(sign: string): string {
  return sign
    .replace(/[□◻❏❐❑❒⬜🞎🞏🞐]/u, tick(false))
    .replace("🗹", tick(true))
    .replace(/[🗵🗷⮽⌧]/u, "☒")
    .replace("🗸", "✓")
    .replace(/[🗴🗶]/u, "✗")
    .replace("μ", "µ");
}
