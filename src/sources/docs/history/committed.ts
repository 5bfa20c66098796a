// A folder's changes by git: which revisions there are, which of them are worth comparing, and how each changed its document.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { WHOLE_DOCUMENT } from "../../../text/edits.ts";
import { rank } from "../../../text/rank.ts";
import { withhold } from "../../credentials/withhold.ts";
import { formatOf } from "../../formats/formats.ts";
import { isIgnoreFile, wouldBeRead } from "../files.ts";
import type { Folder } from "../folder.ts";
import { isWithheld, readDocument } from "../read.ts";
import { type DocumentChange, differences, isInScope, isWithin, type Scope, type Wanted } from "./changes.ts";
import { blobsOf, MOST_COMMITS, type Repository, type Revision, type Version } from "./git.ts";

/** A revision, with the last name that its document had. One that is not committed has no `commit`, and its `after` is on disk. */
type Step = Omit<Revision, "commit" | "author"> & { key: string; commit?: string; author?: string };

export const MOST_VERSIONS = 40;
/** How many revisions a query is matched against, by their raw lines. */
const MOST_SIFTED = 1500;
/** How many of the last files to be saved are checked for edits that are not committed. */
const MOST_CHECKED = 200;
const MOST_PASSAGES = 200;
const ON_DISK = "";

/** Newest first. `tracked` has the keys that git knows. `reach` is the oldest day that was read, if older ones were not. */
export async function committedChanges(folder: Folder, repository: Repository, scope: Scope, wanted: Wanted) {
  const [log, files, indexed, deletions] = await Promise.all([
    scope.isDocument ? repository.log(MOST_VERSIONS + 1, scope.key) : repository.log(MOST_COMMITS),
    repository.files(),
    folder.index.stamps(),
    folder.seenChanges.deletions(),
  ]);
  const all = [
    ...uncommitted(
      folder,
      [...files].filter(([key]) => isInScope(key, scope)),
      indexed,
      deletions,
    ),
    ...bridged(byDocument(withMoves(log.revisions))),
  ];
  const mayRead = await readableIn(folder, repository, indexed, log.revisions);
  const firstCommit = log.isWhole && all.findLast(({ key }) => !scope.isDocument || key === scope.key)?.commit;
  const steps = all
    .filter(({ key, before, after }) => isInScope(key, scope) && mayRead(key) && before?.blob !== after?.blob)
    .filter(({ before, after }) => [before, after].every((side) => !side || mayRead(side.key)))
    // That a document was there from the start is no change.
    .filter(({ before, commit }) => before || commit !== firstCommit);
  const timely = steps.filter(({ date }) => isWithin(date, wanted));
  const considered = timely.slice(0, wanted.query ? MOST_SIFTED : MOST_VERSIONS);
  const small = await repository.readSmall(
    considered.flatMap(({ before, after }) => [before?.blob || [], after?.blob || []].flat()),
  );
  const isSifted = wanted.query && considered.length > MOST_VERSIONS;
  const chosen = isSifted ? likeliest(wanted.query ?? "", considered, small) : considered;

  const documents = new Map<string, ReturnType<typeof readDocument>>();
  const bytesOf = async ({ key, blob }: Version) =>
    blob === ON_DISK ? readFileSync(join(folder.root, key)) : (small.get(blob) ?? repository.read(blob));
  const read = (version: Version) => {
    const name = `${version.blob} ${version.key}`;
    documents.set(name, documents.get(name) ?? bytesOf(version).then((bytes) => readDocument(version.key, bytes)));
    return documents.get(name);
  };
  // A list of credentials is recognised by its file name, which an old version may not have had.
  const lastVersions = new Map(all.toReversed().map(({ key, before, after }) => [key, after ?? before]));
  const lastPassages = async (key: string) => {
    const last = lastVersions.get(key);
    return (await folder.index.passages(key)) ?? (last && (await read(last))?.passages) ?? [];
  };

  const changes: DocumentChange[] = [];
  const unread: string[] = [];
  for (const step of chosen) {
    const { key, before, after, date, commit, author } = step;
    const sides = await Promise.all([lastPassages(key), before && read(before), after && read(after)]).catch(() => {});
    if (!sides) {
      unread.push(key);
      continue;
    }
    const [last, was, now] = sides;
    const note = await withhold(step.note);
    const withheld = [...(was?.meta?.withheld ?? []), ...(now?.meta?.withheld ?? []), ...note.kinds];
    const isSecret = [last, was?.passages, now?.passages].some((passages) => passages && isWithheld(passages));
    const texts = isSecret ? [] : differences(was?.passages ?? [], now?.passages ?? [], MOST_PASSAGES);
    if (!isSecret && !(was && now))
      texts[0] = [WHOLE_DOCUMENT[now ? "added" : "deleted"], texts[0] ?? []].flat().join("\n");
    changes.push({
      key,
      name: last[0]?.title.split(" › ")[0] ?? key,
      date,
      commit,
      author,
      note: note.text,
      texts,
      withheld,
    });
  }
  const isCut = considered.length < timely.length;
  const reach = isCut ? considered.at(-1)?.date : log.isWhole ? undefined : log.revisions.at(-1)?.date;
  return { changes, unread, reach, tracked: new Set([...files.keys(), ...all.map(({ key }) => key)]) };
}

/** Git misses a rename if the text was rewritten too: `refunds.md` to `refunds/index.md`. Their names tell that they are one. */
function withMoves(revisions: Revision[]): Revision[] {
  const idOf = ({ commit, before, after }: Revision) =>
    `${commit} ${posix.parse((before ?? after)?.key.replace(/\/(?:index|readme)(?=\.\w+$)/i, "") ?? "").name}`;
  const removals = new Map(revisions.filter(({ before, after }) => before && !after).map((each) => [idOf(each), each]));
  const moved = new Set<Revision>();
  const joined = revisions.map((revision) => {
    const removal = revision.after && !revision.before ? removals.get(idOf(revision)) : undefined;
    if (!removal || moved.has(removal)) return revision;
    moved.add(removal);
    return { ...revision, before: removal.before };
  });
  return joined.filter((revision) => !moved.has(revision));
}

/** A file that was deleted and came back is compared with what it was before. */
function bridged(steps: Step[]): Step[] {
  const comebacks = new Map<string, Step>();
  return steps.filter((step) => {
    const comeback = step.after ? undefined : comebacks.get(step.key);
    comebacks.delete(step.key);
    if (comeback) comeback.before = step.before;
    else if (!step.before) comebacks.set(step.key, step);
    return !comeback;
  });
}

/** Follows each document back through its renames. */
function byDocument(revisions: Revision[]): Step[] {
  const lastNames = new Map<string, string>();
  return revisions.flatMap((revision) => {
    const { before, after } = revision;
    const name = (after ?? before)?.key;
    if (name === undefined) return [];
    const key = lastNames.get(name) ?? name;
    // Earlier, that name was another document's.
    if (before?.key !== name) lastNames.delete(name);
    if (before) lastNames.set(before.key, key);
    return { ...revision, key };
  });
}

function uncommitted(
  folder: Folder,
  files: [string, string][],
  indexed: Map<string, string>,
  deletions: Map<string, string>,
): Step[] {
  const pathOf = (key: string) => join(folder.root, key);
  const inScope = files.map(([key, blob]) => ({ key, blob }));
  const note = "not committed";
  const edited = inScope
    .filter(({ key }) => indexed.has(key) && existsSync(pathOf(key)))
    .map((before) => ({ before, savedAt: statSync(pathOf(before.key)).mtimeMs }))
    .sort((a, b) => b.savedAt - a.savedAt)
    .slice(0, MOST_CHECKED)
    .filter(({ before: { key, blob } }) => !blobsOf(readFileSync(pathOf(key))).includes(blob))
    .map(({ before, before: { key } }) => ({
      key,
      date: folder.savedOn(key),
      note,
      before,
      after: { key, blob: ON_DISK },
    }));
  const deleted = inScope
    .filter(({ key }) => deletions.has(key))
    .map((before) => ({ key: before.key, date: deletions.get(before.key) ?? "", note, before }));
  return [...deleted, ...edited];
}

/** A name is readable if it is indexed, or is gone and would have been. */
async function readableIn(folder: Folder, repository: Repository, indexed: Map<string, string>, revisions: Revision[]) {
  const ignoreFiles = revisions.flatMap(({ before }) => (before && isIgnoreFile(before.key) ? before : []));
  const texts = ignoreFiles.length > 0 ? await repository.readSmall(ignoreFiles.map(({ blob }) => blob)) : undefined;
  const wouldBe = wouldBeRead(
    folder.root,
    ignoreFiles.map(({ key, blob }) => [key, texts?.get(blob)?.toString() ?? "*"]),
  );
  const known = new Map<string, boolean>();
  return (key: string) => {
    if (!known.has(key))
      known.set(key, !formatOf(key)?.isPicture && (indexed.has(key) || (wouldBe(key) && !folder.isSkipped(key))));
    return known.get(key);
  };
}

/** The steps whose names, notes and changed lines best match a query, in their own order. Comparing documents costs far more. */
function likeliest(query: string, steps: Step[], small: Map<string, Buffer>): Step[] {
  const linesOf = (version?: Version) => {
    const bytes = small.get(version?.blob ?? "");
    return new Set(bytes && !bytes.includes(0) ? bytes.toString().split("\n") : []);
  };
  const ranked = rank(query, steps, ({ key, note, before, after }) => {
    const [was, now] = [linesOf(before), linesOf(after)];
    return [
      key,
      note,
      after ? "" : WHOLE_DOCUMENT.deleted,
      ...[...was, ...now].filter((line) => was.has(line) !== now.has(line)),
    ].join("\n");
  });
  const best = new Set(ranked.slice(0, MOST_VERSIONS).map(({ item }) => item));
  return steps.filter((step) => best.has(step));
}
