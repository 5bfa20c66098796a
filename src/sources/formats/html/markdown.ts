import { asMarkdown } from "../../../text/tables/find.ts";
import { gridOf, mergedCell } from "../../../text/tables/html.ts";
import { blocks, checkParagraph, heading, oneLine, prose } from "../content.ts";
import { type Element, findAll, isElement, type Node, textIn } from "../tree.ts";
import { cellsOf, HEADINGS, isBlock, isHeading } from "./elements.ts";

/** Deeper lists are written flat, or their indentation would outgrow the page. */
const DEEPEST_INDENT = 6;

/** Markdown with headings, lists, tables and code, and no images or link targets. */
export function markdownOf(root: Element): string {
  const written: string[] = [];
  let line = "";
  let marker = "";
  let depth = 0;

  function endParagraph() {
    const text = prose(line.split("\n").map(oneLine).join("\n")).replace(/\n{3,}/g, "\n\n");
    line = "";
    if (!text) return;
    written.push(marker + text);
    marker = "";
  }

  function write(node: Node, bullet = "-") {
    if (!isElement(node)) {
      checkParagraph(line.length + node.length);
      line += node.replace(/\s+/g, " ");
    } else if (node.name === "br") line += "\n";
    else if (isBlock(node)) writeBlock(node, bullet);
    else {
      const [open, close] = marksOf(node);
      line += open;
      for (const child of node.children) write(child);
      line += close;
    }
  }

  function writeBlock(element: Element, bullet: string) {
    endParagraph();
    const whole = blockOf(element);
    if (whole !== undefined) return void written.push(whole);
    const isItem = element.name === "li";
    if (isItem) marker = `${"  ".repeat(Math.min(depth++, DEEPEST_INDENT))}${bullet} `;
    let number = Number(element.attributes.start) || 1;
    for (const child of element.children)
      write(child, element.name === "ol" && isElement(child) ? `${number++}.` : undefined);
    endParagraph();
    if (isItem) [depth, marker] = [depth - 1, ""];
  }

  for (const child of root.children) write(child);
  endParagraph();
  return blocks(written).replace(/^( {0,12}(?:-|\d{1,9}\.) .*)\n(?=\n {0,12}(?:-|\d{1,9}\.) )/gm, "$1");
}

/** The marks around inline text, where the meaning would change without them. */
function marksOf({ name, children: [first] }: Element): [string, string] {
  if (name === "sup" && typeof first === "string" && /^[-−]?\d+$/.test(first)) return ["^", ""];
  return /^(?:del|s|strike)$/.test(name) ? ["~~", "~~"] : ["", ""];
}

/** The Markdown of a code block, heading or data table. Undefined for other blocks. */
function blockOf(element: Element): string | undefined {
  const flat = (part: Element) => oneLine(markdownOf(part));
  if (element.name === "pre")
    return `\`\`\`\`\n${textIn(element)
      .replace(/^\r?\n/, "")
      .trimEnd()}\n\`\`\`\``;
  if (isHeading(element) && !findAll(element, "p", ...HEADINGS).length)
    return heading(Number(element.name[1]), flat(element).replace(/ ?[¶#]$/, ""));
  const rows = cellsOf(element);
  return rows && blocks([...findAll(element, "caption").map(flat), tableOf(rows, flat)]);
}

/** A Markdown table, with the first row as its header. */
function tableOf(rows: Element[][], textOf: (cell: Element) => string): string {
  const [header = [], ...body] = gridOf(
    rows.map((row) => row.map((cell) => mergedCell(textOf(cell), cell.attributes))),
  );
  return [header, header.map(() => "---"), ...body].map(asMarkdown).join("\n");
}
