import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isRecord, nestedDeeperThan, parseJson, stringifyJson } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import type { Passage } from "../text/passage.ts";
import { clip, count } from "../text/phrases.ts";
import { linesOf, splitText } from "../text/split.ts";
import { words } from "../text/words.ts";
import { type Fragment, recordsOf } from "./records.ts";

export type Extract = { error: string } | { passages: Passage[]; gaps: string[]; notices: string[]; notes: string[] };

const LONGEST_WHOLE = 1200;
const LONGEST_PREFACE = 200;
const MOST_REMARKS = 100;
const NOTHING_FOUND =
  /^\W*(?:(?:found |there (?:are|were) )?(?:no|0|zero)\b[\w\s]{0,30}\b(?:results?|match(?:es|ing)|hits?|found)\b|nothing (?:was )?(?:found|match))[^.\n]{0,200}\.?(?: try [^\n]*)?$/i;
const ADDRESS_LINE = /^\W{0,6}(?:(?:url|link|source|permalink)\W{1,5})?(https?:\/\/[^\s<>]+)>?$/im;
const RECORD_START = /^(?:[-*] |\d{1,3}[.)] )?\[((?=[^\]\n]{0,60}\d)[A-Za-z][\w./#:-]{1,60})\]:? (?=\S)/gm;
const TITLE_LINE = /^\W{0,6}title\W{1,5}(.+)$/im;

/** Any server's result as passages, each fact once. Errors and empty results give none. */
export function extract(result: CallToolResult, call: { tool: string; args: unknown }): Extract {
  const { content = [], structuredContent } = result;
  const written = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const wrapped = wrappedText(structuredContent);
  const texts = wrapped === undefined ? written : [...new Set([...written, wrapped])];
  const structured = wrapped === undefined ? structuredContent : undefined;
  const data = structured ?? (texts.length === 1 ? asJson(texts[0] ?? "") : undefined);
  if (result.isError || reportsError(data)) {
    return { error: clip(texts.join(" ") || stringifyJson(structured) || "no reason was given", 600) };
  }
  const isFindings = isRecord(data) && Array.isArray(data.passages);
  const [gaps, notices] = isFindings ? [remarks(data.gaps), remarks(data.notices)] : [[], []];
  let isCut = false;
  const upToLimit = <T>(items: Iterable<T>): T[] => {
    const kept: T[] = [];
    for (const item of items) {
      if (kept.length === LIMITS.resultPassages) {
        isCut = true;
        break;
      }
      kept.push(item);
    }
    return kept;
  };
  const fragments = isFindings
    ? upToLimit(recordsOf(data.passages))
    : once(upToLimit(recordsOf(structured ?? null)), upToLimit(lazyFlatMap(texts, fragmentsOf)));
  const passages = upToLimit(
    lazyFlatMap([...fragments, ...upToLimit(lazyFlatMap(content, attached))], (fragment) =>
      isFinding(fragment) ? cut(passageOf(fragment, call)) : [],
    ),
  );
  const limit = count(LIMITS.resultPassages, "passage");
  if (isCut) gaps.unshift(`A result of ${call.tool} is over the limit of ${limit}, so the rest of it was not read.`);
  return { passages, gaps, notices, notes: remarks(content.flatMap(noteOn)) };
}

function* lazyFlatMap<From, To>(items: Iterable<From>, map: (item: From) => Iterable<To>): Generator<To> {
  for (const item of items) yield* map(item);
}

function isFinding({ text }: Fragment): boolean {
  return text.trim() !== "" && !NOTHING_FOUND.test(text.trim().slice(0, 400));
}

/** Each remark is recorded or shown by itself, so their number is bounded too. */
function remarks(list: unknown): string[] {
  if (!Array.isArray(list)) return [];
  const kept = list
    .slice(0, MOST_REMARKS)
    .map((item) => clip(typeof item === "string" ? item : stringifyJson(item), 400));
  return list.length > kept.length ? [...kept, `There are ${list.length - kept.length} more like these.`] : kept;
}

/** SDKs wrap a tool's plain text as `{"result": "…"}`, which is no structure. */
function wrappedText(structured: unknown): string | undefined {
  if (!isRecord(structured) || Object.keys(structured).length !== 1) return undefined;
  const text = structured.result ?? structured.content;
  return typeof text === "string" ? text : undefined;
}

function asJson(text: string): unknown {
  const value = /^\s*[[{]|^null$/.test(text) ? parseJson(text) : undefined;
  return nestedDeeperThan(LIMITS.jsonDepth, value) ? undefined : value;
}

/** Many servers pass an API's failure on as an ordinary result. */
function reportsError(data: unknown): boolean {
  if (!isRecord(data) || !data.error) return false;
  return data.ok === false || data.success === false || Object.keys(data).length === 1;
}

function fragmentsOf(text: string): Iterable<Fragment> {
  const json = asJson(text);
  if (json !== undefined) return recordsOf(json);
  const records = labelledRecords(text);
  if (records.length > 0) return records;
  const blocks = text.split(/\n-*[ \t\r]*\n/);
  const addressed = blocks.map((block) => ADDRESS_LINE.exec(block)?.[1]);
  // A list of hits, as search servers write it, and not a document that happens to hold a link.
  if (addressed.filter(Boolean).length < blocks.length * 0.6) return [{ text }];
  return blocks.map((block, at) => {
    const title = TITLE_LINE.exec(block)?.[1];
    return { text: block, ...(addressed[at] && { ref: addressed[at] }), ...(title && { title: clip(title, 200) }) };
  });
}

/** Text written as `[POL-114] text` records: each runs to the next, and is referred to by its id. */
function labelledRecords(text: string): Fragment[] {
  // An id like the ledger's own could pass for another passage.
  const starts = [...text.matchAll(RECORD_START)].filter(([, id = ""]) => !/^S\d+$/i.test(id));
  const preface = text.slice(0, starts[0]?.index).trim();
  // More than a line or two before the first is a document that happens to hold such lines.
  if (starts.length === 0 || preface.length > LONGEST_PREFACE) return [];
  const records = starts.map(({ 0: label, 1: ref, index }, at) => ({
    ref,
    text: text.slice(index + label.length, starts[at + 1]?.index),
  }));
  return preface ? [{ text: preface }, ...records] : records;
}

/** Servers often give the same data twice, as structure and as text. */
function once(structured: Fragment[], written: Fragment[]): Fragment[] {
  if (structured.length === 0 || written.length === 0) return [...structured, ...written];
  const wordsOf = (fragments: Fragment[]) =>
    new Set(fragments.flatMap((fragment) => words(Object.values(fragment).join(" "))));
  const inStructured = wordsOf(structured);
  const additions = written.filter((fragment) => {
    const own = [...wordsOf([fragment])];
    const novel = own.filter((word) => !inStructured.has(word));
    return novel.length > Math.min(8, own.length * 0.15) || novel.some((word) => /\d{2}/.test(word));
  });
  const inAdditions = wordsOf(additions);
  return [...inStructured].every((word) => inAdditions.has(word)) ? additions : [...structured, ...additions];
}

function attached(block: ContentBlock): Iterable<Fragment> {
  if (block.type === "resource_link") {
    const title = block.title ?? block.name;
    return [{ ref: block.uri, title, text: block.description || title, status: "snippet" }];
  }
  if (block.type !== "resource" || !("text" in block.resource)) return [];
  return lazyFlatMap(fragmentsOf(block.resource.text), (fragment) => [{ ref: block.resource.uri, ...fragment }]);
}

function noteOn(block: ContentBlock): string[] {
  if (block.type === "image" || block.type === "audio")
    return [`(${block.type}, ${clip(block.mimeType, 40)}: not shown)`];
  return block.type === "resource" && "blob" in block.resource
    ? [`(binary file ${clip(block.resource.uri, 200)}: not shown)`]
    : [];
}

function passageOf(fragment: Fragment, call: { tool: string; args: unknown }): Passage {
  // Other servers do not say which of their records are messages.
  const isMessage = fragment.author !== undefined && /slack|message|thread|chat/i.test(call.tool);
  return {
    ...placeOf(call),
    ...(fragment.ref && { title: fragment.ref }),
    ...(isMessage && { kind: "message" }),
    ...fragment,
  };
}

/** With no reference of its own, a passage refers to what the call asked for, or else to the call. */
function placeOf({ tool, args }: { tool: string; args: unknown }): { ref: string; title: string } {
  const named =
    isRecord(args) && [args.url, args.uri, args.ref, args.path].find((value) => typeof value === "string" && value);
  const ref = named ? clip(String(named), 500) : clip(`${tool} ${stringifyJson(args)}`, 160);
  return { ref, title: named ? ref : tool };
}

function cut(passage: Passage): Passage[] {
  if (passage.text.length <= LONGEST_WHOLE) return [{ ...passage, text: passage.text.trim() }];
  const places = passage.places?.split(" ");
  return splitText(passage.text, undefined, LIMITS.resultPassages).map((piece) => ({
    ...passage,
    title: [passage.title, ...piece.headings.slice(-2)].join(" › "),
    text: piece.text,
    ...(places && {
      places: linesOf(piece)
        .map((line) => places[line - 1])
        .join(" "),
    }),
  }));
}
