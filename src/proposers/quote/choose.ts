// Which of the ranked lines make up an answer.
import { type Line, linesOf } from "../../evidence/lines.ts";
import type { Source } from "../../log/result.ts";
import { likeness } from "../../text/edits.ts";
import { documentOf, isMessage, isOld, repliesTo } from "../../text/passage.ts";
import { tokensOf } from "../../text/search-terms.ts";
import { isBare } from "../../text/statements.ts";
import { contest, isTwin, WORTH_ADDING } from "./rivals.ts";
import type { RankedLine } from "./signals.ts";
import { bullets } from "./write.ts";

/** An answer's length, in characters. The best line, its rivals and what they cannot stand without may exceed it. */
const ROOM = { prose: 640, rows: 380 };
/** A row that fits the question this well is always given. */
const PLAIN_ROW = 0.45;
const MOST_RIVALS = 3;
const MOST_LINES = 4;
const MOST_ITEMS = 12;
const MOST_REPLIES = 3;
const SHORT_MESSAGE = 240;
/** How far under the best a line may score: beside it in its passage, elsewhere in its document, and in another. */
const MARGINS = { beside: 3, sameDocument: 1.8, elsewhere: 1 };
const LEANS_BACK =
  /^(?:This|That|These|Those|They|It|He|She|Such|Then|Otherwise|However|But|If (?:not|so)|After that)\b/;
const IDENTIFIER = /[a-z][A-Z_]|[#+]$/;
const QUALIFIES = /^(?:Otherwise|However|But|Except|Unless|If (?:not|so)|After that)\b/;

/** In the order of their passages, the best first, and within one as they were written. `sources` has the threads of messages. */
export function chooseLines(question: string, ranked: RankedLine[], sources: Source[]): Line[] {
  const { winners, overruled } = contest(question, ranked);
  const [best] = winners;
  if (!best) return [];
  // Prose about a figure often outranks the row that holds it.
  const row = ranked.find((line) => line.signals.row >= PLAIN_ROW && !overruled.includes(line));
  const room = ROOM[best.statement.kind === "row" || row ? "rows" : "prose"];
  const chosen: Line[] = [];
  const add = (lines: Line[], isNeeded = false) => {
    const fresh = lines.filter(
      (line, at) => ![...chosen, ...lines.slice(0, at)].some((other) => isRepeat(line, other)),
    );
    const all = [...chosen, ...fresh];
    if (isNeeded || (all.length <= MOST_LINES && bullets(all, question).join("\n").length <= room))
      chosen.push(...fresh);
  };
  for (const line of winners.slice(0, MOST_RIVALS)) add(whole(line, sources), true);
  if (row && !chosen.some(({ statement }) => statement.kind === "row")) add([row], true);
  if (LEANS_BACK.test(best.text)) add(neighbour(best, -1));
  for (const line of ranked) {
    const isAside = overruled.some(({ source }) => source === line.source);
    if (!isAside && !isAboutOther(line, best, question) && line.score >= best.score - marginOf(line, best))
      add(whole(line, sources));
  }
  const order = [...new Set(chosen.map(({ source }) => source))];
  return chosen.sort((a, b) => order.indexOf(a.source) - order.indexOf(b.source) || a.position - b.position);
}

/** Whether a line that ranks well says the like of another row, thing or time than the best line does. */
function isAboutOther(line: RankedLine, best: RankedLine, question: string): boolean {
  const [own, its] = [line.signals, best.signals];
  if (line.statement.cells && own.row < its.row / 2) return true;
  if (isOld(line.source) && !isOld(best.source)) return true;
  const lacksIdentifier = tokensOf(question).some(
    (token) => IDENTIFIER.test(token) && best.text.includes(token) && !line.text.includes(token),
  );
  return (lacksIdentifier && !LEANS_BACK.test(line.text)) || (own.words < its.words && isTwin(line, best));
}

function marginOf(line: RankedLine, best: RankedLine): number {
  if (line.source === best.source && Math.abs(line.position - best.position) === 1) return MARGINS.beside;
  if (documentOf(line.source) === documentOf(best.source)) return MARGINS.sameDocument;
  return line.passage.score >= WORTH_ADDING ? MARGINS.elsewhere : -Infinity;
}

/** A line with what it would mislead without: the list that it opens, an exception that follows, or the replies to a message. */
function whole(line: Line, sources: Source[]): Line[] {
  const { source, statement } = line;
  const own = linesOf(source);
  if (isMessage(source))
    return [...(source.text.length <= SHORT_MESSAGE ? own : [line]), ...replyLines(source, sources)];
  // What replaced a struck-out sentence most often follows it.
  if (statement.standing === "struck")
    return [
      line,
      ...own.filter((other) => other.position > line.position && other.statement.standing === "current").slice(0, 1),
    ];
  const isUnder = ({ statement: { context } }: Line) =>
    context.leadIn === statement.text || (isBare(statement) && context.parents?.at(-1) === statement.text);
  const items = own.filter(isUnder).slice(0, MOST_ITEMS);
  return [line, ...(items.length > 0 ? items : neighbour(line, 1, line.text.endsWith(":") ? /^/ : QUALIFIES))];
}

/** A reply may answer a message or correct it, and share no word with the question. One of a word or two only follows a question. */
function replyLines(message: Source, sources: Source[]): Line[] {
  return repliesTo(message, sources)
    .map((reply) => linesOf(reply).filter(({ statement }) => statement.span.start < SHORT_MESSAGE))
    .filter(
      (lines, at) => lines.flatMap(({ terms }) => [...terms]).length > 2 || (at === 0 && message.text.includes("?")),
    )
    .slice(0, MOST_REPLIES)
    .flat();
}

function neighbour({ source, position }: Line, step: number, opening = /^/): Line[] {
  return linesOf(source).filter((line) => line.position === position + step && opening.test(line.text));
}

/** Lines that differ in a figure are no repeat, however alike their words: they may disagree. */
function isRepeat(line: Line, other: Line): boolean {
  if (line.source === other.source) return line.position === other.position;
  const decisive = ({ text }: Line) => text.match(/\d+|\bn(?:o|ot|ever)\b|n['’]t|cannot/gi)?.join();
  return likeness(line.terms, other.terms) > 0.9 && decisive(line) === decisive(other);
}

/** For "Tell me more": what a document says from the best line's passage on, less what has been said. */
export function furtherLines(best: Line, document: Source[], said: string): Line[] {
  const at = document.indexOf(best.source);
  const inOrder = at < 0 ? [best.source] : [...document.slice(at), ...document.slice(0, at)];
  const unsaid = inOrder.flatMap(linesOf).filter((line) => !said.includes(line.text.replace(/\W$/, "").slice(-60)));
  return unsaid.slice(0, MOST_LINES);
}
