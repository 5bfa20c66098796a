// How every reader writes what plain words would lose. `text/statements.ts` reads these forms back.
import { oneLine } from "./content.ts";

const PLAIN = "0123456789+-−=()";
const SCRIPTS = { raised: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾", lowered: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎" };
/** Raised only by custom: an ordinal's ending, or a sign that reads the same on the line. */
const ORNAMENT = /^(?:st|nd|rd|th|e|er|re|ème|[ºª°™®©℠*†‡§¶]+)$/;

export type Style = { struck?: boolean; script?: "raised" | "lowered" };

/** A stretch of text in one style. */
export type Run = Style & { text: string };

/** Runs as Markdown. Programs cut text into runs at will, so those of one style are joined first. */
export function styled(runs: Run[]): string {
  const scripts = joined(runs, (a, b) => a.script === b.script && !a.struck === !b.struck);
  const written = scripts.map(({ text, script, struck }) => ({ struck, text: script ? shifted(text, script) : text }));
  return joined(written, (a, b) => !a.struck === !b.struck)
    .map((run) => (run.struck ? struck(run.text) : run.text))
    .join("");
}

function joined(runs: Run[], isAlike: (a: Run, b: Run) => boolean): Run[] {
  const all: Run[] = [];
  for (const run of runs.filter(({ text }) => text)) {
    const last = all.at(-1);
    if (last && isAlike(last, run)) last.text += run.text;
    else all.push({ ...run });
  }
  return all;
}

/** Raised or lowered text that cannot fuse with the figure before it: `$50¹`, `10⁶`, `H₂O`, `480^(a)`. */
export function shifted(text: string, script: "raised" | "lowered"): string {
  return aroundSpaces(text, (core) => {
    if (script === "raised" && ORNAMENT.test(core)) return core;
    if (/^[\d+\-−=(), ]+$/.test(core))
      return core.replace(/[^, ]/g, (sign) => SCRIPTS[script][PLAIN.indexOf(sign)] as string);
    return `${script === "raised" ? "^" : "_"}(${core.replace(/^\((.*)\)$/s, "$1")})`;
  });
}

/** Each line is struck by itself, since a passage may start at any of them. */
export function struck(text: string): string {
  return text.replace(/[^\n]+/g, (line) =>
    aroundSpaces(line, (core) => inParts(core.replaceAll("~~", ""), (part) => `~~${part}~~`)),
  );
}

export function tick(isTicked: boolean): string {
  return isTicked ? "☑" : "☐";
}

/** Only an address that leads out of the document is worth keeping. */
export function link(text: string, address = ""): string {
  if (!/^(?:https?:\/\/|mailto:|tel:)/i.test(address) || text.includes(address)) return text;
  const safe = address.replace(/[\s()<>|]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return aroundSpaces(text, (core) => `[${core.replace(/[[\]]/g, "").replace(/\s+/g, " ")}](${safe})`);
}

/**
 * Text that is not the document's own sentence. A `Note` is its footnote or a speaker's note, and holds. A `Comment` is only
 * somebody's word, and what is `Hidden` was not meant to be seen. Give it a paragraph of its own, unless it is in a table's cell.
 */
export function aside(kind: "Note" | "Comment" | "Hidden", text: string, author?: string): string {
  const bare = (words: string) => oneLine(words).replaceAll("[", "(").replaceAll("]", ")");
  const label = `${kind}${author ? ` by ${bare(author).replaceAll(":", "").slice(0, 100)}` : ""}`;
  return inParts(bare(text), (part) => `[${label}: ${part}]`);
}

/** Marks a long line in parts that fit a passage, so that none loses its mark. */
function inParts(line: string, mark: (part: string) => string): string {
  return (line.match(/\S.{0,700}(?:[.!?](?= )|$)|\S.{0,700}(?= )|\S.{0,700}/g) ?? []).map(mark).join(" ");
}

function aroundSpaces(text: string, change: (core: string) => string): string {
  const core = text.trim();
  const start = text.indexOf(core);
  return core ? `${text.slice(0, start)}${change(core)}${text.slice(start + core.length)}` : text;
}
