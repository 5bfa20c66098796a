// Word's elements as Markdown. The readers of .rtf and .doc build the same elements, so all three read alike.
import { blocks, type Content, heading, prose } from "../content.ts";
import { aside, shifted } from "../marks.ts";
import { numberer, setting, spelled } from "../numbering.ts";
import { attribute, child, childrenOf, type Element, findAll, textIn } from "../tree.ts";
import { type Cell, countOf, flatRows, mergedTable } from "./cells.ts";
import { officeEquation } from "./equation.ts";
import { Inline, type Look } from "./inline.ts";
import { symbol, UNKNOWN_SIGN } from "./symbols.ts";
import { embedded, Fields, fillControls, labelOf, withAnchor } from "./word-fields.ts";
import { type WordStyle, WordStyles } from "./word-styles.ts";

/** The addresses of a part's links, by id. */
export type Addresses = Map<string | undefined, string>;
/** A text of its own: the body, a header or a note. */
type Story = { addresses?: Addresses; fields: Fields };
type Parts = {
  styles?: Element;
  numbering?: Element;
  addresses?: Addresses;
  drawings?: Map<string | undefined, string>;
};
type Place = Story & { line: Inline; style: WordStyle };

const CHARACTERS = new Map(Object.entries({ tab: " ", ptab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** Properties, tracked deletions, and ruby text (pronunciation guides). */
const SKIPPED = new Set(["pPr", "rPr", "sdtPr", "del", "moveFrom", "rt"]);
const BLOCKS = ["p", "tbl", "sdt", "altChunk"];

export class WordDocument {
  readonly #styles: WordStyles;
  readonly #numberOf: ReturnType<typeof numberer>;
  /** By the name of the element that refers to it, and its id. */
  readonly #notes = new Map<string, { note: Element; addresses?: Addresses }>();
  readonly #counts = { footnote: 0, endnote: 0 };
  readonly #margins = new Set<string>();
  readonly #parts: string[] = [];
  readonly #unread = new Set<string>();
  readonly #body: Story;
  readonly #drawings: Parts["drawings"];

  constructor({ styles, numbering, addresses, drawings }: Parts) {
    this.#drawings = drawings;
    this.#styles = new WordStyles(styles);
    this.#numberOf = numberer(numbering);
    this.#body = { addresses, fields: new Fields() };
  }

  /** Add a `footnote`, `endnote` or `comment` before the block that refers to it. */
  addNote(note: Element, addresses?: Addresses): void {
    fillControls(note);
    this.#notes.set(`${note.name}Reference ${attribute(note, "id")}`, { note, addresses });
  }

  addMargin(margin: Element, addresses?: Addresses): void {
    fillControls(margin);
    for (const text of this.#flat(margin, { addresses, fields: new Fields() })) this.#margins.add(text);
  }

  addBlock(block: Element): void {
    fillControls(block);
    this.#parts.push(this.#block(block, this.#body));
  }

  content(): Content {
    // Headers and footers often hold the id and the date, so they come first, once each.
    const markdown = blocks([...[...this.#margins].filter((text) => /\p{L}/u.test(text)), ...this.#parts]);
    const unread = [...this.#unread].join(" and ");
    return { markdown, unread: unread ? `${unread} could not be read` : undefined };
  }

  #blocks(parent: Element, story: Story, label?: string): string {
    return blocks(findAll(parent, ...BLOCKS).map((block) => this.#block(block, story, label)));
  }

  #block(block: Element, story: Story, label?: string): string {
    if (block.name === "tbl") return mergedTable(this.#cells(block, story));
    if (block.name === "p") return this.#paragraph(block, story, label ?? labelOf(block));
    if (block.name === "altChunk") this.#unread.add("files embedded in it");
    return this.#blocks(block, story, labelOf(block));
  }

  /** The paragraphs of a cell, header or note, without heading marks. */
  #flat(parent: Element, story: Story): string[] {
    return findAll(parent, "p", "tbl")
      .flatMap((block) =>
        block.name === "p" ? this.#paragraph(block, story).replace(/^#+ /, "") : flatRows(this.#cells(block, story)),
      )
      .map(prose);
  }

  #paragraph(paragraph: Element, story: Story, label?: string): string {
    const style = this.#styles.of(paragraph);
    const line = new Inline();
    this.#write(paragraph, { ...story, line, style }, {});
    story.fields.endParagraph();
    const own = line.text;
    const mark = child(paragraph, "pPr");
    const isRemoved = child(mark, "rPr", "del") ?? child(mark, "rPr", "moveFrom");
    const isNumbered = !isRemoved && (own || !this.#styles.lookOf(mark ?? paragraph, style).hidden);
    const number = isNumbered && style.numId ? this.#numberOf(style.numId, Number(style.ilvl ?? 0)) : "";
    // A style's name is English in every language of Word; its id is not.
    const name = style.name ?? "";
    const outline = Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? Number(style.outlineLvl ?? 9) + 1);
    const level = /^title$/i.test(name) ? 1 : outline + 1;
    const isHeading = outline <= 9 || level === 1;
    const text = own && `${number} ${label && !isHeading ? `${label}: ` : ""}${own}`;
    return blocks([isHeading ? heading(level, text) : prose(text), ...line.asides]);
  }

  #write(element: Element, place: Place, look: Look): void {
    const { name } = element;
    const { line, fields, style, addresses } = place;
    const value = (key: string) => attribute(element, key);
    const add = (text: string) => fields.write(line, text, { ...look, font: undefined });
    const within = (inner = look) => {
      for (const each of childrenOf(element)) this.#write(each, place, inner);
    };
    if (name === "t") fields.write(line, textIn(element), look);
    else if (name === "r") within({ ...this.#styles.lookOf(element, style), address: look.address });
    else if (name === "hyperlink") within({ address: withAnchor(addresses?.get(value("id")), value("anchor")) });
    else if (name === "sym") add(symbol(Number.parseInt(value("char") ?? "", 16), value("font")));
    else if (name === "box") line.addBox(textIn(element), look);
    else if (name === "oMath" || name === "oMathPara") add(officeEquation(element));
    else if (name === "instrText") fields.addCode(textIn(element));
    else if (name === "fldChar") {
      if (value("fldCharType") === "begin") fields.begin(child(element, "ffData"));
      else if (value("fldCharType") === "separate") fields.separate();
      else this.#report(fields.end(line, look));
    } else if (name === "fldSimple") {
      fields.begin();
      fields.addCode(value("instr") ?? "");
      fields.separate();
      within();
      this.#report(fields.end(line, look));
    } else if (name === "txbxContent") {
      const text = this.#blocks(element, { addresses, fields: new Fields() });
      line.follow(look.hidden ? aside("Hidden", text) : text);
    } else if (name === "chart" || name === "relIds") {
      const id = value("dm") ?? value("id");
      line.follow(this.#drawings?.get(id) ?? "");
      this.#drawings?.delete(id);
    } else if (name === "OLEObject") this.#report(embedded(element.attributes.ProgID ?? "", add));
    else if (name === "control") {
      this.#unread.add("the values of some form fields");
      add(UNKNOWN_SIGN);
    } else if (name.endsWith("Reference")) this.#refer(element, line, look);
    else if (CHARACTERS.has(name)) add(CHARACTERS.get(name) ?? "");
    else if (!SKIPPED.has(name)) within();
  }

  #report(unread: string | undefined): void {
    if (unread) this.#unread.add(unread);
  }

  #refer(reference: Element, line: Inline, look: Look): void {
    const key = `${reference.name} ${attribute(reference, "id")}`;
    const found = this.#notes.get(key);
    if (!found) return;
    this.#notes.delete(key);
    const { note, addresses } = found;
    const text = this.#flat(note, { addresses, fields: new Fields() }).join(" ");
    if (note.name === "comment") return void line.follow(aside("Comment", text, attribute(note, "author")));
    const hasOwnMark = /^(1|true|on)$/.test(attribute(reference, "customMarkFollows") ?? "");
    const kind = note.name === "endnote" ? "endnote" : "footnote";
    const mark = hasOwnMark ? "" : spelled(++this.#counts[kind], kind === "endnote" ? "lowerRoman" : "decimal");
    line.addNote(mark, text.trim() && `${shifted(mark, "raised")} ${text}`, look);
  }

  #cells(grid: Element, story: Story): Cell[][] {
    const rows = findAll(grid, "tr").filter((row) => !child(row, "trPr", "del"));
    return rows.map((row) => {
      let right = countOf(setting(row, "trPr", "gridBefore"), 0);
      return findAll(row, "tc").map((cell): Cell => {
        const continues = (name: string) => child(cell, "tcPr", name) && setting(cell, "tcPr", name) !== "restart";
        const [left, width] = [right, countOf(setting(cell, "tcPr", "gridSpan"))];
        right += width;
        const joins = continues("hMerge") ? "left" : continues("vMerge") ? "above" : undefined;
        return { text: this.#flat(cell, story).join(" "), left, width, joins };
      });
    });
  }
}
