// Which of the ranked lines make up an answer.
import { type Line, linesOf } from "../../evidence/lines.ts";
import { likeness } from "../../text/edits.ts";
import { documentOf } from "../../text/passage.ts";
import type { RankedLine } from "./signals.ts";
import { inFull } from "./write.ts";

/** An answer's length, in characters. The best line, and a list that it opens, are given whatever they take. */
const ROOM = { prose: 600, rows: 330 };
const MOST_LINES = 4;
const MOST_ITEMS = 12;
/** How far under the best a line may score: beside it in its passage, elsewhere in its document, and in another. */
const MARGINS = { beside: 3, sameDocument: 1.8, elsewhere: 1 };
const LEANS_BACK =
  /^(?:This|That|These|Those|They|It|He|She|Such|Then|Otherwise|However|But|If (?:not|so)|After that)\b/;
const QUALIFIES = /^(?:Otherwise|However|But|Except|Unless|If (?:not|so)|After that)\b/;

/** In the order of their passages, the best first, and within one as they were written. */
export function chooseLines(ranked: RankedLine[]): Line[] {
  const [best] = ranked;
  if (!best) return [];
  const chosen = [best, ...listOf(best), ...neighbour(best, 1, QUALIFIES)];
  let room = ROOM[best.statement.kind === "row" ? "rows" : "prose"] - lengthOf(chosen);
  const add = (lines: Line[]) => {
    const fresh = lines.filter((line) => !chosen.some((other) => isRepeat(line, other)));
    if (lengthOf(fresh) > room || chosen.length + fresh.length > MOST_LINES) return;
    room -= lengthOf(fresh);
    chosen.push(...fresh);
  };
  if (LEANS_BACK.test(best.text)) add(neighbour(best, -1));
  for (const line of ranked)
    if (line.score >= best.score - marginOf(line, best) && !line.text.endsWith(":"))
      add([line, ...neighbour(line, 1, QUALIFIES)]);
  return inOrder(chosen);
}

export function inOrder(lines: Line[]): Line[] {
  const order = [...new Set(lines.map(({ source }) => source))];
  return lines.toSorted((a, b) => order.indexOf(a.source) - order.indexOf(b.source) || a.position - b.position);
}

function marginOf(line: Line, best: Line): number {
  if (line.source === best.source && Math.abs(line.position - best.position) === 1) return MARGINS.beside;
  return documentOf(line.source) === documentOf(best.source) ? MARGINS.sameDocument : MARGINS.elsewhere;
}

/** The items that a line introduces. */
function listOf({ source, statement }: Line): Line[] {
  return linesOf(source)
    .filter(({ statement: { context } }) => context.leadIn === statement.text)
    .slice(0, MOST_ITEMS);
}

function neighbour({ source, position }: Line, step: number, opening = /^/): Line[] {
  return linesOf(source).filter((line) => line.position === position + step && opening.test(line.text));
}

/** Lines that differ in a figure are no repeat, however alike their words: they may disagree. */
function isRepeat(line: Line, other: Line): boolean {
  if (line.source === other.source) return line.position === other.position;
  const figuresOf = ({ text }: Line) => text.match(/\d+/g)?.join();
  return likeness(line.terms, other.terms) > 0.9 && figuresOf(line) === figuresOf(other);
}

/** With each line's bullet and citation. */
function lengthOf(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + inFull(line).length + 10, 0);
}
