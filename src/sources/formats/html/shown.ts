// A page as a browser shows it: styles are moved onto the text, and controls become text.
import { type Style, tick } from "../marks.ts";
import { inFont } from "../office/symbols.ts";
import { childrenOf, type Element, findAll, isElement, type Node, textIn } from "../tree.ts";
import { boxOf, classesOf, emojiOf, filledIn, iconOf, taskOf } from "./controls.ts";
import { isBlock } from "./elements.ts";
import { type Declared, Styles } from "./styles.ts";

export type Look = Style & { aside?: "Note" | "Comment" | "Hidden" };

/** Text that is not plain. */
export type Marked = Element & { look: Look };

/** `isDone`: in a ticked task, which editors strike through although it holds. */
type Context = { look: Look; inItem?: boolean; inTable?: boolean; isDone?: boolean; font?: string };

const NOT_TEXT =
  /^(?:title|script|style|svg|iframe|video|audio|canvas|object|annotation|rt|rp|datalist|xml|ac:task-id)$/;
const SMALL_TYPE =
  /^(?:smaller|x{1,2}-small|[1-8]\d(?:\.\d+)?%|0?\.[1-8]\d*r?em|[1-8](?:\.\d+)?pt|(?:\d|1[01])(?:\.\d+)?px)$/;
const LONGEST_MARK = 4;

/** `isOnline`: the page was fetched, so its forms are for the visitor to fill in, and its scripts would show more. */
export function shown(document: Element, isOnline: boolean): Element {
  const styles = new Styles(document);
  const boxes = new Map<Element, string>();
  const labelled = new Set<Element>();
  for (const [input, label] of isOnline ? [] : labelsOf(document)) {
    const box = boxOf(input);
    if (box) boxes.set(label, box);
    labelled.add(input);
  }

  function show(element: Element, parent: Element, outer: Context): Node[] {
    const declared = styles.enter(element);
    const nodes = contentOf(element, parent, declared, outer);
    styles.leave();
    return nodes;
  }

  function contentOf(element: Element, parent: Element, declared: Declared, outer: Context): Node[] {
    const { name, attributes } = element;
    const look = lookOf(element, declared, outer, isOnline);
    const { inItem } = outer;
    const box = boxOf(element);
    // A styled box hides its input, and draws the same state.
    if (box)
      return labelled.has(element) || (isOnline && !inItem) ? [] : marked(` ${box} `, { aside: outer.look.aside });
    const value = filledIn(element)?.trim();
    if (value !== undefined) {
      if (isOnline || !value) return [" "];
      const field = {
        name: labelled.has(element) ? "#field" : "span",
        attributes: {},
        children: marked(` ${value} `, look),
      };
      return [field];
    }
    const icon = inItem && iconOf(element);
    const picture = icon || emojiOf(element);
    if (picture) return marked(icon ? ` ${icon} ` : picture, look);
    if (NOT_TEXT.test(name) || isCommentMark(element)) return [];

    const task = boxes.get(element) ?? taskOf(element, parent);
    const context = {
      look,
      inItem: name !== "button" && name !== "nav" && (inItem || /^(?:t[dh]|li|dd)$/.test(name)),
      inTable: name === "table" || (outer.inTable && !/^t[dh]$/.test(name)),
      font: (declared["font-family"] ?? attributes.face)?.split(",", 1)[0]?.replace(/["']/g, "").trim() ?? outer.font,
      isDone: name === "li" ? task === tick(true) || startsTicked(element) : outer.isDone,
    };
    const children = (context.inTable ? element.children : withRowsInTables(element.children)).flatMap(
      (node, at, all) => {
        if (!isElement(node)) return marked(inFont(node, context.font), look);
        // Links in a row are kept apart by their margins alone.
        const before = all[at - 1];
        const isNextLink =
          node.name === "a" &&
          before &&
          isElement(before) &&
          before.name === "a" &&
          before.attributes.href !== node.attributes.href;
        return isNextLink ? [" ", ...show(node, element, context)] : show(node, element, context);
      },
    );
    if (task) children.unshift(...marked(` ${task} `, { aside: look.aside }));
    // Notion sets the values of a property side by side, with no space between them.
    if (classesOf(element).includes("selected-value") && element !== parent.children.at(-1)) children.push(", ");
    if (name === "td" && !isOnline && element.children.length === 1 && !textIn({ ...element, children }).trim())
      children.push(...marked(findAll(element, "img")[0]?.attributes.alt ?? "", look));
    const isApart = !isBlock(element) && /^(?:block|flex|grid|table-cell)$/.test(declared.display ?? "");
    return [{ name, attributes, children: isApart ? [" ", ...children, " "] : children }];
  }

  return show(document, document, { look: {} })[0] as Element;
}

function marked(text: string, look: Look): Node[] {
  if (!look.aside && !look.script && !look.struck) return [text];
  const element: Marked = { name: "#marked", attributes: {}, children: [text], look };
  return [element];
}

/** A stray end tag, such as `</center>`, closes a table for the parser, but not for a browser. */
function withRowsInTables(nodes: Node[]): Node[] {
  const all: Node[] = [];
  let table: Element | undefined;
  for (const node of nodes) {
    const name = isElement(node) ? node.name : node.trim();
    if (isElement(node) && /^t(?:r|head|body|foot)$/.test(name)) {
      if (!table) table = { name: "table", attributes: {}, children: [] };
      if (all.at(-1) !== table) all.push(table);
      table.children.push(node);
    } else if (name || !table) {
      table = isElement(node) && name === "table" ? { ...node, children: [...node.children] } : undefined;
      all.push(table ?? node);
    }
  }
  return all;
}

/** Each control with the label that names it or holds it. */
function labelsOf(document: Element): [Element, Element][] {
  const byId = new Map(findAll(document, "label").map((label) => [label.attributes.for, label]));
  const controls = (within: Element) => findAll(within, "input", "select", "textarea");
  return [
    ...findAll(document, "label").flatMap((label) => controls(label).map((control) => [control, label])),
    ...controls(document).map((control) => [control, control.attributes.id && byId.get(control.attributes.id)]),
  ].filter((pair): pair is [Element, Element] => Boolean(pair[1]));
}

function startsTicked(item: Element): boolean {
  const [first] = childrenOf(item);
  return [first, childrenOf(first)[0]].some((each) => each && (boxOf(each) ?? iconOf(each)) === tick(true));
}

function lookOf(element: Element, declared: Declared, { look, isDone }: Context, isOnline: boolean): Look {
  const isStruck =
    declared["text-decoration"]?.includes("line-through") ||
    classesOf(element).some((each) => /^(?:(?:text-decoration-)?line-through|strike(?:through)?)$/.test(each));
  return {
    struck: look.struck || /^(?:del|s|strike)$/.test(element.name) || (isStruck && !isDone),
    script: isBlock(element) ? undefined : (look.script ?? scriptOf(element, declared)),
    aside:
      look.aside ??
      (isOnline ? undefined : remarkOf(element)) ??
      (isHidden(element, declared, isOnline) ? "Hidden" : undefined),
  };
}

function scriptOf(element: Element, declared: Declared): Style["script"] {
  const { "vertical-align": align = "", "font-size": size = "", position, top = "", bottom = "" } = declared;
  if (element.name === "sup" || align === "super") return "raised";
  if (element.name === "sub" || align === "sub") return "lowered";
  // Publishing tools shift small type by a length.
  const [text, ...others] = element.children;
  if (!SMALL_TYPE.test(size) || others.length || typeof text !== "string" || text.trim().length > LONGEST_MARK)
    return undefined;
  const shift = position === "relative" ? -Number.parseFloat(top) || Number.parseFloat(bottom) : 0;
  const height = shift || (/top$/.test(align) ? 1 : Number.parseFloat(align));
  return height ? (height > 0 ? "raised" : "lowered") : undefined;
}

function isHidden({ name, attributes }: Element, { display, visibility }: Declared, isOnline: boolean): boolean {
  // A page hides its body until its scripts have run, and a streamed page sends its content hidden, with an id.
  if (/^(?:html|body|main)$/.test(name) || attributes.role === "tabpanel") return false;
  if (display === "none" || visibility === "hidden" || visibility === "collapse") return true;
  if (name === "template") return !isOnline && !("shadowrootmode" in attributes);
  const isStreamed = isOnline ? attributes.id : attributes.id?.startsWith("S:");
  return "hidden" in attributes && attributes.hidden !== "until-found" && !isStreamed;
}

/** Comments and footnotes, as Word, Google Docs, Confluence and e-books write them. */
function remarkOf(element: Element): Look["aside"] {
  const { name, attributes } = element;
  const { style = "", class: classes = "", role = "", "epub:type": type = "" } = attributes;
  const first = (parent?: Element) =>
    parent?.children.find((node) => isElement(node) || node.trim()) as Element | undefined;
  const opener = name === "div" && first(element)?.name === "p" ? first(first(element))?.attributes?.href : undefined;
  if (
    /mso-element:\s?comment/.test(style) ||
    /\b(?:msocomtxt|MsoCommentText)\b/.test(classes) ||
    opener?.startsWith("#cmnt_ref")
  )
    return "Comment";
  if (classes.includes("pageSection") && childrenOf(first(element)).some((each) => each.attributes.id === "comments"))
    return "Comment";
  const isNote = /\b(?:foot|end|rear)note\b/.test(`${role} ${type}`) || /\bMso(?:Foot|End)noteText\b/.test(classes);
  return isNote || opener?.startsWith("#ftnt_ref") ? "Note" : undefined;
}

/** The `[a]` or `[JS1]` that leads to a comment and back. */
function isCommentMark({ name, attributes: { href = "" } }: Element): boolean {
  return name === "a" && /^#(?:cmnt(?:_ref)?|_msocom_|_msoanchor_)\d/.test(href);
}
