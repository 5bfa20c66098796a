import { posix } from "node:path";
import { blocks, type Content, heading, prose } from "./content.ts";
import { aside, shifted } from "./marks.ts";
import { type Cell, countOf, flatRows, mergedTable } from "./office/cells.ts";
import { mathEquation } from "./office/equation.ts";
import { Inline, type Look } from "./office/inline.ts";
import { controlsOf, type Filled, fieldOf } from "./office/odt-forms.ts";
import { OdtStyles } from "./office/odt-styles.ts";
import { Package } from "./package.ts";
import { attribute, child, childrenOf, type Element, findAll, type Node, textIn } from "./tree.ts";

type Context = {
  /** Within a cell, header or note. */
  isFlat?: boolean;
  styles: OdtStyles;
  controls: Map<string | undefined, Filled>;
  equations: Map<string, string>;
};

const CHARACTERS = new Map(Object.entries({ s: " ", tab: " ", "line-break": "\n" }));
/** Tracked deletions, a picture's data and description, and pronunciation guides. */
const SKIPPED = new Set(["tracked-changes", "binary-data", "title", "desc", "ruby-text"]);
const SHAPES = new Set(["frame", "custom-shape", "rect", "ellipse", "g"]);
const MOST_REPEATS = 64;
const MANIFEST = "META-INF/manifest.xml";

export async function readOdt(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const optional = (path: string) => file.xml(file.has(path) ? path : undefined);
  const manifest = await optional(MANIFEST);
  if (findAll(manifest, "encryption-data").length) throw new Error("it is locked with a password");
  const context: Context = { styles: new OdtStyles(), controls: new Map(), equations: new Map() };
  for (const entry of findAll(manifest, "file-entry")) {
    if (!attribute(entry, "media-type")?.endsWith(".formula")) continue;
    const path = contentPath(attribute(entry, "full-path"));
    const equation = await optional(path);
    if (equation) context.equations.set(path, mathEquation(equation));
  }
  const styles = await optional("styles.xml");
  context.styles.add(styles);
  // Headers and footers often hold the id and the date, so they come first, once each.
  const margins = findAll(styles, "header", "footer", "header-first", "footer-first")
    .filter((margin) => attribute(margin, "display") !== "false")
    .map((margin) => markdownOf(margin, { ...context, isFlat: true }, {}));
  const parts = [...new Set(margins)].filter((text) => /\p{L}/u.test(text));
  const add = (block: Element) => parts.push(blockOf(block, context, {}));
  const addStyles = (element: Element) => context.styles.add(element);
  await file.xml("content.xml", {
    ...Object.fromEntries(["p", "h", "table", "list-item", "section", "control"].map((name) => [name, add])),
    "font-face-decls": addStyles,
    "automatic-styles": addStyles,
    "tracked-changes": () => {},
    forms: (forms) => {
      for (const [id, control] of controlsOf(forms)) context.controls.set(id, control);
    },
  });
  return { markdown: blocks(parts) };
}

function contentPath(object = ""): string {
  return posix.join(object, "content.xml");
}

function markdownOf(parent: Element | undefined, context: Context, look: Look): string {
  return blocks(childrenOf(parent).map((element) => blockOf(element, context, look)));
}

function blockOf(element: Element, context: Context, around: Look): string {
  const { name } = element;
  if (SKIPPED.has(name)) return "";
  if (name === "table") return tableOf(element, context, around);
  if (name === "list-item") return markdownOf(element, context, around).replace(/^(?!#|\[Hidden|$)/, "- ");
  const hidden = around.hidden || isHidden(element) || isHidden(child(element, "hidden-paragraph"));
  const look = { hidden };
  if (name !== "p" && name !== "h" && name !== "control") return markdownOf(element, context, look);
  const line = new Inline();
  write(element, line, context, look);
  const isTitle = context.styles.namesOf(element).slice(0, 2).includes("Title");
  const level = isTitle ? 1 : (Math.abs(Number(attribute(element, "outline-level"))) || 1) + 1;
  const isHeading = !context.isFlat && (isTitle || name === "h");
  return blocks([isHeading ? heading(level, line.text) : prose(line.text), ...line.asides]);
}

function isHidden(element: Element | undefined): boolean {
  return attribute(element, "display") === "none" || attribute(element, "is-hidden") === "true";
}

function tableOf(grid: Element, context: Context, look: Look): string {
  const cellsOf = (row: Element): Cell[] => {
    let [left, spanEnd] = [0, 0];
    return findAll(row, "table-cell", "covered-table-cell").flatMap((cell) => {
      const repeats = Math.min(countOf(attribute(cell, "number-columns-repeated")), MOST_REPEATS);
      const isCovered = cell.name !== "table-cell";
      const text = isCovered ? "" : markdownOf(cell, { ...context, isFlat: true }, look);
      if (!isCovered) spanEnd = left + countOf(attribute(cell, "number-columns-spanned"));
      return Array.from({ length: repeats }, (_, index): Cell => {
        const joins = isCovered ? (left < spanEnd ? "left" : "above") : undefined;
        // Text is repeated only where it is short, or nested tables could multiply it without end.
        return { text: index && text.length > MOST_REPEATS ? "" : text, left: left++, width: 1, joins };
      });
    });
  };
  const rows = findAll(grid, "table-row").map(cellsOf);
  return context.isFlat ? blocks(flatRows(rows)) : mergedTable(rows);
}

function write(node: Node, line: Inline, context: Context, around: Look): void {
  if (typeof node === "string") return void line.add(node.replace(/[ \t\r\n]+/g, " "), around);
  const { name, children } = node;
  if (SKIPPED.has(name)) return;
  const look = context.styles.lookOf(node, around);
  const plain = { ...look, font: undefined };
  const field = name === "control" ? context.controls.get(attribute(node, "control")) : fieldOf(node);
  const equation = name === "frame" ? equationIn(node, context) : undefined;
  if (field) {
    if (field.box) line.addBox(field.box, look);
    line.add(name === "control" ? ` ${field.text} ` : field.text, plain);
  } else if (equation) line.add(equation, plain);
  else if (name === "note") {
    const [mark, text] = [
      textIn(child(node, "note-citation")),
      markdownOf(child(node, "note-body"), { ...context, isFlat: true }, {}),
    ];
    line.addNote(mark, text && `${shifted(mark, "raised")} ${text}`, look);
  } else if (name === "annotation")
    line.follow(aside("Comment", markdownOf(node, context, {}), textIn(child(node, "creator"))));
  else if (SHAPES.has(name)) line.follow(markdownOf(node, context, look));
  else if (CHARACTERS.has(name)) line.add(CHARACTERS.get(name) ?? "", plain);
  else if (name === "hidden-text")
    line.add(textIn(node) || (attribute(node, "string-value") ?? ""), {
      ...look,
      hidden: look.hidden || isHidden(node),
    });
  else {
    const inner = name === "a" ? { ...look, address: attribute(node, "href") } : look;
    for (const each of children) write(each, line, context, inner);
  }
}

function equationIn(frame: Element, { equations }: Context): string | undefined {
  const object = child(frame, "object");
  if (!object) return undefined;
  return equations.get(contentPath(attribute(object, "href"))) ?? mathEquation(object);
}
