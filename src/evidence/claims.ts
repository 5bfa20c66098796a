import { plainText } from "../text/markup.ts";
import { type Statement, statementsOf } from "../text/statements.ts";
import { terms, words } from "../text/words.ts";
import { assertedBy, isColumnName, isNeutralLeadIn, isTopic, type Setting } from "./assertions.ts";
import { isQuoted } from "./check/verbatim.ts";
import { CITATION } from "./citations.ts";
import { hasClause, isEnglish, topicTerms } from "./grammar.ts";
import { fullText, type Ledger } from "./ledger.ts";
import type { Part } from "./parts.ts";

/** What a part asserts, in words that stand by themselves. `isEnglish`: an admission in it would have been recognised. */
export type Assertion = { part: Part; claim: string; previous?: string; isEnglish: boolean };

/** `gaps`: what the run could not read, which an answer may repeat. */
export type Occasion = { question?: string; gaps?: string[] };

const BOLD_LINE = /^(?:(?:[-*+•]|\d{1,3}[.)]) )?(?:\*\*[^*]{1,300}\*\*|__[^_]{1,300}__):?$/;
const YES_OR_NO = /^(?:yes|no)[.!]?$/i;
const LONGEST_FRAGMENT = 8;
const LONGEST_LEAD_IN = 300;

/** The parts that assert something. */
export function assertionsIn(parts: Part[], ledger: Ledger, occasion: Occasion = {}): Assertion[] {
  const bare = parts.map(({ text }) => text.replace(CITATION, "").trim());
  const setting = settingOf(bare.join(" "), ledger, occasion);
  const statements = statementsAt(parts, bare);
  // A label such as "Summary:" is no part of a claim, unless it is the caption of what is quoted.
  const asserted = (sentence: string) => {
    const claim = assertedBy(sentence, setting);
    return claim && claim !== sentence && isQuoted(sentence, [...ledger.values()]) ? sentence : claim;
  };
  const assertions: Assertion[] = [];
  let previous: string | undefined;
  for (const [at, part] of parts.entries()) {
    const [text = "", statement, next] = [bare[at], statements[at], statements[at + 1]];
    const plain = plainText(text)
      .replace(/\\(?=[[\]])/g, "")
      .replace(/\s+/g, " ")
      .trim();
    const isLast = at === parts.length - 1;
    const claim = part.isCode
      ? codeIn(text)
      : statement?.cells
        ? claimOfRow(statement, setting)
        : isExempt(text, plain, statement, next, setting) || (YES_OR_NO.test(plain) && !isLast)
          ? ""
          : withLeadIn(asserted(plain), statement, setting);
    const above = statement?.kind === "item" ? leadInOf(statement) : "";
    const isTerse = part.isCode || /^[ -~]{0,40}$/.test(claim) || statement?.cells !== undefined;
    if (claim)
      assertions.push({
        part,
        claim,
        previous: above || previous,
        isEnglish: isEnglish(claim) || (setting.isEnglish && isTerse),
      });
    previous = claim || plain || previous;
  }
  return assertions;
}

function settingOf(answer: string, ledger: Ledger, { question = "", gaps = [] }: Occasion): Setting {
  let held: ReturnType<Setting["held"]> | undefined;
  const read = () => {
    const text = [...ledger.values()].map(fullText).join("\n");
    return { terms: new Set(terms(text)), wording: ` ${words(text).join(" ")} ` };
  };
  return {
    asked: new Set(terms(question)),
    gaps: new Set(terms(`${gaps.join(" ")} ${plainText(gaps.join(" "))}`)),
    isEnglish: isEnglish(answer),
    held: () => (held ??= read()),
  };
}

/** The statement that each part starts with, which knows its columns and its lead-in. */
function statementsAt(parts: Part[], bare: string[]): (Statement | undefined)[] {
  const pieces = parts.map(({ gap, isCode }, at) => `${gap}${isCode ? "" : bare[at]}`);
  const statements = statementsOf({ text: pieces.join("") });
  let [end, next] = [0, 0];
  return pieces.map((piece) => {
    const start = end;
    end += piece.length;
    while ((statements[next]?.span.start ?? end) < start) next++;
    return (statements[next]?.span.start ?? end) < end ? statements[next] : undefined;
  });
}

function isExempt(
  text: string,
  plain: string,
  own: Statement | undefined,
  next: Statement | undefined,
  setting: Setting,
) {
  const isLabel = own?.kind === "heading" || BOLD_LINE.test(text);
  if (isLabel && isTopic(plain, setting)) return true;
  if (!/[:：]$/.test(plain)) return /^(?:here|below)\b/i.test(plain) && isNeutralLeadIn(plain, setting);
  // A lead-in that its items complete is checked with each of them.
  const isCompleted = next !== undefined && isFragment(next, setting) && leadInOf(next).includes(plain.slice(0, -1));
  return isCompleted || isNeutralLeadIn(plain, setting);
}

function isFragment({ kind, text }: Statement, setting: Setting): boolean {
  if (kind !== "item") return false;
  const isClosed = /[.!?。]$/.test(text);
  return setting.isEnglish ? !hasClause(text) && !(isClosed && words(text).length > LONGEST_FRAGMENT) : !isClosed;
}

function leadInOf({ context: { leadIn, parents = [], headings } }: Statement): string {
  return [leadIn ?? headings.at(-1), ...parents]
    .flatMap((line) => (line && line.length <= LONGEST_LEAD_IN ? line.replace(/[:：.]$/, "") : []))
    .join(": ");
}

function withLeadIn(claim: string, statement: Statement | undefined, setting: Setting): string {
  if (!claim || !statement || !isFragment(statement, setting)) return claim;
  const leadIn = leadInOf(statement);
  const isIdle = topicTerms(leadIn.replace(/\b(?:here|below)\b/i, "")).length === 0 && !/\bno|n['’]t/i.test(leadIn);
  return isIdle ? claim : `${leadIn}: ${claim}`;
}

function claimOfRow({ kind, cells = [] }: Statement, setting: Setting): string {
  if (kind === "header" && cells.every(({ value }) => isColumnName(value, setting))) return "";
  const isIdle = (column: string) =>
    /^(?:item|rule|topic|aspect|details?|description|value|answer|notes?)?$/i.test(column);
  return cells
    .filter(({ value }) => /[^\s–—-]/.test(value))
    .map(({ column, value }) => (isIdle(column) ? value : `${column}: ${value}`))
    .join("; ");
}

/** A block's lines, without its fences and the name of its language. */
function codeIn(block: string): string {
  return block
    .replace(/^[`~]{3,20}(?:[\w+#-]{0,20}\n)?|[`~]{3,20}$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
