// The element tree that both HTML and XML are parsed into.
import { Parser } from "htmlparser2";
import { checkParagraph, checkParts } from "./content.ts";

export type Node = Element | string;
/** In XML, `name` has no namespace prefix, since each program chooses its own. */
export type Element = { name: string; attributes: Record<string, string>; children: Node[] };

/** By element name. Each receives the outermost such elements as they close, which are then dropped to save memory. */
export type Visitors = Record<string, (element: Element) => void>;

/** The parser's work for each tag grows with its depth, so these limits keep parsing linear. */
const MAX_DEPTH = { html: 1000, xml: 200 };

/** Throws if the elements are too many or nested too deep. */
export function parseHtml(html: string): Element {
  const { parser, root } = treeBuilder("html", {});
  parser.end(html);
  return root;
}

export async function parseXml(chunks: AsyncIterable<string>, visitors: Visitors = {}): Promise<Element> {
  const { parser, root, open } = treeBuilder("xml", visitors);
  for await (const chunk of chunks) parser.write(chunk);
  if (open.length > 1) throw new Error("it is damaged (its XML breaks off)");
  return root;
}

function treeBuilder(language: "html" | "xml", visitors: Visitors) {
  const xmlMode = language === "xml";
  const root: Element = { name: language, attributes: {}, children: [] };
  const open = [root];
  /** The outermost open element that will be dropped, and the count of nodes before it. */
  let dropped: { element: Element; nodes: number } | undefined;
  let nodes = 0;
  let textLength = 0;
  // In a `Fallback`, Office repeats a drawing's text for older programs.
  const isDuplicate = ({ name }: Element) => name === "Fallback";

  function onopentag(name: string, attributes: Element["attributes"]) {
    const element = { name: xmlMode ? name.slice(name.indexOf(":") + 1) : name, attributes, children: [] };
    if (open.push(element) > MAX_DEPTH[language])
      throw new Error(`its ${xmlMode ? "XML is" : "elements are"} nested over ${MAX_DEPTH[language]} deep`);
    if (isDuplicate(element) || Object.hasOwn(visitors, element.name)) dropped ??= { element, nodes };
    checkParts(++nodes, "elements");
    textLength = 0;
  }

  function ontext(text: string) {
    textLength += text.length;
    // A page's inline script may be longer than any paragraph.
    if (xmlMode) checkParagraph(textLength);
    checkParts(++nodes, "elements");
    open.at(-1)?.children.push(text);
  }

  function onclosetag() {
    if (open.length === 1) return;
    const element = open.pop() as Element;
    if (element === dropped?.element) {
      [nodes, dropped] = [dropped.nodes, undefined];
      visitors[element.name]?.(element);
    } else if (!isDuplicate(element)) open.at(-1)?.children.push(element);
  }

  return { parser: new Parser({ onopentag, ontext, onclosetag }, { xmlMode }), root, open };
}

/** Builds an element whose attributes `attribute` finds. Those without a value are left out. */
export function element(
  name: string,
  values: Record<string, string | number | undefined> = {},
  children: Node[] = [],
): Element {
  const attributes: Element["attributes"] = {};
  for (const key in values) if (values[key] !== undefined) attributes[`w:${key}`] = String(values[key]);
  return { name, attributes, children };
}

export function isElement(node: Node): node is Element {
  return typeof node !== "string";
}

/** The value of an attribute that has a namespace prefix: "val" finds `w:val`. */
export function attribute(element: Element | undefined, name: string): string | undefined {
  const suffix = `:${name}`;
  for (const key in element?.attributes) if (key.endsWith(suffix)) return element.attributes[key];
  return undefined;
}

export function childrenOf(element: Element | undefined): Element[] {
  return element?.children.filter(isElement) ?? [];
}

export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce(
    (parent, name) => parent?.children.find((each): each is Element => isElement(each) && each.name === name),
    element,
  );
}

/** The outermost descendants that have one of these names, in document order. */
export function findAll(element: Element | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  const visit = (node: Node) => {
    if (!isElement(node)) return;
    if (names.includes(node.name)) found.push(node);
    else node.children.forEach(visit);
  };
  element?.children.forEach(visit);
  return found;
}

export function textIn(node: Node = ""): string {
  if (!isElement(node)) return node;
  return node.name === "br" ? "\n" : node.children.map(textIn).join("");
}

/** A copy without the elements that pass the test. */
export function without(parent: Element, test: (element: Element) => boolean): Element {
  const kept = parent.children.filter((node) => !isElement(node) || !test(node));
  return { ...parent, children: kept.map((node) => (isElement(node) ? without(node, test) : node)) };
}
