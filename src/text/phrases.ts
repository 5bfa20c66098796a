import { closest, distance } from "fastest-levenshtein";
import { stringifyJson } from "../base/json.ts";

/** On one line, and cut to fit. */
export function clip(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export function grouped(whole: number): string {
  // Bounded: a number has 21 digits at most.
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** With a full stop at its end. */
export function asSentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

/** " Did you mean …?" if one of the choices is near the mistyped word; else nothing. */
export function didYouMean(word: string, choices: string[]): string {
  if (choices.length === 0 || word.length > 200) return "";
  const nearest = choices.find((choice) => choice.endsWith(`__${word}`)) ?? closest(word, choices);
  const isNear =
    nearest.includes(word) || word.includes(nearest) || distance(word, nearest) <= Math.max(2, word.length / 2);
  return isNear ? ` Did you mean "${nearest}"?` : "";
}

// Controls, and the invisible characters that reorder or hide text. Joiners stay, since scripts and emoji need them.
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const UNSEEN_OR_BLANK = /(?![\n ])[\p{C}\p{Z}\p{DI}\u2800]/gu;

/** Text that a terminal shows and does not obey. */
export function printable(text: string): string {
  return text.replace(UNSEEN, escaped);
}

/** JSON for a person to approve: whole, and with every character visible. */
export function exactly(value: unknown, indent = 0): string {
  return stringifyJson(value, indent).replace(UNSEEN_OR_BLANK, escaped);
}

function escaped(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** `2027-01-02 16:42:33`, in local time. `Intl` would take 15 ms to load. */
export function localTime(time: number | string | Date): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

const GAPS_NAMED = 10;

/** The first few gaps about files, each once, and a count of the rest. */
export function fewGaps(all: string[]): string[] {
  const gaps = [...new Set(all)];
  const omitted = gaps.splice(GAPS_NAMED).length;
  return omitted ? [...gaps, `${omitted} more could not be read; \`warrant index\` lists them.`] : gaps;
}

const PATHS_NAMED = 10;

/** A line on what was left out for one reason. */
export function leftOutLine({ reason, paths }: { reason: string; paths: string[] }): string {
  const more = paths.length > PATHS_NAMED ? ` and ${grouped(paths.length - PATHS_NAMED)} more` : "";
  return `${reason} (${grouped(paths.length)}): ${paths.slice(0, PATHS_NAMED).join(", ")}${more}`;
}
