// How the runs and paragraphs of a Word 97 file are set, directly and through their styles.
import { Cursor, type DocFile, type Entry, NOTHING, rangeAt } from "./doc-file.ts";
import type { CellShape, ParagraphSettings, RunSettings } from "./story.ts";

const CODES = {
  ...{ deleted: 0x0800, strike: 0x0837, doubleStrike: 0x2a53, vanish: 0x083c, script: 0x2a48, position: 0x4845 },
  ...{ font: 0x4a4f, symbol: 0x6a09, runStyle: 0x4a30, dataAt: 0x6a03 },
  ...{ inTable: 0x2416, endsRow: 0x2417, outline: 0x2640, list: 0x460b, level: 0x260a, cells: 0xd608, more: 0x6646 },
};
type Name = keyof typeof CODES;
type Settings = Partial<Record<Name, Buffer>>;
type Style = { name?: string; base?: number; paragraph: Buffer; run: Buffer };

const NAMES = new Map(Object.entries(CODES).map(([name, code]) => [code, name as Name]));
/** The size of a setting's value, by the top three bits of its code. Without one, the value states its size. */
const SIZES = [1, 1, 2, 4, 2, 2, undefined, 3];
const SCRIPTS = [undefined, "superscript", "subscript"] as const;
const [DEEPEST_STYLE, TITLE_STYLE, CELL_BYTES] = [10, 62, 20];

export type DocParagraph = ParagraphSettings & { cells?: CellShape[]; inherited: Settings };
export type DocRun = RunSettings & { end: number; symbol?: { font?: string; char: string }; dataAt?: number };

export class DocSettings {
  readonly #file: DocFile;
  readonly #runs: Entry[];
  readonly #paragraphs: Entry[];
  readonly #styles: Style[];
  readonly #chains = new Map<string, Settings>();
  readonly fonts: string[];

  constructor(file: DocFile) {
    this.#file = file;
    this.#runs = file.settings("runs");
    this.#paragraphs = file.settings("paragraphs");
    this.#styles = stylesOf(file.part("styles"));
    this.fonts = fontsOf(file.part("fonts"));
  }

  /** The paragraph whose end mark is at this position. With `cells`, it is the end of a row. */
  paragraphAt(position: number): DocParagraph {
    const { data, changes } = this.#at(this.#paragraphs, position);
    const style = data.length ? data.readUInt16LE(0) : 0;
    const own = settingsIn(data.subarray(2));
    const stored = own.more && new Cursor(this.#file.data.subarray(own.more.readUInt32LE(0)));
    const more = stored && settingsIn(stored.bytes(stored.number()));
    const all = { ...this.#style(style, "paragraph"), ...own, ...more, ...settingsIn(changes) };
    return {
      style: this.#styles[style]?.name,
      inTable: Boolean(all.inTable?.[0]),
      outline: all.outline?.[0],
      list: all.list?.readUInt16LE(0),
      level: all.level?.[0],
      cells: all.endsRow?.[0] ? cellsOf(all.cells) : undefined,
      inherited: this.#style(style, "run"),
    };
  }

  runAt(position: number, { inherited }: DocParagraph): DocRun {
    const { data, changes, end } = this.#at(this.#runs, position);
    const own = { ...settingsIn(data), ...settingsIn(changes) };
    const style = own.runStyle ? this.#style(own.runStyle.readUInt16LE(0), "run") : {};
    const all = { ...inherited, ...style, ...own };
    // From 128 up, a switch keeps or reverses what is under it.
    const isOn = (name: Name) =>
      [inherited, style, own].reduce((under, settings) => {
        const value = settings[name]?.[0] ?? 128;
        return value < 128 ? value > 0 : under !== value > 128;
      }, false);
    const fontAt = (value?: Buffer) => value && this.fonts[value.readUInt16LE(0)];
    return {
      end,
      deleted: isOn("deleted"),
      strike: isOn("strike") || isOn("doubleStrike"),
      vanish: isOn("vanish"),
      vertAlign: SCRIPTS[all.script?.[0] ?? 0],
      position: all.position?.readInt16LE(0),
      font: fontAt(all.font),
      symbol: all.symbol && { font: fontAt(all.symbol), char: all.symbol.readUInt16LE(2).toString(16) },
      dataAt: all.dataAt?.readUInt32LE(0),
    };
  }

  /** The stored settings at a position in the text, and the position up to which they hold. */
  #at(entries: Entry[], position: number) {
    const piece = rangeAt(this.#file.pieces, position);
    if (!piece) throw new RangeError();
    const entry = rangeAt(entries, piece.offset + (position - piece.start) * piece.width);
    const end = entry ? piece.start + Math.ceil((entry.end - piece.offset) / piece.width) : piece.end;
    return { data: entry?.data ?? NOTHING, changes: piece.changes, end: Math.min(end, piece.end) };
  }

  #style(id: number | undefined, kind: "run" | "paragraph", depth = 0): Settings {
    const style = this.#styles[id ?? -1];
    if (!style || depth > DEEPEST_STYLE) return {};
    const key = `${kind} ${id}`;
    const all = this.#chains.get(key) ?? { ...this.#style(style.base, kind, depth + 1), ...settingsIn(style[kind]) };
    this.#chains.set(key, all);
    return all;
  }
}

export function settingsIn(list: Buffer): Settings {
  const settings: Settings = {};
  for (let at = 0; at + 2 < list.length; ) {
    const code = list.readUInt16LE(at);
    const size = SIZES[code >> 13] ?? 1 + (code === CODES.cells ? list.readUInt16LE(at + 2) : list.readUInt8(at + 2));
    const name = NAMES.get(code);
    if (name) settings[name] = list.subarray(at + 2, at + 2 + size);
    at += 2 + size;
  }
  return settings;
}

function cellsOf(row: Buffer = NOTHING): CellShape[] {
  const count = row[2] ?? 0;
  return Array.from({ length: count }, (_, at) => {
    const flags = row[5 + 2 * count + CELL_BYTES * at] ?? 0;
    const joins = (flags & 0x60) === 0x20 ? "vMerge" : flags & 3 ? "hMerge" : undefined;
    return { right: row.readInt16LE(5 + 2 * at), joins };
  });
}

function stylesOf(part: Buffer): Style[] {
  if (!part.length) return [];
  const cursor = new Cursor(part);
  const header = cursor.bytes(cursor.number());
  return Array.from({ length: header.readUInt16LE(0) }, (): Style => {
    const style = new Cursor(cursor.bytes(cursor.number()));
    if (style.isDone) return { paragraph: NOTHING, run: NOTHING };
    const fixed = style.bytes(header.readUInt16LE(2));
    const [builtIn, kind] = [fixed.readUInt16LE(0) & 0xfff, fixed.readUInt16LE(2)];
    style.text(2);
    const list = () => {
      const length = style.isDone ? 0 : style.number();
      return style.bytes(length + (length % 2)).subarray(0, length);
    };
    return {
      // A built-in style's own name is in the author's language.
      name: builtIn === TITLE_STYLE ? "Title" : builtIn >= 1 && builtIn <= 9 ? `Heading ${builtIn}` : undefined,
      base: kind >> 4,
      paragraph: (kind & 15) === 1 ? list().subarray(2) : NOTHING,
      run: (kind & 15) <= 2 ? list() : NOTHING,
    };
  });
}

function fontsOf(part: Buffer): string[] {
  const cursor = new Cursor(part.subarray(4));
  const nameOf = (font: Buffer) => font.toString("utf16le", 39).split("\0")[0] ?? "";
  return Array.from({ length: part.length && part.readUInt16LE(0) }, () =>
    cursor.isDone ? "" : nameOf(cursor.bytes(cursor.number(1))),
  );
}
