// Word 97 to 2003. The libraries for it give bare text, in which a struck price is live and $50¹ is $501.
import { reasonOf } from "../../base/errors.ts";
import type { Content } from "./content.ts";
import { Cursor, DocFile, entriesOf, type Range, Refusal } from "./office/doc-file.ts";
import { numberingOf } from "./office/doc-lists.ts";
import { type DocRun, DocSettings } from "./office/doc-settings.ts";
import { fieldMark, formData, Story, storyIn } from "./office/story.ts";
import { WordDocument } from "./office/word.ts";
import { type Element, element } from "./tree.ts";

const [FIELD_DATA, CELL_END] = ["\x01", "\x07"];
const FIELD_MARKS = new Map(Object.entries({ "\x13": "begin", "\x14": "separate", "\x15": "end" } as const));
const CHARACTERS = new Map(Object.entries({ "\t": " ", "\v": "\n", "\x0e": "\n", "\x1e": "-" }));
/** In the data of a form field, what comes before its own bytes. */
const DATA_HEADER = 68;

export function readDoc(bytes: Uint8Array): Content {
  try {
    return new DocReader(new DocFile(bytes)).read();
  } catch (error) {
    if (error instanceof Refusal || reasonOf(error).startsWith("it is over")) throw error;
    throw new Error("it is damaged", { cause: error });
  }
}

class DocReader {
  readonly #file: DocFile;
  readonly #settings: DocSettings;
  readonly #document: WordDocument;
  /** The notes and text boxes, by the position of their marks. */
  readonly #anchored = new Map<number, Element>();

  constructor(file: DocFile) {
    this.#file = file;
    this.#settings = new DocSettings(file);
    this.#document = new WordDocument({ numbering: numberingOf(file, this.#settings.fonts) });
  }

  read(): Content {
    const [file, document] = [this.#file, this.#document];
    for (const kind of ["footnote", "endnote", "comment"] as const) this.#addNotes(kind);
    for (const name of ["margins", "marginBoxes"] as const)
      document.addMargin(this.#fill(element(name), file.story(name)));
    const loose = this.#anchorBoxes();
    this.#write(new Story((block) => document.addBlock(block)), file.story("body"));
    for (const box of loose) document.addBlock(box);
    return document.content();
  }

  #addNotes(kind: "footnote" | "endnote" | "comment"): void {
    const file = this.#file;
    const authors: string[] = [];
    for (const names = new Cursor(file.part("authors")); !names.isDone; ) authors.push(names.text());
    const texts = entriesOf(file.part(`${kind}Texts`), 0);
    for (const [id, { start, data }] of entriesOf(file.part(`${kind}Marks`), kind === "comment" ? 30 : 2).entries()) {
      const author = kind === "comment" ? authors[data.readUInt16LE(20)] : undefined;
      this.#document.addNote(this.#fill(element(kind, { id, author }), within(file.story(kind), texts[id])));
      const customMarkFollows = data.readUInt16LE(0) ? 0 : 1;
      this.#anchored.set(start, element(`${kind}Reference`, { id, customMarkFollows }));
    }
  }

  /** Returns the text boxes that have no mark of their own, as those in a group. */
  #anchorBoxes(): Element[] {
    const file = this.#file;
    const marks = new Map(entriesOf(file.part("shapes"), 26).map(({ start, data }) => [data.readUInt32LE(0), start]));
    // The last entry is a spare.
    return entriesOf(file.part("boxTexts"), 22)
      .slice(0, -1)
      .flatMap((entry) => {
        const box = this.#fill(element("txbxContent"), within(file.story("boxes"), entry));
        const mark = marks.get(entry.data.readUInt32LE(14));
        if (mark === undefined) return [box];
        this.#anchored.set(mark, box);
        return [];
      });
  }

  #fill(parent: Element, range: Range): Element {
    this.#write(storyIn(parent), range);
    return parent;
  }

  #write(story: Story, { start, end }: Range): void {
    const { text } = this.#file;
    const fields: Element[] = [];
    let at = start;
    for (let mark = start; mark < end; mark++) {
      if (!`\r\f${CELL_END}`.includes(text[mark] as string) && mark < end - 1) continue;
      const paragraph = this.#settings.paragraphAt(mark);
      while (at <= mark) {
        const run = this.#settings.runAt(at, paragraph);
        const stop = Math.min(run.end, mark + 1);
        this.#addRun(story, { start: at, end: stop }, run, fields);
        at = stop;
      }
      if (paragraph.cells) story.endRow(paragraph.cells);
      else if (text[mark] === CELL_END) story.endCell(paragraph);
      else story.endParagraph(paragraph);
    }
    story.end();
  }

  /** `fields` has the latest mark of each open field. */
  #addRun(story: Story, { start, end }: Range, run: DocRun, fields: Element[]): void {
    for (const { 0: text, index } of this.#file.text.slice(start, end).matchAll(/[ -\uffff]+|./gs)) {
      const [anchored, mark, field] = [this.#anchored.get(start + index), FIELD_MARKS.get(text), fields.at(-1)];
      const words = text < " " ? CHARACTERS.get(text) : text;
      if (anchored) story.add(anchored, run);
      if (mark) {
        const sign = fieldMark(mark);
        story.add(sign, run);
        if (mark !== "begin") fields.pop();
        if (mark !== "end") fields.push(sign);
      } else if (field?.attributes["w:fldCharType"] === "begin") {
        if (text === FIELD_DATA) field.children.push(...this.#formAt(run.dataAt));
        else story.add(element("instrText", {}, [words ?? ""]), run);
      } else if (run.symbol && words) for (const _ of words) story.add(element("sym", run.symbol), run);
      else if (words) story.add(element("t", {}, [words]), run);
    }
  }

  #formAt(offset: number | undefined): Element[] {
    const cursor = new Cursor(this.#file.data.subarray((offset ?? 0) + DATA_HEADER));
    // A link keeps its data in the same way, without this signature.
    if (offset === undefined || cursor.bytes(4).toString("hex") !== "ffffffff") return [];
    const flags = cursor.bytes(6).readUInt16LE(0);
    const kind = flags & 3;
    if (!kind) return [];
    cursor.text(2);
    const preset = cursor.number();
    // Its format, two texts of help and two macros.
    for (let text = 0; text < 5; text++) cursor.text(2);
    const length = kind === 2 ? cursor.bytes(6).readUInt16LE(2) % 2 ** 8 : 0;
    return [
      formData({ kind, preset, result: (flags >> 2) & 31, entries: Array.from({ length }, () => cursor.text()) }),
    ];
  }
}

function within(story: Range, { start, end }: Range = { start: 0, end: 0 }): Range {
  return { start: story.start + start, end: Math.min(story.start + end, story.end) };
}
