import { type AbstractBlock, load, NullLogger } from "@asciidoctor/core";
import { decodeHTML } from "entities/decode";
import { withholdInCode } from "../../credentials/settings.ts";
import { asides } from "../asides.ts";
import { blocks, type Content, checkMarkup, contentOf, heading } from "../content.ts";
import { leadingDate } from "../dates.ts";
import { htmlToMarkdown } from "../html.ts";
import { tick } from "../marks.ts";

type Part = { line: number; markdown: string };

const ROLES = "<style>.line-through { text-decoration: line-through }</style>";

/** AsciiDoc, cited by the line at which each block starts. Secure mode opens no included file. */
export async function readAsciiDoc(source: string): Promise<Content> {
  const { text, kinds } = withholdInCode(checkMarkup(source).replace(/\r\n?/g, "\n"));
  const document = await load(text, {
    safe: "secure",
    sourcemap: true,
    attributes: { "table-caption!": "" },
    logger: new NullLogger(),
  });
  const parts: Part[] = [];

  async function read(block: AbstractBlock): Promise<void> {
    const line = block.getLineNumber() ?? parts.at(-1)?.line ?? 1;
    const context = block.getContext();
    if (context === "section")
      parts.push({ line, markdown: heading((block.getLevel() ?? 0) + 1, await markdownOf(block.getTitle() ?? "")) });
    if (["document", "preamble", "section"].includes(context)) {
      for (const child of block.getBlocks()) await read(child);
      return;
    }
    const notesBefore = document.getFootnotes().length;
    parts.push({ line, markdown: await markdownOf(await block.convert()) });
    for (const { index, text } of document.getFootnotes().slice(notesBefore))
      parts.push({ line, markdown: blocks(asides("Note", await markdownOf(`<sup>${index}</sup> ${text}`))) });
  }

  await read(document);
  const lines = [...parts, ...commentsIn(text)]
    .sort((a, b) => a.line - b.line)
    .flatMap(({ line, markdown }) => `${markdown}\n`.split("\n").map((text) => ({ text, anchor: `:${line}` })));
  const title = document.hasHeader() ? decodeHTML(String(document.getTitle() ?? "")) : undefined;
  return {
    ...contentOf(lines),
    title,
    untitled: true,
    date: leadingDate(String(document.getAttribute("revdate") ?? "")),
    withheld: kinds,
  };
}

async function markdownOf(html: string): Promise<string> {
  // Asciidoctor shows these by layout alone, which would part a label from its text.
  const plain = html
    .replace(/<sup class="footnote[^<>]{0,200}>\[<a [^<>]{0,200}>(\d+)<\/a>\]/g, "<sup>$1")
    .replace(/<p>&#(10003|10063);/g, (_, code) => `<p>${tick(code === "10003")}`)
    .replace(/<div class="title">(\w{1,20})<\/div>\n<\/td>\n<td class="content">/g, "$1: ")
    .replace(/:?<\/dt>\n<dd>\n<p>/g, ": ")
    .replaceAll('<dt class="hdlist1">', "<p>");
  return (await htmlToMarkdown(ROLES + plain, { whole: true })).markdown;
}

/** Asciidoctor drops them. In a listing, `//` is code. */
function commentsIn(text: string): Part[] {
  const comments: Part[] = [];
  const lines = text.split("\n").map((line) => line.trimEnd());
  let open: number | undefined;
  lines.forEach((line, at) => {
    if (open !== undefined) {
      if (line !== lines[open]) return;
      if (line[0] === "/")
        comments.push({ line: open + 1, markdown: blocks(asides("Comment", lines.slice(open + 1, at).join(" "))) });
      open = undefined;
    } else if (/^([-./+])\1{3,}$/.test(line)) open = at;
    else if (/^\/\/(?!\/| ?(?:tag|end)::).*\p{L}/u.test(line.slice(0, 200)))
      comments.push({ line: at + 1, markdown: blocks(asides("Comment", line.slice(2))) });
  });
  return comments;
}
