import { hash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { reasonOf, UsageError } from "../../base/errors.ts";
import type { Collection } from "../../search/collection.ts";
import type { Index } from "../../search/index.ts";
import { sync } from "../../search/sync.ts";
import type { Progress } from "../built-in.ts";
import { type DocumentFile, listFiles, readBytes } from "./files.ts";
import { CommitDates } from "./history/dates.ts";
import { SeenChanges } from "./history/seen-changes.ts";
import { type DocumentMeta, READER_VERSION, readDocument, type StoredPassage } from "./read.ts";

/** The real path of a folder that the user named. */
export function findFolder(path: string): string {
  const fix = 'Give a folder of documents to --docs, or as "docs" in the config.';
  try {
    if (statSync(path).isDirectory()) return realpathSync(path);
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code === "ENOENT" ? "it does not exist" : reasonOf(error);
    throw new UsageError(`Cannot read the folder ${resolve(path)}: ${reason}. ${fix}`);
  }
  throw new UsageError(`${path} is a file. Give its folder, ${dirname(resolve(path))}, instead.`);
}

/** One folder of documents, and its index. */
export class Folder {
  readonly index: Collection<StoredPassage, DocumentMeta>;
  readonly name: string;
  /** As of the last refresh. */
  gaps: string[] = [];
  metas = new Map<string, DocumentMeta>();
  readonly root: string;
  readonly seenChanges: SeenChanges;
  readonly commitDates: CommitDates;
  readonly #workingFolder = process.cwd();

  constructor(root: string, index: Index) {
    this.root = root;
    this.index = index.collection(`docs:${root}`);
    this.seenChanges = new SeenChanges(index, root);
    this.commitDates = new CommitDates(index, root);
    this.name = this.pathOf("");
  }

  /** A key's path: relative to the working folder if it is inside it, and otherwise absolute. */
  pathOf(key: string): string {
    const path = join(this.root, key);
    const near = within(this.#workingFolder, path);
    return near === undefined ? path : near || ".";
  }

  keyOf(path: string): string | undefined {
    return within(this.root, resolve(this.#workingFolder, path));
  }

  async refresh(onProgress?: (progress: Progress) => void, signal?: AbortSignal): Promise<void> {
    const { files, failures } = listFiles(this.root);
    const stamps = await this.index.stamps();
    await this.seenChanges.scrub((key) => this.index.passages(key));
    const sources = files.map((file) => {
      const [stamp, before] = [`${READER_VERSION} ${file.stamp}`, stamps.get(file.key)];
      // A stored stamp goes on with the digest of the file's bytes.
      const isUntouched = before?.startsWith(`${stamp} `);
      return { key: file.key, stamp: (isUntouched && before) || stamp, read: () => this.#read(file, stamp, before) };
    });
    const label = `Indexing ${this.name}`;
    const unread = await sync(this.index, sources, (done, total) => onProgress?.({ label, done, total }), signal);
    await this.seenChanges.followRenames(new Set(files.map(({ key }) => key)), async () => {
      const newFiles = files.filter(({ key }) => !stamps.has(key));
      return new Map(
        await Promise.all(newFiles.map(async ({ key }) => [key, (await this.index.passages(key)) ?? []] as const)),
      );
    });
    await this.#recordDeletions(stamps, new Set(files.map(({ key }) => key)));
    this.commitDates.expire();
    this.metas = await this.index.metas();
    this.gaps = [...failures, ...unread].map(({ key, reason }) => `Could not read ${this.pathOf(key)}: ${reason}.`);
    if (!files.length && !failures.length) this.gaps.push(`${this.name} holds no documents.`);
  }

  get unreadParts(): string[] {
    return [...this.metas.keys()].flatMap((key) => this.unreadPartsOf(key));
  }

  /** What could not be read of a document that is otherwise indexed. */
  unreadPartsOf(key: string): string[] {
    const unread = this.metas.get(key)?.unread;
    return unread ? [`Could not read all of ${this.pathOf(key)}: ${unread}.`] : [];
  }

  get notices(): string[] {
    return [...this.metas.keys()].flatMap((key) => this.noticesOn(key));
  }

  /** Which credentials were withheld from a document. `earlier`: the kinds that its old versions held. */
  noticesOn(key: string, earlier: string[] = []): string[] {
    const kinds = new Set([...(this.metas.get(key)?.withheld ?? []), ...earlier]);
    return kinds.size ? [`Credentials in ${this.pathOf(key)} were withheld: ${[...kinds].join(", ")}.`] : [];
  }

  /** The day on which the file was last saved. */
  savedOn(key: string): string {
    return statSync(join(this.root, key)).mtime.toLocaleDateString("sv");
  }

  async #recordDeletions(before: Map<string, string>, present: Set<string>): Promise<void> {
    if (present.size === before.size && [...present].every((key) => before.has(key))) return;
    // A file that is now ignored is still there.
    const missing = [...before].filter(([key]) => !present.has(key) && !existsSync(join(this.root, key)));
    const added = [...(await this.index.stamps())].filter(([key]) => !before.has(key));
    await this.seenChanges.recordDeletions(missing, added);
  }

  async #read(file: DocumentFile, fileStamp: string, stampBefore?: string) {
    const bytes = readBytes(this.root, file);
    const digest = hash("sha256", bytes, "base64url");
    const stamp = `${fileStamp} ${digest}`;
    const isSameReader = stampBefore?.startsWith(`${READER_VERSION} `);
    if (isSameReader && stampBefore?.endsWith(digest)) return { stamp };
    const document = { ...(await readDocument(file.key, bytes)), stamp };
    if (!stampBefore) return document;
    // Passages from an older reader version may differ although the file was not edited.
    const before = isSameReader ? await this.index.passages(file.key) : document.passages;
    if (before) await this.seenChanges.record(file.key, before, document.passages, this.savedOn(file.key));
    return document;
  }
}

function within(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}
