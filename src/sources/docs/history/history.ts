import { posix } from "node:path";
import { reasonOf } from "../../../base/errors.ts";
import { WHOLE_DOCUMENT } from "../../../text/edits.ts";
import type { Findings, Passage } from "../../../text/passage.ts";
import { clip, count } from "../../../text/phrases.ts";
import { rank } from "../../../text/rank.ts";
import { WITHHELD } from "../../credentials/withhold.ts";
import type { Folder } from "../folder.ts";
import { isWithheld } from "../read.ts";
import {
  type DocumentChange,
  firstOf,
  isInScope,
  isWithin,
  PASSAGES_PER_CHANGE,
  type Scope,
  type Wanted,
} from "./changes.ts";
import { committedChanges, MOST_VERSIONS } from "./committed.ts";
import { Repository } from "./git.ts";
import { successions } from "./successions.ts";

export type Place = Scope & { folder: Folder };

const MOST_MATCHES = 20;
/** In a list of many documents' changes. */
const PASSAGES_EACH = 2;

/** Dated differences: the newest first, or those that best match a query. Undefined if nothing is or was at these places. */
export async function historyOf(places: Place[], wanted: Wanted): Promise<Findings | undefined> {
  const found = await Promise.all(places.map((place) => changesAt(place, wanted)));
  if (!found.some(({ exists }) => exists)) return undefined;
  const all = found.flatMap(({ changes }) => changes).sort((a, b) => b.date.localeCompare(a.date));
  const isOne = new Set(all.map(({ key }) => key)).size === 1;
  const listed = wanted.query ? all : all.slice(0, MOST_VERSIONS + 1);
  const passages = listed.flatMap((change) =>
    passagesOf(change, wanted.query ? Infinity : isOne ? PASSAGES_PER_CHANGE : PASSAGES_EACH),
  );
  const given = wanted.query ? bestMatches(wanted.query, passages) : passages;
  const shown = listed.filter(({ folder, key }) => isOne || given.some(({ partOf }) => partOf === folder.pathOf(key)));
  const notices = [
    ...shown.flatMap(({ folder, key }) =>
      folder.noticesOn(
        key,
        shown.flatMap((other) => (other.key === key ? other.withheld : [])),
      ),
    ),
    ...found.flatMap(({ notices }) => notices),
    ...(listed.length < all.length
      ? [`Changes before ${listed.at(-1)?.date} are not listed. Dates or a query find them.`]
      : []),
  ];
  return { passages: given, gaps: found.flatMap(({ gaps }) => gaps), notices: [...new Set(notices)] };
}

/** From git for the files that it has, and otherwise from earlier indexing; and from superseded documents. */
async function changesAt({ folder, ...scope }: Place, wanted: Wanted) {
  const path = folder.pathOf(scope.key);
  const gaps: string[] = [];
  const repository = await Repository.of(folder.root);
  const committed =
    repository &&
    (await committedChanges(folder, repository, scope, wanted).catch((error) => {
      gaps.push(`Git could not read the history of ${path}: ${clip(reasonOf(error.stderr?.toString() || error), 200)}`);
    }));
  const { changes = [], unread = [], reach, tracked = new Set<string>() } = committed ?? {};
  const seen = await seenChanges(folder, (key) => isInScope(key, scope) && !tracked.has(key));
  const isTimely = (date: string) => isWithin(date, wanted);
  const superseding = await successions(folder, (key) => isInScope(key, scope), isTimely);
  for (const key of new Set(unread))
    gaps.push(
      `${count(unread.filter((other) => other === key).length, "old version")} of ${folder.pathOf(key)} could not be read.`,
    );
  const cut = reach && reach >= (wanted.since ?? "") ? [`The history of ${path} was read only back to ${reach}.`] : [];
  const known = [...(await folder.index.stamps()).keys(), ...tracked, ...seen.map(({ key }) => key)];
  return {
    exists: !scope.key || changes.length > 0 || known.some((key) => isInScope(key, scope)),
    changes: [...changes, ...seen.filter(({ date }) => isTimely(date)), ...superseding].map((change) => ({
      ...change,
      folder,
    })),
    // A folder's history is expected to be cut short.
    gaps: [...gaps, ...(scope.isDocument ? cut : [])],
    notices: scope.isDocument ? [] : cut,
  };
}

async function seenChanges(folder: Folder, isWanted: (key: string) => boolean): Promise<DocumentChange[]> {
  const edits = (await folder.seenChanges.keys()).filter(isWanted).map(async (key) => {
    const stored = await folder.index.passages(key);
    if (!stored || isWithheld(stored)) return [];
    const name = stored[0]?.title.split(" › ")[0] ?? key;
    return (await folder.seenChanges.of(key)).map(({ date, texts }) => {
      const withheld = texts.some((text) => text.includes(WITHHELD)) ? ["old values"] : [];
      return { key, name, date, texts, withheld };
    });
  });
  const deletions = [...(await folder.seenChanges.deletions())]
    .filter(([key]) => isWanted(key))
    .map(([key, date]) => ({ key, name: posix.parse(key).name, date, texts: [WHOLE_DOCUMENT.deleted], withheld: [] }));
  return [...deletions, ...(await Promise.all(edits)).flat()];
}

function passagesOf(
  { folder, key, name, texts, date, commit, author, note }: DocumentChange & { folder: Folder },
  most: number,
): Passage[] {
  const partOf = folder.pathOf(key);
  const [ref, title] = [commit ? `${partOf}@${commit}` : partOf, note ? `${name} › ${clip(note, 80)}` : name];
  return firstOf(texts, most).map((text) => ({
    ref,
    title,
    text,
    date,
    status: "change",
    partOf,
    ...(author && { author }),
  }));
}

function bestMatches(query: string, passages: Passage[]): Passage[] {
  // The labels of edits are in every passage, and a file's name counts as its title does.
  const wordsOf = ({ partOf = "", title, text }: Passage) =>
    `${posix.basename(partOf)} ${title} ${text.replace(/^(?:Was|Now|Added|Removed): /gm, "")}`;
  return rank(query, passages, wordsOf)
    .filter(({ score }) => score > 0)
    .slice(0, MOST_MATCHES)
    .map(({ item }) => item);
}
