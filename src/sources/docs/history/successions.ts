// The changes from a superseded document to the one that supersedes it, on the day that the successor states.
import { searchTerms } from "../../../text/search-terms.ts";
import type { Folder } from "../folder.ts";
import { isWithheld } from "../read.ts";
import { replaces, type Successor } from "../versions.ts";
import { type DocumentChange, differences } from "./changes.ts";
import { MOST_VERSIONS } from "./committed.ts";

const MOST_MENTIONS = 50;

/** The newest first. Each is filed under the last document of its line, as an edit is under its file's last name. */
export async function successions(
  folder: Folder,
  isWanted: (key: string) => boolean,
  isTimely: (date: string) => boolean,
): Promise<DocumentChange[]> {
  const successors = [...folder.metas].flatMap(([key, { successor }]) =>
    successor?.date ? { key, date: successor.date } : [],
  );
  const changes: DocumentChange[] = [];
  const compared = new Set<string>();
  for (const { key } of successors.filter(({ key }) => isWanted(key)).sort((a, b) => b.date.localeCompare(a.date))) {
    for (let later = key; !compared.has(later) && changes.length < MOST_VERSIONS; ) {
      compared.add(later);
      const successor = folder.metas.get(later)?.successor;
      const earlier = successor && (await predecessorOf(folder, later, successor));
      if (!earlier || !successor.date) break;
      const [was = [], now = []] = [await folder.index.passages(earlier), await folder.index.passages(later)];
      const name = now[0]?.title.split(" › ")[0] ?? key;
      const texts = isTimely(successor.date) && !isWithheld(was) ? differences(was, now) : [];
      const note = `compared with ${was[0]?.title.split(" › ")[0]}`;
      if (texts.length > 0) changes.push({ key, name, date: successor.date, note, texts, withheld: [] });
      later = earlier;
    }
  }
  return changes;
}

/** A document's id is in its title, so the index finds it. */
async function predecessorOf({ index }: Folder, own: string, successor: Successor): Promise<string | undefined> {
  const { candidates } = await index.match(searchTerms(successor.names.join(" ")), MOST_MENTIONS);
  const byPath = await Promise.all(
    successor.paths.map(async (key) => ({ key, passage: (await index.passages(key))?.[0] })),
  );
  return [...byPath, ...candidates]
    .filter(({ key, passage }) => passage && key !== own && replaces(successor, { ...passage, key }))
    .sort((a, b) => (b.passage?.date ?? "").localeCompare(a.passage?.date ?? ""))[0]?.key;
}
