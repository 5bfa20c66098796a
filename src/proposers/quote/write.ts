import type { Line } from "../../evidence/lines.ts";
import type { Source } from "../../log/result.ts";
import { isOld } from "../../text/passage.ts";
import { sentences } from "../../text/sentences.ts";
import { conditionsOf } from "../../text/statements.ts";

export function section(heading: string, items: string[]): string {
  return items.length > 0 ? [heading, ...items].filter(Boolean).join("\n") : "";
}

export function cited(text: string, { id }: Source): string {
  // A source's own text may hold "[S2]", which must not pass for a citation.
  return `${text.replace(/\[(S\d[^[\]]*)\]/g, "$1")} [${id}]`;
}

export function bullets(lines: Line[]): string[] {
  return withoutLeadIns(lines).map((line) => `- ${cited(`${labelOf(line)}${inFull(line)}`, line.source)}`);
}

/** A lead-in is written with each of its items, so it needs no line of its own. */
export function withoutLeadIns(lines: Line[]): Line[] {
  const leadIns = new Set(lines.map(({ statement }) => statement.context.leadIn));
  return lines.filter(({ statement }) => !leadIns.has(statement.text));
}

/** A statement that is old, struck out or only proposed says so, since it reads just like a current one. */
export function labelOf({ statement: { standing }, source }: Line): string {
  return standing === "current" ? "" : `(${isOld(source) ? source.status : standing}) `;
}

/** A statement with its lead-in, as one sentence, so that it is cited and checked whole. */
export function inFull({ statement, text }: Line): string {
  const above = conditionsOf(statement).map((line) => `${line.replace(/[:.：]$/, "")}: `);
  return asOneSentence(`${above.join("")}${text}`);
}

export function asOneSentence(text: string): string {
  return sentences(text)
    .map((sentence, at, all) => (at < all.length - 1 ? sentence.replace(/[.!?。！？](?=\W{0,4}$)/, ";") : sentence))
    .join(" ");
}
