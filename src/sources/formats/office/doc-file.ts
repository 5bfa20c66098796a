// The structures of a Word 97 file, by Microsoft's specification [MS-DOC].
import iconv from "iconv-lite";
import { checkParts, checkSize } from "../content.ts";
import { streamsOf } from "./compound.ts";

/** Each structure's place in the header's list of them. */
const PARTS = {
  ...{ styles: 1, footnoteMarks: 2, footnoteTexts: 3, commentMarks: 4, commentTexts: 5, runs: 12, paragraphs: 13 },
  ...{ fonts: 15, pieces: 33, authors: 36, shapes: 40, endnoteMarks: 46, endnoteTexts: 47, boxTexts: 56 },
  ...{ lists: 73, listUses: 74 },
};
/** The texts of a document follow one another in this order. */
const STORIES = ["body", "footnote", "margins", "macros", "comment", "endnote", "boxes", "marginBoxes"] as const;
const [WORD_97, ENCRYPTED, SECOND_TABLE, ONE_BYTE] = [0xa5ec, 0x100, 0x200, 2 ** 30];
const PAGE = 512;
export const NOTHING: Buffer = Buffer.alloc(0);

export type Range = { start: number; end: number };
export type Entry = Range & { data: Buffer };
/** A stretch of text as it is stored. `offset` is its place in the file, and `changes` are settings added by a fast save. */
type Piece = Range & { offset: number; width: number; changes: Buffer };

export class DocFile {
  readonly #main: Buffer;
  readonly #table: Buffer;
  readonly data: Buffer;
  readonly pieces: Piece[];
  readonly text: string;

  constructor(bytes: Uint8Array) {
    const stream = streamsOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    this.#main = stream("WordDocument");
    const flags = this.#main.length ? this.#main.readUInt16LE(10) : 0;
    if (flags & ENCRYPTED || stream("EncryptedPackage").length) throw new Refusal("it is locked with a password");
    if (!this.#main.length) throw new Refusal("it is not what its name says");
    if (this.#main.readUInt16LE(0) !== WORD_97) throw new Refusal("it is from Word 95 or older; save it as .docx");
    this.#table = stream(flags & SECOND_TABLE ? "1Table" : "0Table");
    this.data = stream("Data");
    this.pieces = piecesOf(this.part("pieces"));
    const length = this.pieces.at(-1)?.end ?? 0;
    if (length > this.#main.length) throw new RangeError();
    checkSize(length, " when unpacked");
    this.text = this.pieces
      .map(({ start, end, offset, width }) => {
        const stored = this.#main.subarray(offset, offset + (end - start) * width);
        return width === 1 ? iconv.decode(stored, "cp1252") : stored.toString("utf16le");
      })
      .join("");
    if (this.text.length !== length) throw new RangeError();
  }

  /** With `andRest`, it runs to the end of its stream, since the levels of lists lie past the stated length. */
  part(name: keyof typeof PARTS, andRest = false): Buffer {
    const at = 0x9a + 8 * PARTS[name];
    const [offset, length] = [this.#main.readUInt32LE(at), this.#main.readUInt32LE(at + 4)];
    return length ? this.#table.subarray(offset, andRest ? undefined : offset + length) : NOTHING;
  }

  story(name: (typeof STORIES)[number]): Range {
    const lengthOf = (at: number) => this.#main.readUInt32LE(0x4c + 4 * at);
    const index = STORIES.indexOf(name);
    const start = STORIES.slice(0, index).reduce((sum, _, at) => sum + lengthOf(at), 0);
    if (start + lengthOf(index) > this.text.length) throw new RangeError();
    return { start, end: start + lengthOf(index) };
  }

  /** The settings of runs or of paragraphs, by their place in the file. A paragraph's start with the number of its style. */
  settings(kind: "runs" | "paragraphs"): Entry[] {
    let count = 0;
    return entriesOf(this.part(kind), 4).flatMap(({ data }) => {
      const page = this.#main.subarray((data.readUInt32LE(0) % 2 ** 22) * PAGE).subarray(0, PAGE);
      const [entries, size] = [page.readUInt8(PAGE - 1), kind === "runs" ? 1 : 13];
      count += entries;
      checkParts(count, "elements");
      return entriesOf(page.subarray(0, 4 + entries * (4 + size)), size).map((entry) => {
        const at = 2 * entry.data.readUInt8(0);
        const length = page.readUInt8(at);
        const take = (from: number, bytes: number) => ({ ...entry, data: page.subarray(from, from + bytes) });
        if (!at) return take(0, 0);
        if (kind === "runs") return take(at + 1, length);
        return length ? take(at + 1, 2 * length - 1) : take(at + 2, 2 * page.readUInt8(at + 1));
      });
    });
  }
}

/** A sound file that cannot be read, as opposed to a damaged one. */
export class Refusal extends Error {}

/** Word's usual table: a list of rising positions, then data of one size for each range between them. */
export function entriesOf(table: Buffer, size: number): Entry[] {
  const count = Math.max(Math.floor((table.length - 4) / (4 + size)), 0);
  checkParts(count, "elements");
  return Array.from({ length: count }, (_, at) => {
    const from = 4 * (count + 1) + size * at;
    const [start, end] = [table.readUInt32LE(4 * at), table.readUInt32LE(4 * at + 4)];
    // The last position of some tables means nothing.
    if (end < start && at < count - 1) throw new RangeError();
    return { start, end, data: table.subarray(from, from + size) };
  });
}

export function rangeAt<T extends Range>(ranges: T[], position: number): T | undefined {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle] as T).end <= position) low = middle + 1;
    else high = middle;
  }
  return ranges[low];
}

/** Reads one value after another. */
export class Cursor {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  get isDone(): boolean {
    return !this.#rest.length;
  }

  bytes(count: number): Buffer {
    const taken = this.#rest.subarray(0, count);
    this.#rest = this.#rest.subarray(count);
    return taken;
  }

  number(size = 2): number {
    return this.bytes(size).readUIntLE(0, size);
  }

  /** A text that follows its length. `ending` is the number of bytes after it. */
  text(ending = 0): string {
    const text = this.bytes(2 * this.number()).toString("utf16le");
    this.bytes(ending);
    return text;
  }
}

/** The settings that a piece can hold in short form: deleted, struck, hidden, raised or lowered, and struck twice. */
const SHORT_FORMS = new Map([
  [0x41, [0x00, 0x08]],
  [0x57, [0x37, 0x08]],
  [0x5c, [0x3c, 0x08]],
  [0x68, [0x48, 0x2a]],
  [0x73, [0x53, 0x2a]],
]);

function piecesOf(part: Buffer): Piece[] {
  const cursor = new Cursor(part);
  const lists: Buffer[] = [];
  while (cursor.number(1) === 1) checkParts(lists.push(cursor.bytes(cursor.number())), "elements");
  return entriesOf(cursor.bytes(cursor.number(4)), 8).map(({ start, end, data }) => {
    const [place, change] = [data.readUInt32LE(2), data.readUInt16LE(6)];
    const short = SHORT_FORMS.get((change >> 1) & 0x7f);
    const changes = (change & 1 ? lists[change >> 1] : short && Buffer.from([...short, change >> 8])) ?? NOTHING;
    return {
      start,
      end,
      changes,
      ...(place & ONE_BYTE ? { offset: (place - ONE_BYTE) / 2, width: 1 } : { offset: place, width: 2 }),
    };
  });
}
