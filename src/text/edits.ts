import type { Passage } from "./passage.ts";
import { statementsOf } from "./statements.ts";
import { terms } from "./words.ts";

/** How one sentence differs between two versions: reworded, added (no `was`) or removed (no `now`). */
export type Edit = { was?: string; now?: string };

/** The first line of a `change` passage about a whole document. */
export const WHOLE_DOCUMENT = { added: "This document was added.", deleted: "This document was deleted." };

const REWORDED = 0.35;
// How far apart, among the changed sentences, a rewording is looked for. It keeps the work linear.
const WINDOW = 60;

/** The share of their terms that two texts have in common. */
export function likeness(a: Set<string>, b: Set<string>): number {
  const common = [...a].filter((term) => b.has(term)).length;
  return common / (a.size + b.size - common || 1);
}

/** How one list of sentences differs from another. Order, case and punctuation are no difference. */
export function editsBetween(before: string[], after: string[]): Edit[] {
  const removed = without(before, after).map((text) => ({ text, terms: new Set(terms(text)), isPaired: false }));
  const added = without(after, before);
  const edits = added.map((now, at): Edit => {
    const own = new Set(terms(now));
    const centre = Math.round((at * removed.length) / added.length);
    const near = removed.slice(Math.max(0, centre - WINDOW), centre + WINDOW).filter(({ isPaired }) => !isPaired);
    const [best] = near.map((old) => ({ old, share: likeness(own, old.terms) })).sort((a, b) => b.share - a.share);
    if (!best || best.share < REWORDED) return { now };
    best.old.isPaired = true;
    return { was: best.old.text, now };
  });
  return [...edits, ...removed.filter(({ isPaired }) => !isPaired).map(({ text }) => ({ was: text }))];
}

/** An edit as the lines of a `change` passage. */
export function writeEdit({ was, now }: Edit): string {
  return was && now ? `Was: ${was}\nNow: ${now}` : now ? `Added: ${now}` : `Removed: ${was}`;
}

/** The edits of a `change` passage. */
export function editsIn(passage: Pick<Passage, "text" | "status">): Edit[] {
  const edits: Edit[] = [];
  for (const { edit, standing, text } of statementsOf(passage)) {
    if (edit === undefined) continue;
    const side = standing === "superseded" ? "was" : "now";
    edits[edit] = { ...edits[edit], [side]: [edits[edit]?.[side], text].filter(Boolean).join(" ") };
  }
  return edits.filter(Boolean);
}

function without(sentences: string[], others: string[]): string[] {
  const essence = (text: string) =>
    text
      .toLowerCase()
      .match(/-?[\p{L}\p{N}\p{M}]+|[\p{Sc}%<>≤≥]/gu)
      ?.join(" ") ?? "";
  const known = new Set(["", ...others.map(essence)]);
  return sentences.filter((text) => !known.has(essence(text)) && known.add(essence(text)));
}
