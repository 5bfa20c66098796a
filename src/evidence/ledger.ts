import { digestOf } from "../base/digest.ts";
import type { Source } from "../log/result.ts";
import { factsAbout, type Passage } from "../text/passage.ts";

export type Ledger = ReadonlyMap<string, Source>;

/** A reference to the call itself differs with each wording of a query, while the passage is the same. */
function refKey({ ref }: Passage, tool: string): string {
  return ref.startsWith(`${tool} `) ? tool : ref;
}

/** Identifies a passage across runs, without storing its text. */
export function passageKey(passage: Passage, tool: string): string {
  return digestOf([refKey(passage, tool), passage.text]).slice(0, 16);
}

/**
 * Gives ids to a result's passages, counting on from `issued`. One that the ledger has keeps its id, and so does one
 * that an earlier answer of the conversation cited, by `earlierIds`.
 */
export function enter(
  ledger: Ledger,
  issued: number,
  tool: string,
  passages: Passage[],
  earlierIds?: Record<string, string>,
) {
  const keyOf = (passage: Passage) => `${refKey(passage, tool)}\n${passage.text}`;
  const texts = new Set(passages.map(({ text }) => text));
  const known = new Map<string, Source>();
  for (const source of ledger.values()) if (texts.has(source.text)) known.set(keyOf(source), source);
  const fresh: Source[] = [];
  const found = new Set<Source>();
  let last = issued;
  for (const passage of passages) {
    let source = known.get(keyOf(passage));
    if (!source) {
      source = { id: earlierIds?.[passageKey(passage, tool)] ?? `S${++last}`, tool, ...passage };
      known.set(keyOf(passage), source);
      fresh.push(source);
    }
    found.add(source);
  }
  return { found: [...found], fresh };
}

/** All that a passage says, with what is known about it: a claim may name its author or its date. */
export function fullText({ title, text, ...facts }: Passage): string {
  return `${[title, ...factsAbout(facts)].filter(Boolean).join(". ")}.\n\n${text}`;
}

const SHORT = 60;

/** Passages as the model reads them. Their text is quoted line by line, so it cannot pass for a header or for Warrant. */
export function present(sources: Source[], earlier: Source[] = []): string {
  const sent = new Map(earlier.map(({ text, id }) => [text, id]));
  return sources
    .map((source, at) => {
      const { id, title, text } = source;
      const place = placeOf(source);
      const previous = sources[at - 1];
      const isNewPlace = place !== title && !(previous && placeOf(previous) === place);
      const isNewTitle = !(previous?.title === title && placeOf(previous) === place);
      const header = [isNewTitle && title, ...factsAbout(source), isNewPlace && place].filter(Boolean).join(" | ");
      const twin = text.length > SHORT && sent.get(text);
      if (!twin) sent.set(text, id);
      return `[${id}] ${header.replace(/\s+/g, " ")}\n${twin ? `(the same text as ${twin})` : quoted(text)}`;
    })
    .join("\n");
}

export function quoted(text: string): string {
  return `> ${text.trim().replace(/[\r\n\u2028\u2029]+/g, "\n> ")}`;
}

function placeOf({ partOf, ref, tool }: Source): string {
  return partOf ?? (ref.startsWith(`${tool} `) ? "" : ref);
}

const byName = new WeakMap<Ledger, { size: number; named: Map<string, Source[]> }>();

/** The passages that a URL, a path, a file's name, a record's id or a title stands for. */
export function referredTo(reference: string, ledger: Ledger): Source[] {
  const known = byName.get(ledger);
  const named = known?.size === ledger.size ? known.named : namesIn(ledger);
  byName.set(ledger, { size: ledger.size, named });
  return named.get(bare(reference)) ?? [];
}

function namesIn(ledger: Ledger): Map<string, Source[]> {
  const named = new Map<string, Source[]>();
  for (const source of ledger.values()) {
    const { ref, partOf = "", title } = source;
    const paths = [ref, ref.replace(/:\d+$/, ""), partOf].flatMap((path) =>
      bare(path)
        .split("/", 20)
        .map((_, at, steps) => steps.slice(at).join("/")),
    );
    const ids = `${title} ${ref}`.split(/[^\w-]+/).filter((word) => /^[A-Z]{2,8}-\d+$/.test(word));
    for (const name of new Set([...paths, ...[ref, ...ids, title, title.split(" › ")[0] ?? ""].map(bare)]))
      if (name.length > 2) named.get(name)?.push(source) ?? named.set(name, [source]);
  }
  return named;
}

function bare(reference: string): string {
  return reference.toLowerCase().replace(/^https?:\/\/|(?<=.)#.*|\/$|["“”]/gs, "");
}
