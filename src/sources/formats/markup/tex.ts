// LaTeX as Markdown. A command that is not known keeps its arguments' text, or else its own name, so no value is lost.
import { withholdInCode } from "../../credentials/settings.ts";
import { asides } from "../asides.ts";
import { fenced } from "../code.ts";
import {
  blocks,
  type Content,
  checkMarkup,
  checkParts,
  contentOf,
  heading,
  type Line,
  oneLine,
  prose,
} from "../content.ts";
import { leadingDate } from "../dates.ts";
import { link, shifted, struck } from "../marks.ts";
import { table } from "../table.ts";
import { parseTex, TexInput, type TexNode } from "./tex-tree.ts";
import { ACCENTS, SECTIONS, SILENT, STRIKES, symbolOf } from "./tex-words.ts";

const TABLES = /^(?:tabular[xy]?|longtable|tblr|array)$/;
const LISTS = /^(?:itemize|enumerate|description)$/;
const MATH = /^(?:equation|align|gather|multline|math|displaymath|eqnarray)$/;
const WIDEST_SPAN = 100;

export function readTex(source: string): Content {
  const { text, kinds } = withholdInCode(checkMarkup(source).replace(/\r\n?/g, "\n"));
  const writer = new TexWriter(text.length);
  writer.write(parseTex(text));
  writer.endParagraph();
  const { title, date = "" } = writer.fields;
  return { ...contentOf(writer.lines), title, untitled: true, date: leadingDate(date), withheld: kinds };
}

class TexWriter {
  readonly lines: Line[] = [];
  readonly fields: Record<string, string> = {};
  readonly #macros = new Map<string, { count: number; fallback?: TexNode[]; body: TexNode[] }>();
  readonly #lists: { isNumbered: boolean; count: number }[] = [];
  /** Notes and comments, which follow their paragraph. */
  #asides: string[] = [];
  #paragraph = "";
  #marker = "";
  #line = 1;
  #inlineDepth = 0;
  #notes = 0;
  #steps = 0;
  #expansionsLeft: number;

  constructor(length: number) {
    this.#expansionsLeft = 100_000 + 20 * length;
  }

  write(nodes: TexNode[]): void {
    const input = new TexInput(nodes);
    for (let node = input.next(); node; node = input.next()) {
      checkParts(++this.#steps, "elements");
      if (!this.#inlineDepth && !this.#paragraph && !this.#asides.length) this.#line = node.line;
      if (node.type === "group") this.write(node.children);
      else if (node.type === "environment") this.#environment(node);
      else if (node.type === "break") this.endParagraph();
      else if (node.type === "verbatim") this.#block(fenced(node.text));
      else if (node.type === "comment") this.#comment(node.text.replace(/^[ \t]{0,40}%+/gm, ""));
      else {
        const text = node.type === "command" ? this.#command(node, input) : this.#text(node, input);
        this.#paragraph += this.#paragraph || this.#inlineDepth ? text : text.trimStart();
      }
    }
  }

  endParagraph(): void {
    if (this.#inlineDepth) {
      this.#paragraph += " ";
      return;
    }
    const text = prose(oneLine(this.#paragraph));
    const written = [text && this.#marker + text, ...this.#asides].filter(Boolean);
    [this.#paragraph, this.#asides, this.#marker] = ["", [], text ? "" : this.#marker];
    for (const each of written) this.#add(each);
  }

  #add(markdown: string): void {
    for (const text of `${markdown}\n`.split("\n")) this.lines.push({ text, anchor: `:${this.#line}` });
  }

  #block(markdown: string): string {
    if (this.#inlineDepth) this.#paragraph += ` ${markdown} `;
    else {
      this.endParagraph();
      this.#add(markdown);
    }
    return "";
  }

  #inline(nodes: TexNode[]): string {
    const outer = this.#paragraph;
    this.#paragraph = "";
    this.#inlineDepth++;
    this.write(nodes);
    this.#inlineDepth--;
    const text = this.#paragraph;
    this.#paragraph = outer;
    return text;
  }

  #comment(text: string): string {
    if (/[\p{L}\p{N}]/u.test(text) && !text.trimStart().startsWith("!"))
      this.#asides.push(blocks(asides("Comment", text)));
    return "";
  }

  #text({ name, text }: TexNode, input: TexInput): string {
    if (name === "verb") return `\`${text}\``;
    if (text === "^" || text === "_")
      return shifted(this.#inline(input.argument()), text === "^" ? "raised" : "lowered");
    if (text === "$" || text === "&") return text === "&" ? " " : "";
    return text
      .replaceAll("~", " ")
      .replaceAll("---", "—")
      .replaceAll("--", "–")
      .replaceAll("``", "“")
      .replaceAll("''", "”")
      .replaceAll("`", "‘");
  }

  #command({ name, line }: TexNode, input: TexInput): string {
    const argument = () => this.#inline(input.argument());
    const macro = this.#macros.get(name);
    if (macro && !STRIKES.test(name) && name !== "todo") {
      const values = Array.from({ length: macro.count }, (_, at) =>
        at === 0 && macro.fallback ? (input.option() ?? macro.fallback) : input.argument(),
      );
      input.putBack(this.#expanded(macro.body, values, line));
      return "";
    }
    if (/^(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)$/.test(name)) return this.#define(input);
    if (SILENT.has(name)) {
      for (let left = SILENT.get(name) ?? 0; left > 0; left--) input.argument();
      return "";
    }
    if (SECTIONS.includes(name) || name === "frametitle") {
      this.endParagraph();
      return this.#block(heading(name === "frametitle" ? 6 : SECTIONS.indexOf(name) + 1, argument()));
    }
    if (STRIKES.test(name)) return struck(oneLine(argument()));
    if (ACCENTS.has(name)) return (argument() + String.fromCodePoint(ACCENTS.get(name) ?? 0)).normalize();
    switch (name) {
      case "title":
      case "date":
        this.fields[name] = oneLine(argument());
        return "";
      case "author":
      case "caption":
        return this.#block(prose(oneLine(name === "author" ? `Author: ${argument()}` : argument())));
      case "item":
        return this.#item(input.option());
      case "par":
        this.endParagraph();
        return "";
      case "\\":
        input.option();
        return " ";
      case "footnote":
      case "thanks": {
        const mark = shifted(`${++this.#notes}`, "raised");
        const note = blocks(asides("Note", `${mark} ${argument()}`));
        this.#asides.push(note);
        return mark;
      }
      case "todo":
      case "marginpar":
        return this.#comment(argument());
      case "textsuperscript":
      case "tnote":
        return shifted(argument(), "raised");
      case "textsubscript":
        return shifted(argument(), "lowered");
      case "replaced":
        return `${argument()} ${struck(argument())}`;
      case "url":
        return rawText(input.argument());
      case "href": {
        const address = rawText(input.argument());
        return link(argument(), address);
      }
      case "frac":
      case "dfrac":
      case "tfrac":
      case "nicefrac":
        return ` ${[argument(), argument()].map((part) => (/^[\w.]+$/.test(part) ? part : `(${part})`)).join("/")}`;
      case "SI":
      case "qty":
        return `${argument()} ${argument()}`;
      case "input":
      case "include":
        return this.#block(`(See ${rawText(input.argument())}.)`);
    }
    if (/^(?:\w{0,5}cite[a-z]{0,6}|(?:eq|page|auto|[cC])?ref)$/.test(name)) return `(${rawText(input.argument())})`;
    const symbol = symbolOf(name);
    if (symbol !== undefined) return symbol;
    input.option();
    const values: string[] = [];
    while (input.isAtGroup) values.push(argument());
    return values.join(" ") || (/^(?:text|emph)/.test(name) ? "" : `\\${name}`);
  }

  #define(input: TexInput): string {
    const name = input.argument()[0]?.name ?? "";
    let count = Math.min(Number(rawText(input.option() ?? [])), 9) || 0;
    const fallback = input.option();
    // `\def` lists its parameters before its body.
    while (!input.isAtGroup) {
      const node = input.next();
      if (node && /^#\d$/.test(node.text)) count++;
      else if (node?.type !== "text") return "";
    }
    this.#macros.set(name, { count: Math.min(count, 9), fallback, body: input.argument() });
    return "";
  }

  #expanded(body: TexNode[], values: TexNode[][], line: number): TexNode[] {
    return body.flatMap((node) => {
      const value = /^#\d$/.test(node.text) ? values[Number(node.text[1]) - 1] : undefined;
      this.#expansionsLeft -= 1 + (value?.length ?? node.text.length);
      if (this.#expansionsLeft < 0) throw new Error("its macros expand without end");
      return value ?? { ...node, line, children: this.#expanded(node.children, values, line) };
    });
  }

  #item(label?: TexNode[]): string {
    this.endParagraph();
    const list = this.#lists.at(-1);
    this.#marker = `${"  ".repeat(Math.max(this.#lists.length - 1, 0))}${list?.isNumbered ? `${++list.count}.` : "-"} `;
    return label ? `${this.#inline(label).replace(/(?<=\p{L})$/u, ":")} ` : "";
  }

  #environment({ name, children }: TexNode): void {
    if (name === "iffalse") return void this.#comment(this.#inline(children));
    if (name === "tikzpicture") return;
    if (!MATH.test(name)) this.endParagraph();
    const input = new TexInput(children);
    input.option();
    if (name === "frame" && input.isAtGroup) this.#block(heading(6, this.#inline(input.argument())));
    // These arguments give widths and alignments.
    if (TABLES.test(name) || /^(?:minipage|multicols|column|thebibliography|wrapfigure|subfigure)$/.test(name))
      while (input.isAtGroup) input.argument();
    const body = [...Array.from({ length: children.length }, () => input.next() ?? [])].flat();
    if (TABLES.test(name)) return void this.#block(this.#table(body));
    if (name === "abstract") this.#block("Abstract:");
    if (LISTS.test(name)) this.#lists.push({ isNumbered: name === "enumerate", count: 0 });
    // A caption belongs above its table, wherever it was written.
    const caption = name === "table" ? body.findIndex((node) => node.name === "caption") : -1;
    this.write(
      caption < 0
        ? body
        : [...body.splice(caption, body.slice(caption).findIndex(({ type }) => type === "group") + 1), ...body],
    );
    if (!MATH.test(name)) this.endParagraph();
    if (LISTS.test(name)) this.#lists.pop();
  }

  #table(body: TexNode[]): string {
    const rows: string[][] = [[]];
    const input = new TexInput(body);
    const spans = new Map<number, { text: string; lastRow: number }>();
    let [cell, width, height] = [[] as TexNode[], 1, 1];
    const endCell = () => {
      const [row, own] = [rows.at(-1) as string[], oneLine(this.#inline(cell))];
      if (height > 1) spans.set(row.length, { text: own, lastRow: rows.length + height - 1 });
      const above = spans.get(row.length);
      row.push(...Array(width).fill(own || (above && above.lastRow >= rows.length ? above.text : "")));
      [cell, width, height] = [[], 1, 1];
    };
    for (let node = input.next(); node; node = input.next()) {
      if (node.name === "\\" || node.name === "tabularnewline") {
        input.option();
        endCell();
        rows.push([]);
      } else if (node.type === "text" && node.text === "&") endCell();
      else if (node.name === "cmidrule") while (input.next()?.type === "text");
      else if (node.name === "multicolumn" || node.name === "multirow") {
        const span = Math.min(Math.max(Number.parseInt(rawText(input.argument()), 10) || 1, 1), WIDEST_SPAN);
        [width, height] = node.name === "multirow" ? [width, span] : [span, height];
        input.argument();
        input.putBack(input.argument());
      } else cell.push(node);
    }
    endCell();
    return this.#inlineDepth ? rows.flat().join(" ") : table(rows);
  }
}

function rawText(nodes: TexNode[]): string {
  return nodes.map(({ type, name, text, children }) => (type === "command" ? name : text + rawText(children))).join("");
}
