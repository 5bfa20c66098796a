import { posix } from "node:path";
import { unescape as decodePath } from "node:querystring";
import { type Content, checkParts, oneLine, paged } from "./content.ts";
import { dayOf } from "./dates.ts";
import { markdownOf } from "./html/markdown.ts";
import { shown } from "./html/shown.ts";
import { Package } from "./package.ts";
import { type Element, findAll, parseHtml, textIn } from "./tree.ts";

const ENCRYPTION = "META-INF/encryption.xml";

/** An e-book's chapters, in reading order. */
export async function readEpub(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const path =
    findAll(await file.xml("META-INF/container.xml"), "rootfile")[0]?.attributes["full-path"] ?? "content.opf";
  const book = await file.xml(path);
  const items = new Map(findAll(book, "item").map(({ attributes }) => [attributes.id, attributes.href]));
  const spine = findAll(book, "itemref").map(({ attributes }) => resolve(path, items.get(attributes.idref)));
  // Fonts are often encrypted in a book that is not locked.
  const locked = findAll(await file.xml(file.has(ENCRYPTION) ? ENCRYPTION : undefined), "CipherReference");
  const chapters = new Set(spine);
  if (locked.some(({ attributes }) => chapters.has(resolve("", attributes.URI))))
    throw new Error("it is locked with DRM");

  const pages = [];
  const missing = [];
  for (const chapter of chapters) {
    checkParts(pages.length, "elements");
    if (file.has(chapter)) pages.push(await chapterOf(file, chapter));
    else missing.push(pages.push(""));
  }
  const [title, date] = ["title", "date"].map((name) => oneLine(textIn(findAll(book, name)[0])));
  return {
    ...paged(pages, "section"),
    title,
    date: dayOf(date),
    ...(missing.length > 0 && { unread: `it is damaged (section ${missing.join(", ")} is missing)` }),
  };
}

async function chapterOf(file: Package, path: string): Promise<string> {
  const page = parseHtml(withEndTags(await file.text(path)));
  const sheets: Element[] = [];
  for (const { attributes } of findAll(page, "link")) {
    const sheet = resolve(path, attributes.href);
    if (attributes.rel === "stylesheet" && file.has(sheet))
      sheets.push({ name: "style", attributes, children: [await file.text(sheet)] });
  }
  return markdownOf(shown({ ...page, children: [...sheets, ...page.children] }, false), true);
}

/** XHTML may close any element in its opening tag. As HTML, `<title/>` would swallow the chapter. */
function withEndTags(xhtml: string): string {
  return xhtml.replace(/<(?!br\b)([a-z][\w:]{0,30})(\s[^<>]*)?\/>/g, "<$1$2></$1>");
}

function resolve(from: string, href = ""): string {
  return posix.resolve("/", posix.dirname(from), decodePath(href.split("#")[0] ?? "")).slice(1);
}
