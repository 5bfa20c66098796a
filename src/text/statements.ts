import { ASIDE, STRUCK } from "./marks.ts";
import { isFence, plainText } from "./markup.ts";
import type { Passage } from "./passage.ts";
import { refAt } from "./places.ts";
import { type Span, sentenceSpans } from "./sentences.ts";
import { type Cell, cellsOfRows, proseOfCells, textOfCells } from "./tables/cells.ts";
import { cellsIn, type Table, tablesIn } from "./tables/find.ts";
import { nameOf, readRows } from "./tables/rows.ts";

/** Whether a statement is its source's present word. Only a `current` one supports a present fact. */
export type Standing =
  "current" | "superseded" | "struck" | "unticked" | "proposed" | "rejected" | "comment" | "hidden";

/** The unit that is ranked, quoted, checked and highlighted: a line together with all that gives it its meaning. */
export type Statement = {
  /** A `header` is a row that frames a table's others: it names columns, units or a section. */
  kind: "sentence" | "item" | "row" | "message" | "heading" | "header" | "code";
  /** As a reader sees it, without markup. A row has its columns' names: "Plan: Basic; Price: $10". */
  text: string;
  context: Context;
  standing: Standing;
  /** Its place: the `ref` of its row or else of its passage, and its span in that passage's text. */
  ref: string;
  span: Span;
  /** A row's cells, under their columns' names, which hold every level of the header. */
  cells?: Cell[];
  /** The links in it, whose addresses `text` leaves out. */
  links?: { text: string; address: string }[];
  /** In a record of changes, the old and the new wording of one edit have the same number. */
  edit?: number;
};

export type Context = Pick<Passage, "title" | "author" | "date"> & {
  folder?: string;
  /** Those inside the passage, outermost first. The ones above it are part of its title. */
  headings: string[];
  /** The line that introduces a list, or a table's caption: "The following are not refundable:". */
  leadIn?: string;
  /** The items that a nested item stands under, or a row's sections. */
  parents?: string[];
};

const NO_WORDS = /^[\s|:>-]+$|^\[[^\]]+\]: /;
const ITEM = /^(?:[-*+•]|\d{1,3}[.)]) /;
const HEADING = /^(#{1,6}) /;
const EDIT = /^(Was|Now|Added|Removed): /;

const LINK = /(?<!!)\[([^[\]\n]{1,300})\]\(((?:https?:\/\/|mailto:|tel:)[^\s()]{1,500})\)/g;

const BARE_WORDS = 6;
const TICK_BOX = /^(?:\[[ xX]\]|[☐☑☒]) /;
const DRAFT_TITLE = /[([](?:draft|proposal|proposed|rejected)[)\]]|^(?:draft|proposal)(?::| [-–—] )/i;
const DRAFT_STATUS = /^[-*> ]{0,6}status[*: ]{2,6}(?:draft|proposed|rejected)[*. ]{0,4}$/im;
const FRAMES: Record<Standing, string> = {
  current: "",
  superseded: "Formerly: ",
  struck: "Struck out: ",
  unticked: "Not done yet: ",
  proposed: "Only proposed: ",
  rejected: "Proposed, and rejected: ",
  comment: "A comment says: ",
  hidden: "In hidden text: ",
};

const ASIDES: Record<string, Standing | undefined> = { Comment: "comment", Hidden: "hidden" };

const known = new WeakMap<object, Statement[]>();

/** The statements of any passage, from any server. This is the one place that reads a passage's Markdown. */
export function statementsOf(passage: Partial<Passage> & { text: string }): Statement[] {
  const statements = known.get(passage) ?? [...read(passage)];
  known.set(passage, statements);
  return statements;
}

/** Those that say something, as opposed to the headings and column names that frame them. */
export function bodyOf(passage: Partial<Passage> & { text: string }): Statement[] {
  return statementsOf(passage).filter(({ kind }) => kind !== "heading" && kind !== "header");
}

/** A statement as plain prose that stands by itself, for a model to read. What is struck out of it is left out. */
export function asProse(statement: Statement): string {
  const { kind, text, context, standing, cells = [] } = statement;
  const own = kind === "row" ? proseOfCells(cells) : kind === "code" ? codeAsProse(text) : text.replace(TICK_BOX, "");
  const words = (standing === "struck" ? own.replaceAll("~~", "") : withoutStruck(own)).replace(/ {2,}/g, " ");
  // A list with no lead-in is introduced by its heading.
  const heading =
    kind === "item" && !context.leadIn ? (context.headings.at(-1) ?? context.title.split(" › ").slice(1).at(-1)) : "";
  const lead = [heading, ...conditionsOf(statement)].flatMap((line) =>
    line ? `${line.replace(TICK_BOX, "").replace(/[:.：]$/, "")}: ` : [],
  );
  const speaker =
    kind === "message" && context.author ? `${context.author} ${text.endsWith("?") ? "asked" : "said"}: ` : "";
  const frame = standing === "current" && TICK_BOX.test(text) ? "Done: " : FRAMES[standing];
  return `${frame}${speaker}${lead.join("")}${words.trim()}`.replace(/(?<![.!?:。！？]["”')]?)$/, ".");
}

/** The lines that a statement must not be parted from: its lead-in, and the items that it stands under. */
export function conditionsOf({ context: { leadIn, parents = [] }, edit }: Statement): string[] {
  // The lines of a record of changes were not neighbours in their document.
  return edit === undefined ? [...(leadIn ? [leadIn] : []), ...parents].map(withoutStruck) : [];
}

export function isLeadIn(markdown: string): boolean {
  return /[:：]$/.test(plainText(markdown).trim()) || /^\*\*[^*]+\*\*$/.test(markdown);
}

/** A line of code, or an item that is only a name: it says nothing by itself. */
export function isBare({ kind, text }: Pick<Statement, "kind" | "text">): boolean {
  return kind === "code" || (kind === "item" && text.split(" ").length <= BARE_WORDS && !/[.!?。]$/.test(text));
}

/** For a bare line with no lead-in, the heading that it stands under. */
export function introductionOf(statement: Statement): string[] {
  const { headings, title } = statement.context;
  const heading = headings.at(-1) ?? title.split(" › ").slice(1).at(-1);
  return heading && isBare(statement) && conditionsOf(statement).length === 0 ? [heading] : [];
}

/** What is quoted of a statement: all of it, less a part that is struck out. */
export function quotableText({ text, standing }: Statement): string {
  return (standing === "struck" ? text.replaceAll("~~", "") : withoutStruck(text)).replace(/ {2,}/g, " ").trim();
}

export function withoutStruck(text: string): string {
  return text.replace(STRUCK, "");
}

/** The key and value of a line such as `retries = 3` or `"retries": 3,`. */
export function settingIn(line: string): { key: string; value: string } | undefined {
  const [, key, value] =
    /^(?:export )?"?([a-z_][\w.-]{0,80})"? ?[=:] ?["']?([^\s"',;]{1,200})["']?[,;]?(?: #.{0,200})?$/i.exec(line) ?? [];
  return key && value ? { key, value } : undefined;
}

function codeAsProse(line: string): string {
  const setting = settingIn(line);
  return setting ? `${setting.key} is set to ${setting.value}` : line.replace(/^(?:#|\/\/) /, "A comment says: ");
}

function* read(passage: Partial<Passage> & { text: string }): Generator<Statement> {
  const { ref = "", title = "", author, date, status, text } = passage;
  const folder = /^\w+:\/\//.test(ref) ? "" : ref.slice(0, Math.max(0, ref.lastIndexOf("/")));
  const about = { title, author, date, ...(folder && { folder }) };
  const isDraft = status === "draft" || DRAFT_TITLE.test(title) || DRAFT_STATUS.test(text);
  const ofPassage = status === "hidden" || status === "rejected" ? status : undefined;
  const outline = new Outline();
  let [edit, isInEdit, isOldWording] = [-1, false, false];

  for (const { span, isCode, indent, row, aside } of partsIn(text)) {
    const raw = text.slice(span.start, span.end).replace(/\s+/g, " ");
    if (!isCode && NO_WORDS.test(raw)) continue;
    const label = status === "change" ? EDIT.exec(raw)?.[1] : undefined;
    if (label && label !== "Now") edit++;
    if (label) isOldWording = label === "Was" || label === "Removed";
    // Other lines of such a passage are remarks, and part of no edit.
    if (!label && indent !== undefined) [isInEdit, isOldWording] = [false, false];
    isInEdit ||= label !== undefined;
    const body = label ? raw.slice(label.length + 2) : raw;
    const { context, ...line } = row
      ? outline.row(row)
      : aside
        ? outline.aside(aside.kind === "Note" ? `Note: ${body}` : body)
        : isCode
          ? outline.code(body)
          : outline.read(body, indent);
    const links = isCode ? [] : [...body.matchAll(LINK)].map(([, text = "", address = ""]) => ({ text, address }));
    if (!line.text) continue;
    const isOld = isOldWording || status === "superseded" || status === "archived";
    yield {
      ...line,
      kind: line.kind === "sentence" && passage.kind === "message" ? "message" : line.kind,
      context: { ...about, ...context, ...(aside?.kind === "Comment" && { author: aside.author }) },
      standing: isOld
        ? "superseded"
        : ((aside && ASIDES[aside.kind]) ?? ofPassage ?? standingOf(line, isDraft && !DRAFT_STATUS.test(raw))),
      ref: refAt(passage, span.start),
      span,
      ...(links.length > 0 && { links }),
      ...(isInEdit && { edit }),
    };
  }
}

function standingOf(line: Pick<Statement, "text" | "cells">, isDraft: boolean): Standing {
  const values = line.cells?.map(({ value }) => value).filter(Boolean);
  const text = values?.join(" ") ?? line.text;
  if (values?.length && values.every((value) => value.startsWith("[Hidden: "))) return "hidden";
  // "☐ Yes ☑ No" is an answer.
  if (/^(?:\[ \]|☐) /.test(text) && !/[☑☒]/.test(text)) return "unticked";
  if (text.includes("~~") && !/[\p{L}\p{N}]/u.test(withoutStruck(text))) return "struck";
  return isDraft ? "proposed" : "current";
}

type TableRow = Pick<Statement, "kind" | "text" | "cells"> & { caption: string; sections: string[] };
/** `indent` is given for one that starts its line. */
type Part = {
  span: Span;
  isCode?: boolean;
  indent?: number;
  row?: TableRow;
  aside?: { kind: string; author?: string };
};

function* partsIn(text: string): Generator<Part> {
  let from = 0;
  for (const table of [...tablesIn(text), undefined]) {
    for (const { span, ...line } of linesIn(text.slice(from, table?.span.start)))
      yield* opened(text, { ...line, span: { start: from + span.start, end: from + span.end } });
    if (table) yield* rowsIn(table);
    from = table?.span.end ?? from;
  }
}

/** An aside that stands by itself gives its sentences. Any other part stays as it is. */
function opened(text: string, part: Part): Part[] {
  const { start, end } = part.span;
  const [found] = text[start] === "[" && !part.isCode ? text.slice(start, end).matchAll(ASIDE) : [];
  const [whole = "", kind = "", author, words = ""] = found ?? [];
  if (whole.length < end - start) return [part];
  const from = start + whole.indexOf(": ") + 2;
  return sentenceSpans(words).map((own) => ({
    span: { start: from + own.start, end: from + own.end },
    aside: { kind, author },
  }));
}

function rowsIn(table: Table): Part[] {
  const caption = table.caption.map((line) => plainText(line.replace(/^\\/, "")).trim()).join(" ");
  const readings = readRows(table.rows);
  const allCells = cellsOfRows(readings);
  return readings.map(({ row: { span }, role, sections }, at) => {
    const cells = allCells[at] ?? [];
    const text = textOfCells(cells);
    const row: TableRow =
      role === "note"
        ? { kind: "sentence", text, caption: "", sections: [] }
        : role === "header" || role === "section"
          ? { kind: "header", text, cells, caption, sections: [] }
          : { kind: "row", text, cells, caption, sections: sections.map(nameOf) };
    return { span, indent: 0, row };
  });
}

/** Sentences, and inside a code block, lines. */
function* linesIn(text: string): Generator<Part> {
  let [from, at, isCode] = [0, 0, false];
  const prose = (end: number) =>
    sentenceSpans(text.slice(from, end)).map((own, index, all) => {
      const gap = text.slice(from + (all[index - 1]?.end ?? 0), from + own.start);
      const indent = index === 0 || gap.includes("\n") ? gap.length - gap.lastIndexOf("\n") - 1 : undefined;
      return { span: { start: from + own.start, end: from + own.end }, isCode: false, indent };
    });
  for (const line of text.split("\n")) {
    if (isFence(line) && !isCode) yield* prose(at);
    if (isFence(line)) [from, isCode] = [at + line.length, !isCode];
    else if (isCode && line.trim())
      yield { span: { start: at + line.length - line.trimStart().length, end: at + line.trimEnd().length }, isCode };
    at += line.length + 1;
  }
  if (!isCode) yield* prose(text.length);
}

type Line = Pick<Statement, "kind" | "text" | "cells"> & { context: Pick<Context, "headings" | "leadIn" | "parents"> };

/** What the lines so far say about the next: the headings, lead-in, items and column names that it stands under. */
class Outline {
  private headings: string[] = [];
  private leadIn: string | undefined;
  private question: string | undefined;
  private items: { indent: number; text: string }[] = [];
  private columns: string[] = [];

  code(text: string): Line {
    return { kind: "code", text, context: this.context() };
  }

  aside(raw: string): Line {
    return { kind: "sentence", text: plainText(raw).trim(), context: { headings: this.headings } };
  }

  read(raw: string, indent: number | undefined): Line {
    const text = plainText(raw).trim();
    if (raw.startsWith("|")) return this.strayRow(raw);
    const level = HEADING.exec(raw)?.[1]?.length;
    if (level) {
      const headings = this.headings.slice(0, level - 1);
      Object.assign(this, { headings: [...headings, text], leadIn: undefined, question: undefined, items: [] });
      return { kind: "heading", text, context: { headings } };
    }
    if (ITEM.test(raw)) {
      const outer = this.items.filter((item) => item.indent < (indent ?? 0)).slice(-4);
      this.items = [...outer, { indent: indent ?? 0, text }];
      return { kind: "item", text, context: this.context() };
    }
    // A further sentence of an item stays in its list.
    const item = this.items.at(-1);
    if (item && indent !== 0) {
      const { parents = [], ...context } = this.context();
      const above = isBare({ kind: "item", text: item.text }) ? [...parents, item.text] : parents;
      return { kind: "sentence", text, context: { ...context, ...(above.length > 0 && { parents: above }) } };
    }
    // A box to tick, or a word or two, says nothing without the question or the lead-in above it.
    const isChoice = /^[☐☑☒]/.test(text);
    const leadIn =
      isChoice || text.split(" ").length <= 2 ? (this.question ?? (isChoice ? this.leadIn : undefined)) : undefined;
    if (!isChoice)
      Object.assign(this, {
        leadIn: isLeadIn(raw) ? text : undefined,
        question: text.endsWith("?") ? text : undefined,
      });
    this.items = [];
    return { kind: "sentence", text, context: { headings: this.headings, ...(leadIn && { leadIn }) } };
  }

  row({ caption, sections, ...line }: TableRow): Line {
    if (line.kind === "sentence") return { ...line, context: { headings: this.headings } };
    if (line.kind === "row" || this.columns.length === 0)
      this.columns = line.cells?.map(({ column, value }) => (line.kind === "row" ? column : value)) ?? [];
    const { headings, leadIn, parents = [] } = this.context();
    const above = [...parents, ...sections];
    return { ...line, context: { headings, leadIn: caption || leadIn, ...(above.length > 0 && { parents: above }) } };
  }

  /** A row with no header above it, as in a record of changes, or after a blank line in its table. */
  private strayRow(raw: string): Line {
    const cells = cellsIn(raw).cells.map((value, at) => ({ column: this.columns[at] ?? "", value }));
    return { kind: "row", text: textOfCells(cells), cells, context: this.context() };
  }

  private context(): Line["context"] {
    const parents = this.items.slice(0, -1).map(({ text }) => text);
    return { headings: this.headings, leadIn: this.leadIn, ...(parents.length > 0 && { parents }) };
  }
}
