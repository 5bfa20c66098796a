import { plainText } from "../text/markup.ts";
import { clip } from "../text/phrases.ts";
import type { Source } from "./result.ts";

/** The heading over `Result.nearest`, wherever it is shown. */
export const NEAREST = "Nearest passages (not an answer)";

/** The start of a passage, on one line. */
export function excerptOf({ text }: Source): string {
  return clip(plainText(text.replace(/^[-|: ]+$/gm, "")), 240);
}
