import type { Content } from "./content.ts";
import { drawingsOf } from "./office/drawing.ts";
import { WordDocument } from "./office/word.ts";
import { addressesOf, Package, pathOf } from "./package.ts";
import { type Element, findAll } from "./tree.ts";

export async function readDocx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const links = await file.mainLinks();
  const document = new WordDocument({
    styles: await file.xml(pathOf(links, "styles")),
    numbering: await file.xml(pathOf(links, "numbering")),
    addresses: addressesOf(links),
    drawings: await drawingsOf(file, links),
  });
  for (const { kind, path } of links) {
    if (!/^(?:footnotes|endnotes|comments|header|footer)$/.test(kind)) continue;
    const [part, addresses] = [(await file.xml(path)) as Element, addressesOf(await file.links(path))];
    if (kind === "header" || kind === "footer") document.addMargin(part, addresses);
    else for (const note of findAll(part, "footnote", "endnote", "comment")) document.addNote(note, addresses);
  }
  const add = (block: Element) => document.addBlock(block);
  await file.main("document", { p: add, tbl: add, sdt: add, altChunk: add });
  return document.content();
}
