import { asMarkdown } from "../../../text/tables/find.ts";
import { gridOf, mergedCell } from "../../../text/tables/html.ts";
import { asides } from "../asides.ts";
import { blocks, checkParagraph, heading, oneLine, prose } from "../content.ts";
import { link, type Run, styled } from "../marks.ts";
import { type Element, findAll, isElement, type Node, textIn } from "../tree.ts";
import { cellsOf, HEADINGS, isBlock, isHeading } from "./elements.ts";
import type { Look, Marked } from "./shown.ts";

/** Deeper lists are written flat, or their indentation would outgrow the page. */
const DEEPEST_INDENT = 6;
const ASIDE = /^\[(?:Note|Comment|Hidden): /;

/** What `shown` gives, as Markdown with headings, lists, tables and code, and no images. */
export function markdownOf(root: Element, withLinks = false): string {
  return blocks(paragraphsOf(root, withLinks)).replace(
    /^( {0,12}(?:-|\d{1,9}\.) .*)\n(?=\n {0,12}(?:-|\d{1,9}\.) )/gm,
    "$1",
  );
}

function paragraphsOf(root: Element, withLinks: boolean): string[] {
  const written: string[] = [];
  let runs: (Run & Look)[] = [];
  let length = 0;
  let marker = "";
  let box = "";
  let depth = 0;
  let inLink = false;

  function endParagraph() {
    const own = styled(runs.filter(({ aside }) => !aside));
    const text = prose(own.split("\n").map(oneLine).join("\n")).replace(/\n{3,}/g, "\n\n");
    // A box belongs to the next text, even if that is in a block of its own.
    if (/^[☑☐]$/.test(text) && marker) box = `${text} `;
    else if (text) {
      written.push(marker + box + text);
      marker = box = "";
    }
    for (const each of asidesIn(runs)) written.push(each);
    [runs, length] = [[], 0];
  }

  function write(node: Node, bullet = "-") {
    if (!isElement(node) || "look" in node) {
      const run = runOf(node);
      length += run.text.length;
      checkParagraph(length);
      runs.push({ ...run, text: run.text.replace(/\s+/g, " ") });
    } else if (node.name === "br") runs.push({ text: "\n" });
    else if (node.name === "#field") writeField(node);
    else if (isBlock(node)) writeBlock(node, bullet);
    else if (node.name === "a" && withLinks && !inLink) writeLink(node);
    else for (const child of node.children) write(child);
  }

  function writeField(field: Element) {
    while (runs.length && !runs.at(-1)?.text.trim()) runs.pop();
    const label = runs.at(-1);
    if (label) label.text = `${label.text.trimEnd().replace(/:$/, "")}:`;
    for (const child of field.children) write(child);
    runs.push({ text: "\n" });
  }

  function writeLink(anchor: Element) {
    const [paragraph, start] = [runs, runs.length];
    inLink = true;
    for (const child of anchor.children) write(child);
    inLink = false;
    const inner = runs.slice(start);
    if (paragraph !== runs || inner.some(({ aside, script }) => aside || script)) return;
    const struck = inner.every((run) => run.struck);
    const text = styled(struck ? inner.map((run) => ({ text: run.text })) : inner);
    runs.splice(start, inner.length, { text: link(text, addressOf(anchor)), struck });
  }

  function writeBlock(element: Element, bullet: string) {
    endParagraph();
    const whole = blockOf(element, withLinks);
    if (whole !== undefined) return void written.push(whole);
    const isItem = element.name === "li";
    if (isItem) marker = `${"  ".repeat(Math.min(depth++, DEEPEST_INDENT))}${bullet} `;
    let number = Number(element.attributes.start) || 1;
    for (const child of element.children)
      write(child, element.name === "ol" && isElement(child) ? `${number++}.` : undefined);
    endParagraph();
    if (!isItem) return;
    if (box) written.push(marker + box.trim());
    [depth, marker, box] = [depth - 1, "", ""];
  }

  for (const child of root.children) write(child);
  endParagraph();
  return written;
}

function runOf(node: Node): Run & Look {
  const [text, look] = [textIn(node), isElement(node) ? (node as Marked).look : {}];
  // A mark in brackets, such as [3], cannot fuse with a figure, and raised it would pass for a power.
  return { ...look, text, ...(/^\s?(?:\[|\]\s?$)/.test(text) && { script: undefined }) };
}

function asidesIn(runs: (Run & Look)[]): string[] {
  return [...new Set(runs.flatMap(({ aside }) => aside ?? []))].flatMap((kind) =>
    asides(kind, styled(runs.map((run) => (run.aside === kind ? run : { text: " " })))),
  );
}

/** Google Docs sends every link through a redirect of its own. */
function addressOf({ attributes: { href = "" } }: Element): string {
  const target = href.startsWith("https://www.google.com/url?") && URL.parse(href)?.searchParams.get("q");
  return target || href.trim();
}

/** The Markdown of a code block, heading or data table. Undefined for other blocks. */
function blockOf(element: Element, withLinks: boolean): string | undefined {
  const flat = (part: Element) => oneLine(blocks(paragraphsOf(part, withLinks)));
  if (element.name === "pre") return codeOf(element);
  if (isHeading(element) && !findAll(element, "p", ...HEADINGS).length) {
    const parts = paragraphsOf(element, false);
    const text = oneLine(blocks(parts.filter((part) => !ASIDE.test(part)))).replace(/ ?[¶#]$/, "");
    return blocks([
      heading(Number(element.name[1]), text),
      ...parts.filter((part) => /^\[\w+: .*\w/.test(part) && ASIDE.test(part)),
    ]);
  }
  const rows = cellsOf(element);
  return rows && blocks([...findAll(element, "caption").map(flat), tableOf(rows, flat)]);
}

function codeOf(pre: Element): string {
  const leaves = (node: Node): Node[] =>
    !isElement(node) || "look" in node ? [node] : node.name === "br" ? ["\n"] : node.children.flatMap(leaves);
  const runs = leaves(pre).map(runOf);
  const code = styled(runs.filter(({ aside }) => !aside))
    .replace(/^\r?\n/, "")
    .trimEnd();
  return blocks([code && `\`\`\`\`\n${code}\n\`\`\`\``, ...asidesIn(runs)]);
}

/** A Markdown table, with the first row as its header. One whose every row is a name and a value has no header. */
function tableOf(rows: Element[][], textOf: (cell: Element) => string): string {
  const grid = gridOf(rows.map((row) => row.map((cell) => mergedCell(textOf(cell), cell.attributes))));
  const isProperties = rows.every((cells) => cells.map(({ name }) => name).join() === "th,td");
  if (isProperties && grid.every(([name]) => name && !ASIDE.test(name)))
    return blocks(grid.map(([name = "", value]) => prose(`${name.replace(/:$/, "")}: ${value}`)));
  const [header = [], ...body] = grid;
  return [header, header.map(() => "---"), ...body].map(asMarkdown).join("\n");
}
