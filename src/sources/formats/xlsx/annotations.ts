// What a sheet keeps beside its cells: notes, threads of comments, and tick boxes that float over them.
import { oneLine } from "../content.ts";
import { aside, styled, tick } from "../marks.ts";
import { type Link, type Package, pathOf } from "../package.ts";
import { child, findAll, textIn } from "../tree.ts";
import { richTextOf } from "./cells.ts";
import { type Place, rangeOf } from "./places.ts";

export type Annotation = Place & { text: string };

const ROW_PIXELS = 20;

/** `links` are the sheet's, and `people` gives a name for each id. */
export async function commentsOn(file: Package, links: Link[], people: Map<string, string>): Promise<Annotation[]> {
  const threads = findAll(await file.xml(pathOf(links, "threadedComment")), "threadedComment");
  const notes = await file.xml(pathOf(links, "comments"));
  const authors = findAll(notes, "author").map(textIn);
  // Excel repeats each thread as a note, for its older versions.
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  return [
    ...threads.map((comment) => {
      const { ref, personId = "" } = comment.attributes;
      return commentAt(ref, textIn(child(comment, "text")), people.get(personId));
    }),
    ...findAll(notes, "comment")
      .filter(({ attributes }) => !threaded.has(attributes.ref))
      .map((note) => {
        const text = styled(richTextOf(child(note, "text")).map(({ text, font }) => ({ ...font, text })));
        return commentAt(note.attributes.ref, text, authors[Number(note.attributes.authorId)]);
      }),
  ];
}

function commentAt(cell: string | undefined, text: string, author?: string): Annotation {
  // Excel starts a note with its author's name.
  const words = text.startsWith(`${author}:`) ? text.slice(`${author}:`.length) : text;
  return { ...rangeOf(cell)[0], text: aside("Comment", words, author) };
}

/** Each is put in the row at its middle, since a box that is placed by hand often starts in the row above. */
export async function tickBoxesOn(file: Package, links: Link[]): Promise<Annotation[]> {
  return findAll(await file.xml(pathOf(links, "vmlDrawing")), "shape").flatMap((shape) => {
    const control = child(shape, "ClientData");
    if (!/^(?:Checkbox|Radio)$/.test(control?.attributes.ObjectType ?? "")) return [];
    const corners = textIn(child(control, "Anchor"))
      .split(",")
      .map((part) => Number(part) || 0);
    const [column = 0, , top = 0, down = 0, , , bottom = top, further = 0] = corners;
    const row = Math.min(bottom, Math.floor((top + bottom + (down + further) / ROW_PIXELS) / 2)) + 1;
    const isTicked = textIn(child(control, "Checked")).trim() === "1";
    return { row, column, text: oneLine(`${tick(isTicked)} ${textIn(child(shape, "textbox"))}`) };
  });
}
