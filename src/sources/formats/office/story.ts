// RTF and Word 97 keep a text as a stream with marks for the ends of paragraphs, cells and rows. This builds Word's elements from it.
import { checkParts } from "../content.ts";
import { type Element, element, textIn } from "../tree.ts";

/** Named as in a .docx. */
export type RunSettings = {
  strike?: boolean;
  vanish?: boolean;
  deleted?: boolean;
  vertAlign?: "superscript" | "subscript";
  position?: number;
  font?: string;
};
export type ParagraphSettings = { inTable?: boolean; style?: string; outline?: number; list?: number; level?: number };
/** `right` is in twips. */
export type CellShape = { right: number; joins?: "hMerge" | "vMerge" };
/** `kind` is 1 for a box and 2 for a drop-down. */
export type FormField = { kind?: number; result?: number; preset?: number; entries: string[] };

/** Borders this close, in twips, are one. */
const BORDER_STEP = 40;
/** The result of a form field that nobody changed. */
const UNCHANGED = 25;

export class Story {
  readonly #emit: (block: Element) => void;
  #runs: Element[] = [];
  #paragraphs: Element[] = [];
  #cells: Element[][] = [];
  #rows: Element[] = [];
  #count = 0;

  constructor(emit: (block: Element) => void) {
    this.#emit = emit;
  }

  add(content: Element, { strike, vanish, deleted, vertAlign, position, font }: RunSettings = {}): void {
    if (deleted && content.name !== "fldChar") return;
    checkParts(++this.#count, "elements");
    const settings = values({ strike, vanish, vertAlign, position });
    this.#runs.push(element("r", {}, [element("rPr", {}, [...settings, element("rFonts", { ascii: font })]), content]));
  }

  endParagraph({ inTable, style, outline, list, level }: ParagraphSettings): void {
    checkParts(++this.#count, "elements");
    const numbering = element("numPr", {}, values({ numId: list, ilvl: level }));
    const settings = element("pPr", {}, [...values({ pStyle: style, outlineLvl: outline }), numbering]);
    const paragraph = element("p", {}, [settings, ...this.#runs]);
    this.#runs = [];
    if (inTable) return void this.#paragraphs.push(paragraph);
    this.#endTable();
    this.#emit(paragraph);
  }

  endCell(settings: ParagraphSettings): void {
    this.endParagraph({ ...settings, inTable: true });
    this.#cells.push(this.#paragraphs);
    this.#paragraphs = [];
  }

  /** A cell's width stands for its span, which may be in any unit. */
  endRow(shapes: CellShape[]): void {
    let left = 0;
    const cells = this.#cells.map((paragraphs, at) => {
      const { right = 0, joins } = shapes[at] ?? {};
      const gridSpan = Math.max(Math.round(right / BORDER_STEP) - left, 1);
      left += gridSpan;
      const isJoined = joins && !paragraphs.some((paragraph) => textIn(paragraph).trim());
      const settings = [...values({ gridSpan }), ...(isJoined ? [element(joins)] : [])];
      return element("tc", {}, [element("tcPr", {}, settings), ...paragraphs]);
    });
    this.#rows.push(element("tr", {}, cells));
    this.#cells = [];
  }

  end(): void {
    this.endParagraph({});
  }

  #endTable(): void {
    if (this.#cells.length) this.endRow([]);
    if (this.#rows.length) this.#emit(element("tbl", {}, this.#rows));
    for (const paragraph of this.#paragraphs) this.#emit(paragraph);
    [this.#rows, this.#paragraphs] = [[], []];
  }
}

/** A story whose blocks become the children of an element. */
export function storyIn(parent: Element): Story {
  return new Story((block) => parent.children.push(block));
}

export function fieldMark(type: "begin" | "separate" | "end"): Element {
  return element("fldChar", { fldCharType: type });
}

export function formData({ kind, result, preset, entries }: FormField): Element {
  const chosen = (result === UNCHANGED ? undefined : result) ?? preset ?? 0;
  const list = [...values({ result: chosen }), ...entries.map((val) => element("listEntry", { val }))];
  const field = kind === 1 ? element("checkBox", {}, values({ checked: chosen })) : element("ddList", {}, list);
  return element("ffData", {}, kind ? [field] : []);
}

/** Settings in Word's form, `<w:name w:val="…"/>`. */
export function values(settings: Record<string, string | number | boolean | undefined>): Element[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    value === undefined ? [] : element(name, { val: String(value) }),
  );
}
