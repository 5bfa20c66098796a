import { blocks, type Content, heading, prose } from "./content.ts";
import { aside } from "./marks.ts";
import { Package } from "./package.ts";
import { table } from "./table.ts";
import { attribute, child, childrenOf, type Element, findAll, textIn } from "./tree.ts";

const CHARACTERS = new Map(Object.entries({ s: " ", tab: " ", "line-break": "\n" }));
/** Tracked deletions, and a picture's data and description. */
const SKIPPED = new Set(["tracked-changes", "binary-data", "title", "desc"]);
const MOST_REPEATS = 64;
const MANIFEST = "META-INF/manifest.xml";

export async function readOdt(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  if (file.has(MANIFEST) && findAll(await file.xml(MANIFEST), "encryption-data").length) {
    throw new Error("it is locked with a password");
  }
  const parts: string[] = [];
  const add = (block: Element) => parts.push(blockOf(block));
  await file.xml("content.xml", { p: add, h: add, table: add, "list-item": add, "tracked-changes": () => {} });
  return { markdown: blocks(parts) };
}

function markdownOf(parent: Element | undefined): string {
  return blocks(childrenOf(parent).map(blockOf));
}

function blockOf(element: Element): string {
  const { name } = element;
  if (SKIPPED.has(name)) return "";
  if (name === "table") return table(findAll(element, "table-row").map(cellsOf));
  if (name === "list-item") return markdownOf(element).replace(/^(?=[^#])/, "- ");
  if (name !== "p" && name !== "h") return markdownOf(element);
  const asides: string[] = [];
  const text = runsOf(element, asides);
  const isTitle = attribute(element, "style-name") === "Title";
  const level = isTitle ? 1 : (Math.abs(Number(attribute(element, "outline-level"))) || 1) + 1;
  return blocks([isTitle || name === "h" ? heading(level, text) : prose(text), ...asides]);
}

function cellsOf(row: Element): string[] {
  return findAll(row, "table-cell", "covered-table-cell").flatMap((cell) => {
    const repeats = Math.min(Number(attribute(cell, "number-columns-repeated") ?? 1), MOST_REPEATS);
    const text = markdownOf(cell);
    // Text is repeated only where it is short, or nested tables could multiply it without end.
    return Array.from({ length: repeats }, (_, index) => (index && text.length > MOST_REPEATS ? "" : text));
  });
}

/** A paragraph's inline text. Its notes and frames go to `asides`, to follow it. */
function runsOf(node: Element | string, asides: string[]): string {
  if (typeof node === "string") return node.replace(/\s+/g, " ");
  const { name, children } = node;
  if (name === "note") asides.push(aside("Note", markdownOf(child(node, "note-body"))));
  else if (name === "annotation") asides.push(aside("Comment", markdownOf(node), textIn(child(node, "creator"))));
  else if (name === "frame" || name === "custom-shape") asides.push(markdownOf(node));
  else if (!SKIPPED.has(name)) return CHARACTERS.get(name) ?? children.map((each) => runsOf(each, asides)).join("");
  return "";
}
