// Finds credentials by the label before them, or by the header of their column.
import type { Span } from "../../base/secrets.ts";
import { unmarked } from "../../text/tables/values.ts";
import { bare, describes, isPlaceholder, looksSecret, wordsOf } from "./values.ts";

export type CredentialSpan = Span & { kind: string };

/** After these labels, even an ordinary word may be the credential. */
const PASSWORDS = "pass(?:word|phrase|code|wd)|passwort|kennwort|mot de passe|contraseña|wachtwoord|pwd";
/** These have other senses too, so their value must look like a secret. */
const KEYS = `(?:api|secret|access|private|licen[cs]e|encryption|signing|account|network|security|recovery|wi-?fi|wpa2?)[ _-]?key|(?:recovery|backup|alarm|access|safe)[ _-]?code|secret|token|credentials|pin|psk|pw|pass`;
const LABEL = new RegExp(`(${PASSWORDS})s?(?![a-z])|(?:${KEYS})(?![a-z])`, "gi");
const REMARK = String.raw`(?: \([^()\n]{1,40}\)| (?:for|to|of|on)(?: [^\s:=|]{1,30}){1,4}?)??`;
const VERB = "(?:(?:(?:is|was|has been) )?(?:changed|set|reset|updated) (?:to|from)|is|was|to)(?: now| still)?:?";
/** What joins a label to its value. The groups are a sign, a verb, or the end of a line. */
const SEPARATOR = new RegExp(
  String.raw`^${REMARK}[*_"'\x60]{0,3}(?: {0,3}([:=：]|[-–—→] )[*_]{0,3}(?=\s)| {0,3}([:=：])| (${VERB})(?: |(?=\n))|(?=\n))`,
  "i",
);
const QUOTED = /^(?:"([^"\n]+)"|'([^'\n]+)'|“([^”\n]+)”|‘([^’\n]+)’|`([^`\n]+)`)/;
const DEFINITE = /\b(?:the|wi-?fi|guest|admin|root)\b[^.\n]{0,30}$/i;
const LOOKAHEAD = 400;
const MOST_WORDS = 6;

export function mentionsCredentials(text: string): boolean {
  return labelsIn(text).length > 0;
}

/** Values as in `Wifi password: …`, `API_KEY=…` and "the alarm code is …". */
export function labelledValues(text: string): CredentialSpan[] {
  return labelsIn(text).flatMap((label) => {
    const after = text.slice(label.end, label.end + LOOKAHEAD);
    const { lead, line, mostWords, verb } = valuePlace(label, text, after) ?? {};
    const value = line && valueIn(line, mostWords ?? 0);
    if (!value || !lead) return [];
    // With only a space between them, as in "token ERC20", it is more often a name.
    if (!lead.trim() && !lead.includes("\n") && !(label.isPassword && value.length > 6 && /[\d!@#$%]/.test(value)))
      return [];
    const start = label.end + lead.length + line.indexOf(value);
    const end = start + value.length;
    const overhang = end === label.end + LOOKAHEAD ? /^\S*/ : verb?.endsWith("from") ? /^["'`]? to \S+/ : undefined;
    return [
      { kind: label.kind, start, end: end + (overhang?.exec(text.slice(end, end + 20 * LOOKAHEAD))?.[0].length ?? 0) },
    ];
  });
}

/** Where a label's value would be: on `line`, after `lead`. `mostWords`: how many plain words may make one there. */
function valuePlace({ isPassword, start }: Label, text: string, after: string) {
  const [connector, sign, tightSign, verb] = SEPARATOR.exec(after) ?? [""];
  const lead = connector + (/^\s*(?:```\w*\n)?/.exec(after.slice(connector.length))?.[0] ?? "");
  const [line = ""] = after.slice(lead.length).split("\n", 1);
  const isBelow = lead.includes("\n");
  // Mail is wrapped at any word, so a sentence may go on below.
  const isWrapped = verb !== undefined && !verb.endsWith(":") && lead === `${connector}\n`;
  if (isBelow && !isWrapped && /\s|:$|^#/.test(line.trim())) return undefined;
  const place = (mostWords: number) => ({ lead, line, verb, mostWords: isPassword ? mostWords : 0 });
  if (/[:=：]/.test(sign ?? tightSign ?? "") || (verb && QUOTED.test(line))) return place(MOST_WORDS);
  // "The wifi password is sunflower" holds a credential, and "A password is personal" does not.
  const isStated = (isBelow && !isWrapped) || /^(?:is|was)(?: now| still)?:?$/i.test(verb ?? "");
  return place(isStated && DEFINITE.test(text.slice(Math.max(0, start - 40), start)) ? 1 : 0);
}

/** The credential that a line starts with. */
function valueIn(line: string, mostWords: number): string | undefined {
  const quoted = QUOTED.exec(line)?.slice(1).find(Boolean);
  if (quoted) return looksSecret(quoted) || (mostWords > 0 && !describes(quoted)) ? quoted : undefined;
  const [first = ""] = line.split(/\s/, 1);
  if (isPlaceholder(line) || first === "|") return undefined;
  if (looksSecret(bare(first))) return first.replace(/[.,;]$/, "");
  if (mostWords === 0) return undefined;
  const [clause = ""] = line.split(/[.,;!?](?:\s|$)| [(|–—-]/, 1);
  const isAdjective = mostWords === 1 && /(?:ed|ing|ive|al|ble|ory|ary|ly|ent|ant|ous|ful|less)$/.test(clause);
  return wordsOf(clause).length <= mostWords && !describes(clause) && !isAdjective ? clause.trimEnd() : undefined;
}

/** The cells under a header such as "Password", and the one beside such a cell. */
export function labelledCells(text: string): CredentialSpan[] {
  const found: CredentialSpan[] = [];
  const lines = text.split("\n");
  let header: (Label | undefined)[] = [];
  let offset = 0;
  lines.forEach((line, at) => {
    const cells = /[|\t]/.test(line) ? cellsOf(line, offset) : [];
    offset += line.length + 1;
    if (cells.length < 2) header = [];
    if (cells.length < 2 || isDelimiterRow(line)) return;
    const labels = cells.map(({ value }) => labelOf(value));
    // Pasted from a sheet, a table has tabs and no delimiter row.
    const isHeader = isDelimiterRow(lines[at + 1] ?? "") || (!line.includes("|") && !header.length);
    cells.forEach(({ value, ...span }, column) => {
      const above = isHeader ? undefined : header[column];
      const label = above ?? labels[column - 1];
      if (!label || labels[column]) return;
      const takesWords = label.isPassword && (above || (cells.length === 2 && !isHeader));
      const isValue = looksSecret(bare(value.split(" ", 1)[0] ?? "")) || (takesWords && !describes(value));
      if (isValue && !isPlaceholder(value)) found.push({ kind: label.kind, ...span });
    });
    if (isHeader) header = labels;
    // A header may have a second row. A label in the first column belongs to its own row.
    else if (isDelimiterRow(lines[at - 1] ?? ""))
      header = labels.map((label, column) => header[column] ?? (column ? label : undefined));
  });
  return found;
}

type Label = CredentialSpan & { isPassword: boolean };

function labelsIn(text: string): Label[] {
  return [...text.matchAll(LABEL)].flatMap(({ index: start, 0: word, 1: password }) => {
    // `clientSecret` and `PGPASSWORD` are labels, and "bypass" is not.
    const isInWord =
      /[A-Za-z]/.test(text[start - 1] ?? "") && !password && !/^[a-z][A-Z]/.test(text.slice(start - 1, start + 1));
    const kind = word.toLowerCase().replace(/[_-]/g, " ");
    return isInWord ? [] : [{ kind, isPassword: password !== undefined, start, end: start + word.length }];
  });
}

/** "Temporary password" and "PIN (office)" are labels. "Password policy" and "Require a password?" are not. */
function labelOf(cell: string): Label | undefined {
  if (!cell || cell.length > 60 || cell.endsWith("?")) return undefined;
  const name = bare(cell.split(/ \(| for /, 1)[0] ?? "").replace(/[ _](?:hash|value|code|\d)$/i, "");
  return labelsIn(name).find(({ end }) => end === name.length);
}

function cellsOf(line: string, offset: number): (Span & { value: string })[] {
  const separator = line.includes("|") ? /(?<!\\)\|/ : "\t";
  let from = offset;
  const cells = line.split(separator).map((cell) => {
    const value = cell.trim();
    const start = from + cell.indexOf(value);
    from += cell.length + 1;
    return { value: unmarked(value).replaceAll("~~", ""), start, end: start + value.length };
  });
  return cells.slice(line.trimStart().startsWith("|") ? 1 : 0, line.trimEnd().endsWith("|") ? -1 : undefined);
}

function isDelimiterRow(line: string): boolean {
  return line.includes("-") && line.includes("|") && !/[^\s|:-]/.test(line);
}
