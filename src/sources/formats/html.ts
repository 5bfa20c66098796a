import { oneLine } from "./content.ts";
import { dayOf } from "./dates.ts";
import { articleOf } from "./html/article.ts";
import { markdownOf } from "./html/markdown.ts";
import { shown } from "./html/shown.ts";
import { type Element, findAll, parseHtml, textIn } from "./tree.ts";

export type ParsedPage = {
  title?: string;
  date?: string;
  markdown: string;
  /** The main article alone, even if `markdown` is the whole page. Empty with `whole` and no `url`. */
  article: string;
};

/** A page with less prose than this is a list of links or a notice, and is given whole. */
export const SHORTEST_ARTICLE = 200;

/** A page's article as Markdown, or all of the document. A whole page or a file keeps its links' targets. */
export async function htmlToMarkdown(
  html: string,
  { url, whole }: { url?: string; whole?: boolean } = {},
): Promise<ParsedPage> {
  const document = parseHtml(html);
  const root = shown(document, Boolean(url) || !whole);
  const article = whole && !url ? "" : markdownOf(articleOf(root));
  const page = { ...metadataOf(document), article };
  if (!whole && article.length >= SHORTEST_ARTICLE) return { ...page, markdown: article };
  if (url) spellOutLinks(root, url);
  return { ...page, markdown: markdownOf(root, whole && !url) };
}

const MOST_LINKS = 1000;
const LONGEST_TARGET = 500;

/** Writes each link's full address after its text, the first time that it occurs. */
function spellOutLinks(root: Element, url: string): void {
  const declared = findAll(root, "base")[0]?.attributes.href?.slice(0, LONGEST_TARGET);
  const base = URL.parse(declared ?? "", url)?.href ?? url;
  const seen = new Set([url]);
  for (const link of findAll(root, "a").slice(0, MOST_LINKS)) {
    const target = URL.parse(link.attributes.href ?? "", base)?.href.replace(/#.*/, "") ?? "";
    if (!/^https?:/.test(target) || target.length > LONGEST_TARGET || seen.has(target) || !textIn(link).trim())
      continue;
    seen.add(target);
    link.children.push(` <${target}> `);
  }
}

const LONGEST_TITLE = 200;

/** The title and the day of publication that a document states. */
function metadataOf(root: Element): { title?: string; date?: string } {
  const elements = findAll(root, "meta", "title", "h1", "script", "svg");
  const texts = (wanted: string) => elements.filter((element) => element.name === wanted).map(textIn);
  const meta = (names: RegExp) =>
    elements.find(({ attributes: { property, name, itemprop } }) => names.test(property ?? name ?? itemprop ?? ""))
      ?.attributes.content;
  const title = [meta(/^og:title$/), texts("title")[0], texts("h1")[0]].find((text) => text?.trim());
  const date =
    dayOf(meta(/^(?:article:published_time|datePublished|(?:dc\.|dcterms\.)?date|pubdate)$/i)) ??
    dayOf(/"datePublished"\s*:\s*"([^"]{10,40})"/.exec(texts("script").join())?.[1]);
  return { ...(title && { title: oneLine(title).slice(0, LONGEST_TITLE) }), ...(date && { date }) };
}
