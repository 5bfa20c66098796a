import { posix } from "node:path";
import { LIMITS } from "../../base/limits.ts";
import type { Passage } from "../../text/passage.ts";
import { placesOf } from "../../text/places.ts";
import { linesOf, type Piece, splitText } from "../../text/split.ts";
import { isCredentialList } from "../credentials/values.ts";
import { WITHHELD, withhold } from "../credentials/withhold.ts";
import { type Content, checkLines, checkPassages, checkSize } from "../formats/content.ts";
import { formatOf } from "../formats/formats.ts";
import type { Recognise } from "../formats/ocr/scans.ts";
import { readMetadata } from "./metadata.ts";
import { namesOf, ownStatus, type Successor, successorOf } from "./versions.ts";

/** A passage as it is indexed. Its `ref` depends on the working folder, so it is made when it is served. */
export type StoredPassage = Omit<Passage, "ref" | "partOf"> & {
  /** What follows the path in its `ref`: ":12", "#page=3", "#slide=2", "#Sheet1!A12" or nothing. Passages may share one. */
  anchor: string;
  keywords: string;
  names?: string[];
};

/** Metadata for a whole document. Most documents have none. */
export type DocumentMeta = {
  successor?: Successor;
  unread?: string;
  withheld?: string[];
  /** How many of its pages OCR has yet to read. */
  waiting?: number;
  /** It is all pictures, and they have given no text. */
  isTextless?: boolean;
  leftOut?: Content["leftOut"];
};

type Document = { passages: StoredPassage[]; meta?: DocumentMeta };

const WHOLE_FILE = "the whole file";

/** Raise it when the same file would give other passages or terms: every file is then read again. */
export const READER_VERSION = 7;

/** `key` is the path within the folder, with forward slashes. Throws with the reason if the file cannot be read. */
export async function readDocument(key: string, bytes: Uint8Array, recognise?: Recognise): Promise<Document> {
  const format = formatOf(key);
  if (!format) throw new Error("files of this kind are not read");
  checkSize(bytes.length);
  const whole: Document = { passages: [] };
  let { mayBeEmpty } = format;
  for (const content of (await format.readInParts?.(bytes)) ?? [await format.read(bytes, recognise)]) {
    mayBeEmpty ||= Boolean(content.scans?.length);
    const { passages, meta } = await documentOf(key, content, mayBeEmpty);
    if (meta?.withheld?.includes(WHOLE_FILE)) return { passages, meta };
    for (const passage of passages) whole.passages.push(passage);
    checkPassages(whole.passages.length);
    const withheld = [...new Set([whole.meta, meta].flatMap((each) => each?.withheld ?? []))];
    if (meta) whole.meta = { ...meta, ...(withheld.length > 0 && { withheld }) };
  }
  if (!whole.passages.length && !mayBeEmpty) throw new Error("it holds no text");
  return whole;
}

async function documentOf(key: string, content: Content, mayBeEmpty = false): Promise<Document> {
  if (content.leftOut) return { passages: [], meta: { leftOut: content.leftOut } };
  checkLines(content.markdown);
  const { dir, name } = posix.parse(key);
  // One placeholder passage lets a search for its name, or for passwords, report that it was withheld.
  if (isCredentialList(name, content.markdown))
    return {
      meta: { withheld: [WHOLE_FILE] },
      passages: [{ title: name, keywords: `${dir} password`, text: WITHHELD, anchor: "" }],
    };
  const [safe, safeTitle] = [await withhold(content.markdown), await withhold(content.title ?? "")];
  const withheld = [...new Set([...safe.kinds, ...safeTitle.kinds, ...(content.withheld ?? [])])];
  const { metadata, body } = readMetadata(safe.text);
  metadata.title ??= safeTitle.text || undefined;
  metadata.date ??= content.date;
  const { id, author, date, description, tags } = metadata;
  const pieces = splitText(body, undefined, LIMITS.documentPassages);
  if (!pieces.length && !mayBeEmpty) return { passages: [] };
  const summary = description ?? metadata.title;
  if (!pieces.length && summary) pieces.push({ headings: [], text: summary, line: 1 });

  const top = content.untitled ? undefined : topHeading(pieces);
  const title = metadata.title ?? top ?? (/^(index|readme)$/i.test(name) && dir ? posix.basename(dir) : name);
  const label = id && !title.includes(id) ? `${id} ${title}` : title;
  const shared = { date, author, status: ownStatus(key, metadata), names: namesOf(metadata) };
  const { anchorAt = () => "" } = content;
  const meta = {
    successor: successorOf(key, metadata),
    unread: content.unread,
    ...(withheld.length > 0 && { withheld }),
  };
  return {
    meta: meta.successor || meta.unread || meta.withheld ? meta : undefined,
    passages: pieces.map(({ headings, text, line, rows }, index) => ({
      ...shared,
      ...content.traitsAt?.(line),
      title: [label, ...new Set(headings.filter((heading) => heading !== top && heading !== title))].join(" › "),
      // The description covers the whole document, so only the first passage is indexed under it.
      keywords: [dir, name, top, author, ...tags, index ? "" : description].filter(Boolean).join(" "),
      text,
      anchor: anchorAt(line),
      ...((/^\|/m.test(text) || anchorAt(line).includes("!")) && {
        places: placesOf(linesOf({ text, line, rows }).map(anchorAt)),
      }),
    })),
  };
}

/** Whether a document is a list of credentials, of which nothing is kept. */
export function isWithheld(passages: { text: string }[]): boolean {
  return passages.length === 1 && passages[0]?.text === WITHHELD;
}

/** The single top-level heading, if there is one near the start. */
function topHeading(pieces: Piece[]): string | undefined {
  if (!pieces.slice(0, 3).some(({ headings }) => headings.length)) return undefined;
  const tops = new Set(pieces.flatMap(({ headings }) => headings[0] ?? []));
  return tops.size === 1 ? [...tops][0] : undefined;
}
