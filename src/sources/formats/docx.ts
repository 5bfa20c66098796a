import { blocks, type Content, checkSize, heading, prose } from "./content.ts";
import { aside } from "./marks.ts";
import { byAttribute, numberer, setting } from "./numbering.ts";
import { Package, pathOf } from "./package.ts";
import { table } from "./table.ts";
import { attribute, child, childrenOf, type Element, findAll, textIn } from "./tree.ts";

type Style = ReturnType<typeof styleOf>;
type DocxContext = {
  styles: Map<string | undefined, Style>;
  /** By the name of the element that refers to it, and its id. */
  notes: Map<string, Element>;
  labelOf: ReturnType<typeof numberer>;
};

const CHARACTERS = new Map(Object.entries({ tab: " ", ptab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** Paragraph properties, tracked deletions, and ruby text (pronunciation guides). */
const SKIPPED = new Set(["pPr", "del", "moveFrom", "rt"]);
const FORMULA_SIGNS = new Map(Object.entries({ num: "", den: "/", sup: "^", sub: "_", rad: "√", d: "" }));
const NOTES = ["footnote", "endnote", "comment"];
const DEEPEST_STYLE = 10;

export async function readDocx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const links = await file.mainLinks();
  const part = (kind: string) => file.xml(pathOf(links, kind));
  const context: DocxContext = {
    styles: byAttribute(await part("styles"), "style", "styleId", styleOf),
    notes: new Map(),
    labelOf: numberer(await part("numbering")),
  };
  for (const kind of NOTES) {
    for (const note of findAll(await part(`${kind}s`), kind))
      context.notes.set(`${kind}Reference ${attribute(note, "id")}`, note);
  }
  // Headers and footers often hold the id and the date, so they come first, once each.
  const margins = new Set<string>();
  for (const { kind, path } of links) {
    if (kind !== "header" && kind !== "footer") continue;
    for (const paragraph of findAll(await file.xml(path), "p")) margins.add(prose(flatText(paragraph, context)));
  }
  const parts = [...margins].filter((text) => /\p{L}/u.test(text));
  await file.main("document", {
    p: (paragraph) => parts.push(paragraphOf(paragraph, context)),
    tbl: (grid) => parts.push(tableOf(grid, context)),
  });
  return { markdown: blocks(parts) };
}

function markdownOf(parent: Element | undefined, context: DocxContext): string {
  return blocks(
    findAll(parent, "p", "tbl").map((block) => (block.name === "p" ? paragraphOf : tableOf)(block, context)),
  );
}

function paragraphOf(paragraph: Element, context: DocxContext): string {
  const styled = withStyles(paragraph, context);
  const inherited = (key: keyof Style) => styled.map((style) => style[key]).find(Boolean);
  const asides: string[] = [];
  const own = runsOf(paragraph, context, asides);
  const removed = child(paragraph, "pPr", "rPr", "del") ?? child(paragraph, "pPr", "rPr", "moveFrom");
  const list = removed ? undefined : inherited("numId");
  const label = list ? context.labelOf(list, Number(inherited("ilvl") ?? 0)) : "";
  const text = own.trim() && `${label} ${own.trim()}`;
  // A style's name is English in every language of Word; its id is not.
  const name = styled[1]?.name ?? setting(paragraph, "pPr", "pStyle") ?? "";
  const outline = Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? Number(inherited("outlineLvl") ?? 9) + 1);
  const level = /^title$/i.test(name) ? 1 : outline + 1;
  return blocks([outline <= 9 || level === 1 ? heading(level, text) : prose(text), ...asides]);
}

/** A paragraph without heading marks, for a cell, header or footer. */
function flatText(paragraph: Element, context: DocxContext): string {
  return paragraphOf(paragraph, context).replace(/^#+ /, "");
}

function styleOf(element: Element) {
  const properties = child(element, "pPr");
  return {
    name: setting(element, "name"),
    basedOn: setting(element, "basedOn"),
    numId: setting(properties, "numPr", "numId"),
    ilvl: setting(properties, "numPr", "ilvl"),
    outlineLvl: setting(properties, "outlineLvl"),
  };
}

/** The paragraph, then its style and those that it is based on. */
function withStyles(paragraph: Element, { styles }: DocxContext): Style[] {
  const chain = [styleOf(paragraph)];
  let style = styles.get(setting(paragraph, "pPr", "pStyle"));
  for (; style && chain.length < DEEPEST_STYLE; style = styles.get(style.basedOn)) chain.push(style);
  return chain;
}

/** A paragraph's inline text. Its notes and text boxes go to `asides`, to follow it. */
function runsOf(element: Element, context: DocxContext, asides: string[]): string {
  const { name } = element;
  if (name === "t") return textIn(element);
  const hidden = name === "r" && child(element, "rPr", "vanish");
  if (SKIPPED.has(name) || (hidden && !/^(0|false|off)$/.test(attribute(hidden, "val") ?? ""))) return "";
  if (name === "txbxContent") asides.push(markdownOf(element, context));
  else if (name.endsWith("Reference")) asides.push(takeNote(`${name} ${attribute(element, "id")}`, context));
  else {
    const inner = childrenOf(element).map((each) => runsOf(each, context, asides));
    return CHARACTERS.get(name) ?? withNotation(element, inner.join(""));
  }
  return "";
}

/** Marks superscripts and formulas, so that 10^6 does not read as 106. */
function withNotation(element: Element, text: string): string {
  const raised = element.name === "r" && setting(element, "rPr", "vertAlign") === "superscript";
  if (raised && /^[-−]?\d/.test(text)) return `^${text}`;
  const sign = FORMULA_SIGNS.get(element.name);
  return text && sign !== undefined ? `${sign}(${text})` : text;
}

function takeNote(key: string, context: DocxContext): string {
  const note = context.notes.get(key);
  context.notes.delete(key);
  return aside(note?.name === "comment" ? "Comment" : "Note", markdownOf(note, context), attribute(note, "author"));
}

function tableOf(grid: Element, context: DocxContext): string {
  const cellText = (cell: Element) =>
    findAll(cell, "p")
      .map((each) => flatText(each, context))
      .join(" ");
  let above: string[] = [];
  let length = 0;
  const rows = findAll(grid, "tr").map((row) => {
    const cells: string[] = [];
    let column = Number(setting(row, "trPr", "gridBefore") ?? 0);
    for (const cell of findAll(row, "tc")) {
      const merge = child(cell, "tcPr", "vMerge");
      // A cell that spans rows is repeated, so that each row can be read alone.
      const text = merge && attribute(merge, "val") !== "restart" ? (above[column] ?? "") : cellText(cell);
      cells[column] = text;
      length += text.length;
      column += Number(setting(cell, "tcPr", "gridSpan") ?? 1);
    }
    checkSize(length, " when unpacked");
    above = cells;
    return cells;
  });
  return table(rows);
}
