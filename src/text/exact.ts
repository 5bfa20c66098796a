// The phrases that a query puts in quotation marks.
import { plainText } from "./markup.ts";
import { isUnspaced, tokensOf } from "./search-terms.ts";
import { fold } from "./words.ts";

/** A mark straight after a letter or digit opens nothing: a 27" or 32" monitor. */
export const QUOTED = /(?<![A-Za-z0-9])(?:["“„]([^"“”„]{1,500})["”“]|«([^«»]{1,500})»)|「([^「」]{1,500})」/g;

export function phrasesIn(query: string): string[] {
  const quoted = [...query.matchAll(QUOTED)].map(([all]) => all.slice(1, -1).trim());
  return quoted.filter((phrase) => tokensOf(phrase).length > 0);
}

/** Tells whether each phrase's words stand in order in one of the texts. Case, accents, punctuation and markup do not count. */
export function holding(phrases: string[]): (...texts: string[]) => boolean {
  const wanted = phrases.map(wording);
  return (...texts) => {
    const held = [...texts, ...texts.filter((text) => /\]\(|</.test(text)).map(plainText)].map(wording);
    return wanted.every((phrase) => held.some((text) => text.includes(phrase)));
  };
}

/** A text's words, folded, with a space on each side of each. */
export function wording(text: string): string {
  const pieces = tokensOf(text).flatMap((token) => (isUnspaced(token) ? [...token] : token.match(/[^_.\u2010-]+/g)));
  return ` ${fold(pieces.join(" "))} `;
}
