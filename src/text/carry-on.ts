import { isFence } from "./markup.ts";
import { sentences } from "./sentences.ts";
import { isLeadIn } from "./statements.ts";

const LONGEST_FRAME = 400;
const ITEM = /^[ \t]{0,40}(?:[-*+•]|\d{1,3}[.)]) /;

/** The lines of one passage that the next must repeat: the lead-in and parent items of its list, or the fence of its code. */
export function frameAfter(before: string, next: string): string {
  const lines = before.split("\n");
  const fences = lines.flatMap((line, at) => (isFence(line) ? at : []));
  const open = fences.length % 2 === 1 ? fences.at(-1) : undefined;
  if (open === undefined && !ITEM.test(next) && !isFence(next.split("\n", 1)[0] ?? "")) return "";
  const frame = open === undefined ? [] : [lines[open] ?? ""];
  let depth = open === undefined ? next.search(/\S/) : 0;
  for (const [at, line] of [...lines.slice(0, open).entries()].reverse()) {
    const indent = line.search(/\S/);
    if (ITEM.test(line) && indent < depth) {
      frame.unshift(line);
      depth = indent;
    } else if (indent === 0 && !ITEM.test(line)) {
      const last = sentences(lines.slice(0, at + 1).join("\n")).at(-1) ?? "";
      if (isLeadIn(last)) frame.unshift(`${last}\n`);
      break;
    }
  }
  const text = frame.join("\n");
  return text.length <= LONGEST_FRAME ? text : open === undefined ? "" : (lines[open] ?? "").slice(0, LONGEST_FRAME);
}
