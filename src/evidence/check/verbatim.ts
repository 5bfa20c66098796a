import { withRaisedApart } from "../../text/marks.ts";
import { plainText } from "../../text/markup.ts";
import type { Passage } from "../../text/passage.ts";
import { conditionsOf, quotableText, type Standing, type Statement, statementsOf } from "../../text/statements.ts";
import { isEssential, textOfCells } from "../../text/tables/cells.ts";

/** Words that report a statement and add nothing to it. */
const REPORTING = new Set(
  "according to per the a in on it document documents source messages say says said states wrote asked what changed who discussed by ocr".split(
    " ",
  ),
);
/** A frame must give the standing of a statement that is not current. */
const LABELS: Record<Standing, string[]> = {
  current: [],
  superseded: ["was", "removed", "superseded", "archived", "formerly", "previously"],
  struck: ["struck"],
  unticked: ["unticked"],
  proposed: ["proposed", "draft"],
  rejected: ["rejected"],
  comment: ["comment"],
  hidden: ["hidden"],
};
const NEW_LABELS = ["now", "added"];

/** Words and signs between spaces. Case and punctuation are no difference, except in a number or a unit. */
function wordingOf(text: string): string {
  const pieces = withRaisedApart(text, (raised) => ` ^${raised}`)
    .normalize("NFKC")
    .replace(/(?<=\d ?[kKMGT])B/g, "byte")
    // In a cell, a dash is the value.
    .replace(/(?<=: )[-–—]{1,3}(?=;|\.?$)/g, "∅")
    .replace(/\[(S\d[^[\]]{0,80})\]/g, "$1")
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+|[\p{S}%#@]|(?<=\d)[.,](?=\d)|(?<![\p{L}\p{N}])-(?=\p{Sc}?\d)|\((?=[\d.,]{1,20}\))/gu);
  return pieces ? ` ${pieces.join(" ")} ` : " ";
}

type Part = { own: string; isNeeded: boolean; isLink?: boolean };
const partsKnown = new WeakMap<Statement, Part[]>();

/** Whether the claim is a whole statement, word for word, with its conditions and under no frame but a true one. */
export function isQuoted(claim: string, passages: Passage[]): boolean {
  return passages.some((passage) => quotedIn(claim, passage));
}

/** The statement that a claim quotes. */
export function quotedIn(claim: string, passage: Passage): Statement | undefined {
  const wording = wordingOf(claim);
  const asks = (text: string) => /[?？]\W{0,3}$/.test(text);
  return [...statementsOf(passage), ...wholeEdits(passage)].find(
    (statement) =>
      asks(claim) === asks(statement.text) &&
      framesIn(wording, statement).some((frame) => isTrueFrame(frame, statement)),
  );
}

/** What stands before the statement in a wording that ends with it. Of a row, cells may be left out, though never its only value. */
function framesIn(wording: string, statement: Statement): string[] {
  const parts = partsOf(statement);
  let rests = [{ text: wording, count: 0 }];
  for (const { own, isNeeded, isLink } of parts.toReversed()) {
    const shorter = rests.flatMap(({ text, count }) =>
      text.endsWith(own) ? { text: text.slice(0, 1 - own.length), count: count + Number(!isLink) } : [],
    );
    rests = [...new Map([...(isNeeded ? [] : rests), ...shorter].map((rest) => [rest.text, rest])).values()];
  }
  return rests
    .filter(({ count }) => count >= (statement.cells && parts.filter(({ isLink }) => !isLink).length > 1 ? 2 : 1))
    .map(({ text }) => text);
}

/** A row's cells, each with its column's name. Any other statement is one part. Its links' addresses may follow. */
function partsOf(statement: Statement): Part[] {
  const known = partsKnown.get(statement);
  if (known) return known;
  const texts =
    statement.kind === "row" && statement.cells
      ? statement.cells.map((cell, at) => ({ text: textOfCells([cell]), isNeeded: isEssential(cell, at) }))
      : [{ text: statement.text, isNeeded: true }];
  const parts: Part[] = texts
    .map(({ text, isNeeded }) => ({ own: wordingOf(plainText(quotableText({ ...statement, text }))), isNeeded }))
    .filter(({ own }) => own !== " ");
  for (const { address } of statement.links ?? [])
    parts.push({ own: wordingOf(address), isNeeded: false, isLink: true });
  partsKnown.set(statement, parts);
  return parts;
}

/** Each side of an edit that has several sentences, as one statement. */
function wholeEdits(passage: Passage): Statement[] {
  const sides = new Map<string, Statement>();
  for (const statement of statementsOf(passage).filter(({ edit }) => edit !== undefined)) {
    const side = `${statement.edit} ${statement.standing === "superseded"}`;
    const sofar = sides.get(side);
    sides.set(side, sofar ? { ...statement, cells: undefined, text: `${sofar.text} ${statement.text}` } : statement);
  }
  return [...sides.values()];
}

function isTrueFrame(frame: string, statement: Statement): boolean {
  const { context, standing, edit, ref } = statement;
  const conditions = conditionsOf(statement).map(wordingOf);
  if (!conditions.every((condition) => frame.includes(condition))) return false;
  const { title, author = "", date = "", headings } = context;
  const facts = [
    ...conditions,
    ...[...title.split(" › "), author, date, ref, ...ref.split(/[/:#]/), ...headings].map(wordingOf),
  ].sort((a, b) => b.length - a.length);
  const rest = facts
    .reduce((text, fact) => text.replaceAll(fact, " "), frame)
    .split(" ")
    .filter(Boolean);
  const labels = standing === "current" && edit !== undefined ? NEW_LABELS : LABELS[standing];
  const isLabelled = standing === "current" || rest.some((word) => labels.includes(word));
  return isLabelled && rest.every((word) => REPORTING.has(word) || labels.includes(word));
}
