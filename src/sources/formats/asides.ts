import { splitText } from "../../text/split.ts";
import { oneLine } from "./content.ts";
import { aside } from "./marks.ts";

/** Shorter than a passage, so that none starts in the middle of an aside, without its label. */
const LONGEST_ASIDE = 700;

/** An aside of any length, as one or more paragraphs. */
export function asides(kind: Parameters<typeof aside>[0], text: string): string[] {
  const line = oneLine(text);
  const parts = line.length > LONGEST_ASIDE ? splitText(line, LONGEST_ASIDE).map((piece) => piece.text) : [line];
  return parts.filter(Boolean).map((part) => aside(kind, part));
}
