import { posix } from "node:path";
import type { Line } from "../../evidence/lines.ts";
import { foldersAmong } from "../../evidence/wording.ts";
import type { Source } from "../../log/result.ts";
import { documentOf, isMessage, isOld } from "../../text/passage.ts";
import { sentences } from "../../text/sentences.ts";
import { conditionsOf, introductionOf } from "../../text/statements.ts";
import { quotedRow } from "./rows.ts";

export function section(heading: string, items: string[]): string {
  return items.length > 0 ? [heading, ...items].filter(Boolean).join("\n") : "";
}

export function cited(text: string, { id }: Source): string {
  // A source's own text may hold "[S2]", which must not pass for a citation.
  return `${text.replace(/\[(S\d[^[\]]*)\]/g, "$1")} [${id}]`;
}

/** A bullet for each statement, or message. Those of several documents say where they are from. `question` picks a row's cells. */
export function bullets(lines: Line[], question = ""): string[] {
  const shown = withoutLeadIns(lines);
  const originOf = originsAmong(shown.map(({ source }) => source).filter((source) => !isMessage(source)));
  return shown.flatMap((line, at) => {
    const { source } = line;
    if (!isMessage(source))
      return `- ${cited(`${originOf(source)}${labelOf(line)}${withAddresses(line, question)}`, source)}`;
    return shown[at - 1]?.source === source ? [] : said(shown.filter((other) => other.source === source));
  });
}

const ASKS_ADDRESS = /\b(?:links?|urls?|address\w{0,2}|website|where|e-?mail|contact)\b/i;

/** A statement, with its links' addresses if the question may be after one. */
function withAddresses(line: Line, question: string): string {
  const addresses = ASKS_ADDRESS.test(question) ? (line.statement.links ?? []) : [];
  return inFull(line, question).replace(
    /[.!]?$/,
    (stop) => addresses.map(({ address }) => ` (${address})`).join("") + stop,
  );
}

/** The shortest names that tell passages apart: their folders, titles, headings, files or dates. */
function originsAmong(sources: Source[]): (source: Source) => string {
  const foldersOf = foldersAmong(sources);
  const documents = new Set(sources.map(documentOf)).size;
  const titled = ({ title, ref, tool }: Source) => ([ref, tool].includes(title) ? [] : title.split(" › "));
  const differs = (name: (source: Source) => string) => sources.every(name) && new Set(sources.map(name)).size > 1;
  const file = (source: Source) => posix.basename(documentOf(source));
  const title = (source: Source) => titled(source)[0] ?? "";
  const folder = (source: Source) => foldersOf(source).join("/");
  const heading = (source: Source) => titled(source).slice(1).at(-1) ?? "";
  // Files of one name differ by their folders, whatever their titles.
  const isNamesake = new Set(sources.map(file)).size < documents;
  const name = (documents > 1 ? (isNamesake ? [folder, title] : [title, folder, file]) : [heading]).find(differs);
  const isDated = new Set(sources.map(({ date }) => date)).size > 1;
  return (source) => {
    const origin = [name?.(source), isDated && source.date].filter(Boolean).join(", ");
    return (
      origin && `${asOneSentence(origin.replace(/[.:!?]$/, "").replace(/[[\]]/g, ""))}: `.replace(/^[#>*+-]+ /, "")
    );
  };
}

/** Lines of one message, after who wrote it, where and when. */
export function said(lines: Line[]): string {
  const { source } = lines[0] as Line;
  // Other servers' messages often have no title but their link or their tool's name.
  const place =
    [![source.ref, source.tool].includes(source.title) && source.title, source.date].filter(Boolean).join(", ") ||
    source.title;
  const origin = source.author ? `${source.author} (${place})` : place;
  return `- ${origin}: ${lines.map((each) => cited(`${labelOf(each)}“${inFull(each)}”`, source)).join(" ")}`;
}

/** A lead-in or a parent is written with each of its items, so it needs no line of its own. */
export function withoutLeadIns(lines: Line[]): Line[] {
  const leadIns = new Set(lines.map(({ statement }) => statement.context.leadIn));
  const parents = new Set(lines.map(({ statement }) => statement.context.parents?.at(-1)));
  return lines.filter(({ statement }) => !leadIns.has(statement.text) && !parents.has(statement.text));
}

/** A statement that is not the document's present word, or was read from a picture, says so, since it reads just like a current one. */
export function labelOf({ statement: { standing, context }, source }: Line): string {
  const by = standing === "comment" && context.author ? ` by ${context.author}` : "";
  const isByStatus = isOld(source) || (source.status === "draft" && standing === "proposed");
  const labels = [
    standing !== "current" && (isByStatus ? source.status : `${standing}${by}`),
    source.ocr && "OCR",
  ].filter(Boolean);
  return labels.length > 0 ? `(${labels.join(", ")}) ` : "";
}

/** A statement with its lead-in, as one sentence, so that it is cited and checked whole. */
export function inFull({ statement, text }: Line, question = ""): string {
  if (statement.kind === "row") return asOneSentence(quotedRow(statement, question));
  const above = [...introductionOf(statement), ...conditionsOf(statement)].map(
    (line) => `${line.replace(/[:.：?]$/, "")}: `,
  );
  return asOneSentence(`${above.join("")}${text}`);
}

export function asOneSentence(text: string): string {
  return sentences(text)
    .map((sentence, at, all) => (at < all.length - 1 ? sentence.replace(/[.!?。！？](?=\W{0,4}$)/, ";") : sentence))
    .join(" ");
}
