// Documents by their names, for an agent that has no search result to go by.
import { basename, dirname, posix } from "node:path";
import { withPhrases } from "../../search/phrases.ts";
import { wording } from "../../text/exact.ts";
import type { Folder } from "./folder.ts";
import type { StoredPassage } from "./read.ts";

export type Entry = { folder: Folder; key: string; ref: string };

/** The indexed documents, by path. `under` is a folder: its path, or the end of that, in any case. */
export async function documentsIn(folders: Folder[], under = ""): Promise<Entry[]> {
  const entries = new Map<string, Entry>();
  const wanted = segmented(under);
  for (const folder of folders) {
    const inside = folder.keyOf(under);
    for (const key of await folder.keys()) {
      const isInside = inside === "" || (inside && key.startsWith(`${inside}/`));
      const isUnder = isInside || fullPath(folder, dirname(key)).includes(wanted);
      // A folder inside another has its documents twice.
      if (isUnder) entries.set(folder.pathOf(key), { folder, key, ref: folder.pathOf(key) });
    }
  }
  return [...entries.values()].sort((a, b) => (a.ref < b.ref ? -1 : 1));
}

/** The documents with this file name, with or without its extension and folders, or with this title or id. */
export async function documentsCalled(folders: Folder[], name: string): Promise<Entry[]> {
  const wanted = segmented(name);
  if (!wording(name).trim()) return [];
  const titled = new Set<string>();
  for (const folder of folders) {
    const holders = await withPhrases(folder.index, [name], [], { limit: Number.POSITIVE_INFINITY });
    for (const { key, passage } of holders) if (isTitled(passage, name)) titled.add(folder.pathOf(key));
  }
  return (await documentsIn(folders)).filter(
    ({ folder, key, ref }) => titled.has(ref) || namesOf(key).some((path) => fullPath(folder, path).endsWith(wanted)),
  );
}

/** `refund/index.md` is also called `refund`. */
function namesOf(key: string): string[] {
  const { dir, name } = posix.parse(key);
  return [key, posix.join(dir, name), ...(/^(?:index|readme)$/i.test(name) ? [dir] : [])];
}

export function titleOf({ title }: StoredPassage): string {
  return title.split(" › ")[0] ?? title;
}

/** An id leads the title, and either will do by itself. */
function isTitled(passage: StoredPassage, name: string): boolean {
  const [id] = passage.names ?? [];
  const ways = [name, ...(id ? [`${id} ${name}`] : [])].map(wording);
  return ways.includes(wording(titleOf(passage))) || (id !== undefined && wording(id) === ways[0]);
}

function fullPath(folder: Folder, key: string): string {
  return segmented(`${basename(folder.root)}/${key}`);
}

/** The same for `Leave_Policy` and `leave policy`. Each part stands between slashes. */
function segmented(path: string): string {
  return `/${path
    .split(/[\\/]/)
    .filter((part) => part && part !== ".")
    .map((part) => `${wording(part)}/`)
    .join("")}`;
}
