import { isRecord, stringifyJson } from "../base/json.ts";
import type { Passage } from "../text/passage.ts";
import { clip } from "../text/phrases.ts";
import { arePlaces } from "../text/places.ts";

/** A passage that may not know where it is from. */
export type Fragment = Partial<Passage> & { text: string };

type Json = Record<string, unknown>;

const REF_KEYS = ["ref", "permalink", "html_url", "web_url", "url", "link", "href", "uri", "path", "file", "key", "id"];
const TITLE_KEYS = ["title", "subject", "heading", "name"];
const BODY_KEYS = ["text", "content", "body", "snippet", "excerpt", "message"];
const AUTHOR_KEYS = ["author", "author_name", "username", "user_name", "user"];
const DATE_KEYS = ["date", "published_date", "published", "updated_at", "created_at"];
const RESULT_LIST =
  /results?|hits|items|matches|messages|documents|docs|records|rows|passages|data|entries|entities|files|pages/i;
const BOOKKEEPING =
  /^(ok|success|score|rank|_?meta(data)?|took|total.*|count|page|limit|offset|.*cursor|has_?more|query|status|request_?id)$/i;
const LONGEST_KEY = 120;
const STATUSES = ["superseded", "archived", "draft", "rejected", "hidden", "snippet", "change"] as const;
const BASE64 = /^(data:[\w/+.-]+;base64,)?[A-Za-z0-9+/\r\n]{200,}={0,2}$/;

/** JSON as things to cite: each object of a list is one, and so is what stands around the lists. */
export function* recordsOf(value: unknown, around: Partial<Passage> = {}): Generator<Fragment> {
  if (isRecord(value)) yield* recordsIn(value, around);
  else if (!Array.isArray(value)) yield* value === null || value === "" ? [] : [{ ...around, text: inline(value) }];
  else if (value.some(isRecord)) for (const item of value) yield* recordsOf(item, around);
  else yield* recordsOf(value.map(inline).join("\n"), around);
}

function* recordsIn(record: Json, around: Partial<Passage>): Generator<Fragment> {
  const labels = labelsOf(record);
  const place = { ...around, ...labels.place };
  const rest: [string, unknown][] = [];
  let [hasLists, hasInner] = [false, false];
  for (const [key, child] of Object.entries(record)) {
    const isList = holdsRecords(key, child);
    hasLists ||= isList;
    if (!isList) rest.push([key, child]);
    for (const fragment of isList ? recordsOf(child, place) : []) {
      hasInner = true;
      yield fragment;
    }
  }
  // The paging fields around an empty list are not evidence.
  const isEmptyEnvelope = hasLists && !hasInner && labels.used.length === 0;
  const fields = rest.filter(([key]) => !labels.used.includes(key) && !(isEmptyEnvelope && BOOKKEEPING.test(key)));
  const lines = fields.flatMap(([key, child]) => linesOf(key, child));
  const text =
    [labels.body, ...lines].filter(Boolean).join("\n") || (hasInner ? "" : (labels.place.title ?? labels.place.ref));
  if (text) yield { ...place, text };
}

function holdsRecords(key: string, value: unknown): boolean {
  if (Array.isArray(value))
    return RESULT_LIST.test(key) ? value.every(isRecord) : value.length > 3 && value.every(isRecord);
  return isRecord(value) && Object.entries(value).some(([innerKey, inner]) => holdsRecords(innerKey, inner));
}

function labelsOf(record: Json) {
  const used: string[] = [];
  const take = (keys: string[], fits = (text: string) => text.length <= 500) => {
    const key = keys.find((key) => typeof record[key] === "string" && record[key] && fits(record[key]));
    if (key) used.push(key);
    return key && inline(record[key]);
  };
  const found = {
    ref: take(REF_KEYS),
    title: take(TITLE_KEYS),
    author: take(AUTHOR_KEYS),
    date: take(DATE_KEYS, (text) => /^\d{4}-\d\d-\d\d$/.test(text)),
    status: take(["status"], (text) => STATUSES.some((status) => status === text)),
    partOf: take(["partOf"]),
    kind: take(["kind"], (text) => text === "message"),
  };
  const body = take(BODY_KEYS, () => true);
  const place: Partial<Passage> = Object.fromEntries(
    Object.entries(found).flatMap(([key, text]) => (text ? [[key, clip(text, 500)]] : [])),
  );
  if (take(["places"], (text) => Boolean(found.partOf) && arePlaces(text))) place.places = String(record.places);
  if (record.ocr === true) used.push("ocr");
  return { place: used.includes("ocr") ? { ...place, ocr: true as const } : place, body, used };
}

function linesOf(key: string, value: unknown): string[] {
  if (value === null || value === "") return [];
  // A key is repeated on each line below it, so a long one would multiply the text.
  if (isRecord(value))
    return Object.entries(value).flatMap(([inner, child]) => linesOf(`${clip(key, LONGEST_KEY)}.${inner}`, child));
  if (!Array.isArray(value)) return [`${key}: ${inline(value)}`];
  if (value.some(isRecord)) return value.flatMap((item) => linesOf(clip(key, LONGEST_KEY), item));
  return [`${key}: ${value.map(inline).join("; ") || "none"}`];
}

function inline(value: unknown): string {
  if (typeof value !== "string") return stringifyJson(value);
  const looksEncoded =
    value.length >= 200 && BASE64.test(value.slice(0, 4000)) && /[A-Z]/.test(value) && /\d/.test(value);
  return looksEncoded ? "(binary data)" : value;
}
