// The helper process that recognises text: it receives a page and replies with its Markdown.
import { reasonOf } from "../../../base/errors.ts";
import { answerParent } from "../../../base/helper.ts";
import { type Word, wordsIn } from "./engine.ts";
import { markdownOf, sureWords } from "./layout.ts";
import { asPng, type Pixels, pixelsOf } from "./pixels.ts";
import type { Recognised, Scan } from "./scans.ts";

/** The share of a page's words that are sure when it is the right way up, at the least. */
const UPRIGHT_SHARE = 0.4;
/** A page with this many words, few of them sure, is a document that was not read, rather than a photo. */
const DOCUMENT_WORDS = 40;

async function recognise(scan: Scan): Promise<Recognised> {
  let pixels: Pixels & { pages: number };
  try {
    pixels = await pixelsOf(scan);
  } catch (error) {
    const reason = reasonOf(error);
    return { text: "", pages: 1, problem: reason.startsWith("it is ") ? reason : `the picture is damaged (${reason})` };
  }
  const words = await uprightWords(pixels);
  const long = words.filter(({ text }) => text.length > 3);
  if (long.length >= DOCUMENT_WORDS && sureWords(long).length < UPRIGHT_SHARE * long.length)
    return { text: "", pages: pixels.pages, problem: "the writing is too unclear for OCR, or is not English" };
  return { text: markdownOf(words), pages: pixels.pages };
}

/** A page may have been fed in sideways or upside down, so it is turned until it reads well. */
async function uprightWords(pixels: Pixels): Promise<Word[]> {
  let best: Word[] | undefined;
  for (const degrees of [0, 90, 270, 180]) {
    const words = wordsIn(await asPng(pixels, degrees));
    if (!words.length && !best) return [];
    // Tesseract also reads lines that run down the page, but their places then say nothing of rows.
    const level = sureWords(words).filter(({ left, right, top, bottom }) => right - left > bottom - top);
    if (level.length > 0 && level.length >= UPRIGHT_SHARE * words.length) return words;
    if (!best || level.length > sureWords(best).length) best = words;
  }
  return best ?? [];
}

answerParent(recognise);
