import type { Content } from "./content.ts";
import { decoded, type Token, tokensOf } from "./office/rtf-tokens.ts";
import {
  type CellShape,
  type FormField,
  fieldMark,
  formData,
  type ParagraphSettings,
  type RunSettings,
  Story,
  storyIn,
} from "./office/story.ts";
import { bulletBox } from "./office/symbols.ts";
import { WordDocument } from "./office/word.ts";
import { type Element, element } from "./tree.ts";

/** What holds within a pair of braces. An inner group starts as a copy of the outer one. */
type Group = {
  story: Story;
  run: RunSettings;
  paragraph: ParagraphSettings;
  row: { shapes: CellShape[]; joins?: CellShape["joins"] };
  font?: number;
  /** How many characters follow each `\u` for older programs. */
  fallbacks: number;
  /** Takes the text in place of the story. */
  sink?: (text: string) => void;
  /** The table or the note that this group is part of. */
  within?: "fonttbl" | "stylesheet";
  note?: Element;
  math?: Element;
  field?: { mark: Element; form: FormField };
  onClose?: () => void;
};

const DEEPEST_GROUP = 200;
const SYMBOL_CHARSET = 2;
const CHARACTERS = new Map(
  Object.entries({
    ...{ line: "\n", tab: " ", emspace: " ", enspace: " ", qmspace: " ", "~": "\u00a0", _: "-", bullet: "•" },
    ...{ emdash: "—", endash: "–", lquote: "‘", rquote: "’", ldblquote: "“", rdblquote: "”", nestcell: " " },
  }),
);
/** Groups that hold no text of the document, or repeat it for older programs. */
const SKIPPED =
  /^(?:colortbl|info|pict|nonshppict|shprslt|nonesttables|listtable|revtbl|xe|tc|sn|sv|mmathPict|mmathPr|NeXTGraphic|[fa]{0,2}tnsepc?)$/;
/** Groups marked `\*` may be ignored, and are, except these. */
const OPTIONAL =
  /^(?:fldinst|formfield|ffl|footnote|annotation|atnauthor|shpinst|shptxt|do|dptxbxtext|objclass|ud|moMath|moMathPara)$/;
const FORM_SETTINGS = { fftype: "kind", ffres: "result", ffdefres: "preset" } as const;

export function readRtf(bytes: Uint8Array): Content {
  const reader = new RtfReader();
  for (const token of tokensOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))) {
    if (reader.take(token) === "ended") return reader.document.content();
  }
  throw new Error("it is damaged (its text breaks off)");
}

class RtfReader {
  readonly document = new WordDocument({});
  readonly #outer: Group[] = [];
  readonly #fonts = new Map<number | undefined, { name: string; charset?: number }>();
  readonly #styles = new Map<number | undefined, string>();
  #group: Group = { ...start(new Story((block) => this.document.addBlock(block))), fallbacks: 1 };
  #codePage = "cp1252";
  #usualFont?: number;
  #bytes = "";
  #fallbacksLeft = 0;
  #skippedDepth = 0;
  #isOptional = false;
  #author = "";
  #notes = 0;

  take(token: Token): "ended" | undefined {
    if ("bytes" in token) {
      if (!this.#skippedDepth) this.#bytes += token.bytes.slice(this.#fallbacksLeft);
      this.#fallbacksLeft = Math.max(this.#fallbacksLeft - token.bytes.length, 0);
      return;
    }
    const { word, value } = token;
    const isFallback = this.#fallbacksLeft > 0 && CHARACTERS.has(word);
    this.#fallbacksLeft = 0;
    if (this.#skippedDepth) {
      this.#skippedDepth += word === "{" ? 1 : word === "}" ? -1 : 0;
      if (this.#skippedDepth) return;
    }
    this.#flush();
    if (word === "{") {
      if (this.#outer.push(this.#group) > DEEPEST_GROUP) throw new Error(`it is nested over ${DEEPEST_GROUP} deep`);
      const { run, paragraph } = this.#group;
      this.#group = { ...this.#group, run: { ...run }, paragraph: { ...paragraph }, onClose: undefined };
    } else if (word === "}") {
      this.#group.onClose?.();
      this.#group = this.#outer.pop() ?? this.#group;
      if (this.#outer.length) return;
      this.#group.story.end();
      return "ended";
    } else if (SKIPPED.test(word) || (this.#isOptional && !OPTIONAL.test(word))) this.#skippedDepth = 1;
    else if (!isFallback) this.#obey(word, value);
    this.#isOptional = word === "*";
    return;
  }

  get #font() {
    return this.#fonts.get(this.#group.font ?? this.#usualFont);
  }

  #flush(): void {
    if (!this.#bytes) return;
    const { charset } = this.#font ?? {};
    this.#write(charset === SYMBOL_CHARSET ? this.#bytes : decoded(this.#bytes, charset, this.#codePage));
    this.#bytes = "";
  }

  #write(text: string): void {
    if (this.#group.sink) this.#group.sink(text);
    else this.#add(element("t", {}, [text]));
  }

  #add(content: Element): void {
    this.#group.story.add(content, { ...this.#group.run, font: this.#font?.name });
  }

  #obey(word: string, value: number | undefined): void {
    const group = this.#group;
    const character = CHARACTERS.get(word);
    if (character) this.#write(character);
    else if (word === "u") {
      this.#write(String.fromCharCode(value ?? 0));
      this.#fallbacksLeft = group.fallbacks;
    } else if (word === "uc") group.fallbacks = Math.max(value ?? 1, 0);
    else if (group.within) this.#define(word, value);
    else if (group.math && /^m[a-z]/.test(word)) this.#openMath(word.slice(1), group.math);
    else {
      this.#setRun(word, value);
      this.#setLayout(word, value);
      this.#open(word, value);
    }
  }

  /** An entry of the table of fonts or of styles. RTF repeats a style's settings wherever it is used, so only its name counts. */
  #define(word: string, value: number | undefined): void {
    const group = this.#group;
    const name = (text: string) => text.replace(";", "").trim();
    if (group.within === "fonttbl" && word === "f") {
      const font = { name: "" };
      this.#fonts.set(value, font);
      group.font = value;
      group.sink = (text) => (font.name += name(text));
    } else if (word === "fcharset" && this.#font) this.#font.charset = value;
    else if (word === "s") group.sink = (text) => this.#styles.set(value, name(text));
  }

  #setRun(word: string, value: number | undefined): void {
    const group = this.#group;
    const { run } = group;
    if (word === "plain") Object.assign(group, { run: {}, font: undefined });
    else if (word === "f") group.font = value;
    else if (word === "deff") this.#usualFont = value;
    else if (word === "ansicpg") this.#codePage = value === 10000 ? "macintosh" : `cp${value || 1252}`;
    else if (word === "mac") this.#codePage = "macintosh";
    else if (word === "strike" || word === "striked") run.strike = value !== 0;
    else if (word === "v") run.vanish = value !== 0;
    else if (word === "deleted") run.deleted = value !== 0;
    else if (word === "super" || word === "sub") run.vertAlign = value === 0 ? undefined : `${word}script`;
    else if (word === "nosupersub") run.vertAlign = undefined;
    else if (word === "up" || word === "dn") run.position = (value ?? 6) * (word === "up" ? 1 : -1);
  }

  #setLayout(word: string, value = 0): void {
    const group = this.#group;
    const { story, paragraph, row } = group;
    if (word === "pard") group.paragraph = {};
    else if (word === "s") paragraph.style = this.#styles.get(value);
    else if (word === "outlinelevel") paragraph.outline = value;
    else if (word === "intbl") paragraph.inTable = true;
    else if (word === "par" || word === "sect") story.endParagraph(paragraph);
    else if (word === "page" || word === "column") this.#write("\n");
    else if (word === "cell") story.endCell(paragraph);
    else if (word === "row") story.endRow(row.shapes);
    else if (word === "trowd") row.shapes = [];
    else if (word === "clvmrg" || word === "clmrg") row.joins = word === "clmrg" ? "hMerge" : "vMerge";
    else if (word === "cellx") {
      row.shapes.push({ right: value, joins: row.joins });
      row.joins = undefined;
    }
  }

  /** Words that make their group something other than running text. */
  #open(word: string, value: number | undefined): void {
    const group = this.#group;
    const { field, note } = group;
    if (word === "fonttbl" || word === "stylesheet") Object.assign(group, { within: word, sink() {} });
    else if (word === "upr") group.sink = () => {};
    else if (word === "ud") group.sink = undefined;
    else if (word === "listtext" || word === "pntext") this.#collect((label) => this.#addLabel(label.trim()));
    else if (word === "atnauthor") this.#collect((author) => (this.#author = author));
    else if (word === "objclass")
      this.#collect((ProgID) => this.#add({ ...element("OLEObject"), attributes: { ProgID } }));
    else if (word === "field") {
      group.field = { mark: fieldMark("begin"), form: { entries: [] } };
      this.#add(group.field.mark);
      group.onClose = () => this.#add(fieldMark("end"));
    } else if (word === "fldinst") group.sink = (code) => this.#add(element("instrText", {}, [code]));
    else if (word === "fldrslt") this.#add(fieldMark("separate"));
    else if (field && word === "formfield") group.onClose = () => field.mark.children.push(formData(field.form));
    else if (field && word === "ffl") this.#collect((entry) => field.form.entries.push(entry));
    else if (field && Object.hasOwn(FORM_SETTINGS, word)) field.form[FORM_SETTINGS[word as "fftype"]] = value;
    else if (word === "footnote" || word === "annotation") this.#openNote(word === "footnote" ? word : "comment");
    else if (note && word === "ftnalt") note.name = "endnote";
    else if (word === "shptxt" || word === "dptxbxtext")
      this.#openStory(element("txbxContent"), (box) => this.#add(box));
    else if (/^(?:header|footer)[lrf]?$/.test(word))
      this.#openStory(element(word), (all) => this.document.addMargin(all));
    else if (word === "mmath") {
      group.math = element("oMath");
      group.sink = () => {};
      this.#add(group.math);
    }
  }

  #collect(use: (text: string) => void): void {
    let whole = "";
    this.#group.sink = (text) => (whole += text);
    this.#group.onClose = () => use(whole);
  }

  #addLabel(label: string): void {
    const isBullet = label.length === 1 && !/[\dA-Z]/.test(label);
    const text = isBullet ? `- ${bulletBox(label, this.#font?.name) ?? ""}` : label;
    const { vanish, deleted } = this.#group.run;
    if (!vanish) this.#group.story.add(element("t", {}, [`${text.trim()} `]), { deleted });
  }

  #openStory(parent: Element, use: (parent: Element) => void): void {
    const group = this.#group;
    const { story, run } = group;
    Object.assign(group, start(storyIn(parent)));
    group.onClose = () => {
      group.story.end();
      Object.assign(group, { story, run });
      use(parent);
    };
  }

  #openNote(kind: "footnote" | "comment"): void {
    const id = this.#notes++;
    this.#group.note = element(kind, { id, author: this.#author });
    this.#openStory(this.#group.note, (note) => {
      this.document.addNote(note);
      this.#add(element(`${note.name}Reference`, { id }));
    });
  }

  /** An equation's words are the names of its elements in a .docx, with "m" before them. */
  #openMath(name: string, parent: Element): void {
    // Within a run, such words only style it.
    if (parent.name === "r") return;
    const math = element(name);
    parent.children.push(math);
    const isSetting = parent.name.endsWith("Pr");
    if (isSetting) math.attributes["m:val"] = "";
    this.#group.math = math;
    this.#group.sink = (text) => {
      if (isSetting) math.attributes["m:val"] += text;
      else math.children.push(element("t", {}, [text]));
    };
  }
}

function start(story: Story) {
  return { story, run: {}, paragraph: {}, row: { shapes: [] }, sink: undefined };
}
