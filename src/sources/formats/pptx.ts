import { blocks, type Content, heading, oneLine, paged, prose } from "./content.ts";
import { aside } from "./marks.ts";
import { type Cell, mergedTable } from "./office/cells.ts";
import { drawingsOf, TEXT_OBJECT } from "./office/drawing.ts";
import { type Levels, levelsOf, linesOf, placeholderOf, type Setting, Template } from "./office/slide-text.ts";
import { addressesOf, type Link, Package, pathOf } from "./package.ts";
import { attribute, child, childrenOf, type Element, findAll, textIn } from "./tree.ts";

type Deck = { file: Package; authors: Map<string | undefined, string | undefined>; templates: Map<string, Template> };
type Shape = { shape: Element; hidden: boolean };

/** Placeholders that repeat on every slide. */
const BOILERPLATE = /^(sldNum|dt|ftr|hdr|sldImg)$/;
const isTrue = (value = "") => value === "1" || value === "true";
const holdsText = ({ attributes }: Element) => TEXT_OBJECT.test(attributes.progId ?? "");

export async function readPptx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const root = await file.main("presentation");
  const links = await file.mainLinks();
  const deck: Deck = { file, authors: new Map(), templates: new Map() };
  for (const kind of ["commentAuthors", "authors"]) {
    for (const { attributes } of findAll(await file.xml(pathOf(links, kind)), "cmAuthor", "author"))
      deck.authors.set(attributes.id, attributes.name);
  }
  const paths = new Map(links.map(({ id, path }) => [id, path]));
  const slides: string[] = [];
  const hidden = new Set<string | undefined>();
  const withObjects: number[] = [];
  for (const entry of findAll(child(root, "sldIdLst"), "sldId")) {
    const path = paths.get(attribute(entry, "id") ?? "") ?? "a slide";
    const slide = await file.xml(path);
    slides.push(await readSlide(deck, slide, await file.links(path), slides.length + 1));
    if (findAll(slide, "oleObj").some(holdsText)) withObjects.push(slides.length);
    if (!isTrue(child(slide, "sld")?.attributes.show ?? "1")) hidden.add(`#slide=${slides.length}`);
  }
  const content = paged(slides, "slide");
  return {
    ...content,
    untitled: true,
    unread: withObjects.length ? `objects embedded in slide ${withObjects.join(", ")} could not be read` : undefined,
    traitsAt: (line) => (hidden.has(content.anchorAt?.(line)) ? { status: "hidden" } : undefined),
  };
}

async function readSlide(deck: Deck, slide: Element | undefined, links: Link[], number: number): Promise<string> {
  const { file } = deck;
  const template = await templateOf(deck, pathOf(links, "slideLayout"));
  const addresses = addressesOf(links);
  const textOf = ({ shape, hidden }: Shape) => {
    const address = addresses.get(attribute(child(shape, "nvSpPr", "cNvPr", "hlinkClick"), "id"));
    const levels: Levels[] = [levelsOf(child(shape, "txBody", "lstStyle")), ...(template?.levelsFor(shape) ?? [])];
    return markdownOf(shape, { addresses, levels, look: { hidden, address } });
  };
  const shapes = shapesOf(slide);
  const titleShape = shapes.find(({ shape, hidden }) => !hidden && /^(?:title|ctrTitle)$/.test(roleOf(shape)));
  const title = titleShape ? oneLine(textOf(titleShape)) : "";
  const parts = shapes.filter((shape) => shape !== titleShape).map(textOf);
  const asides: string[] = [];
  for (const { kind, path } of links) {
    if (kind === "notesSlide") asides.push(notesOf(await file.xml(path), await file.links(path)));
    if (kind === "comments") asides.push(commentsOf(await file.xml(path), deck));
  }
  const body = blocks([...parts, ...(await drawingsOf(file, links)).values(), ...asides]);
  // A slide's title is often its claim, so it is repeated as body text, which can be quoted.
  return title || body ? blocks([heading(1, title || `Slide ${number}`), prose(title), body]) : "";
}

/** A layout or a master, read once for all the slides that use it. */
async function templateOf(deck: Deck, path: string | undefined, isMaster = false): Promise<Template | undefined> {
  const { file, templates } = deck;
  if (path === undefined || !file.has(path)) return undefined;
  if (!templates.has(path)) {
    const master = isMaster ? undefined : await templateOf(deck, pathOf(await file.links(path), "slideMaster"), true);
    templates.set(path, new Template(await file.xml(path), master));
  }
  return templates.get(path);
}

function shapesOf(parent: Element | undefined, isWithinHidden = false): Shape[] {
  return findAll(parent, "sp", "tbl", "grpSp", "graphicFrame").flatMap((shape) => {
    const hidden = isWithinHidden || isTrue(child(childrenOf(shape)[0], "cNvPr")?.attributes.hidden);
    if (shape.name === "grpSp" || shape.name === "graphicFrame") return shapesOf(shape, hidden);
    return BOILERPLATE.test(roleOf(shape)) ? [] : [{ shape, hidden }];
  });
}

function roleOf(shape: Element): string {
  return placeholderOf(shape)?.type ?? "";
}

function markdownOf(shape: Element | undefined, setting: Setting): string {
  if (shape?.name !== "tbl") return blocks(linesOf(shape, setting).map(prose));
  const cellOf = (cell: Element, left: number): Cell => {
    const { hMerge, vMerge } = cell.attributes;
    const joins = isTrue(hMerge) ? "left" : isTrue(vMerge) ? "above" : undefined;
    return { text: linesOf(cell, setting).join(" "), left, width: 1, joins };
  };
  return mergedTable(findAll(shape, "tr").map((row) => findAll(row, "tc").map(cellOf)));
}

function notesOf(notes: Element | undefined, links: Link[]): string {
  const addresses = addressesOf(links);
  const lines = shapesOf(notes).flatMap(({ shape }) => linesOf(shape, { addresses }));
  return blocks(lines.map((line) => aside("Note", line)));
}

/** An old comment holds plain text. A modern one holds paragraphs, and its replies. */
function commentsOf(part: Element | undefined, { authors }: Deck): string {
  const comments = findAll(part, "cm").flatMap((comment) => [comment, ...findAll(comment, "reply")]);
  return blocks(
    comments.map((comment) => {
      const text = textIn(child(comment, "text")) || linesOf(child(comment, "txBody"), {}).join(" ");
      return aside("Comment", text, authors.get(comment.attributes.authorId));
    }),
  );
}
