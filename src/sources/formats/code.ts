import { withholdInCode } from "../credentials/settings.ts";
import { type Content, checkLines } from "./content.ts";

const GENERATED =
  /@generated\b|\b(?:auto-?|code |automatically )generated\b[^\n]{0,200}\s{1,9}\W{0,9}do not (?:edit|modify)/i;
const MINIFIED_LINE = 500;

/** Source code or config as one block of code, cited by line. */
export function readCode(source: string, { isConfig = false } = {}): Content {
  const code = checkLines(source).replace(/\r\n?/g, "\n");
  if (GENERATED.test(code.slice(0, 1000))) return { markdown: "", leftOut: "generated" };
  if (code.length > 4 * MINIFIED_LINE && code.length / code.split("\n").length > MINIFIED_LINE)
    return { markdown: "", leftOut: "generated" };
  const { text, kinds } = withholdInCode(code, { isConfig });
  return { markdown: fenced(text), withheld: kinds, anchorAt: (line) => `:${Math.max(line - 1, 1)}` };
}

/** A fence inside the code is escaped, or it would end the block. */
export function fenced(code: string): string {
  return code.trim() && `\`\`\`\n${code.trimEnd().replace(/^([ \t]*)(?=```|~~~)/gm, "$1\\")}\n\`\`\``;
}
