import { hash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { reasonOf, UsageError } from "../../base/errors.ts";
import type { Collection } from "../../search/collection.ts";
import type { Index } from "../../search/index.ts";
import { type Failure, sync } from "../../search/sync.ts";
import { count } from "../../text/phrases.ts";
import type { Progress } from "../built-in.ts";
import { formatOf } from "../formats/formats.ts";
import type { Recognise } from "../formats/ocr/scans.ts";
import { type DocumentFile, listFiles, readBytes } from "./files.ts";
import { CommitDates } from "./history/dates.ts";
import { SeenChanges } from "./history/seen-changes.ts";
import { LEFT_OUT } from "./left-out.ts";
import { type DocumentMeta, READER_VERSION, type StoredPassage } from "./read.ts";
import { KeptScans } from "./scans.ts";
import type { UnreadFile } from "./unread.ts";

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
  /** What weakens every answer from it, as of the last refresh. */
  gaps: string[] = [];
  metas = new Map<string, DocumentMeta>();
  readonly root: string;
  readonly seenChanges: SeenChanges;
  readonly commitDates: CommitDates;
  readonly #workingFolder = process.cwd();
  readonly #scans: KeptScans;
  #files = new Map<string, DocumentFile>();
  #failures: Failure[] = [];
  #skipped = new Map<string, string>();
  /** Why OCR itself failed on a file. The next command tries it again. */
  readonly #stalled = new Map<string, string>();

  constructor(root: string, index: Index) {
    this.root = root;
    this.index = index.collection(`docs:${root}`);
    this.seenChanges = new SeenChanges(index, root);
    this.commitDates = new CommitDates(index, root);
    this.#scans = new KeptScans(index, root);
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
    const { files, failures, skipped } = listFiles(this.root);
    const stamps = await this.index.stamps();
    await this.seenChanges.scrub((key) => this.index.passages(key));
    const sources = files.map((file) => {
      const [stamp, before] = [`${READER_VERSION} ${file.stamp}`, stamps.get(file.key)];
      // A stored stamp goes on with the digest of the file's bytes.
      const isUntouched = before?.startsWith(`${stamp} `);
      return { key: file.key, stamp: (isUntouched && before) || stamp, read: () => this.#read(file, before) };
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
    await this.#scans.prune(async () => [...(await this.index.stamps()).values()].map(digestIn));
    this.#files = new Map(files.map((file) => [file.key, file]));
    this.#skipped = new Map(skipped.map(({ key, reason }) => [key, reason]));
    this.#failures = [...failures, ...unread].filter(({ key }) => key);
    this.gaps = failures.filter(({ key }) => !key).map((failure) => this.#unreadFile(failure).gap);
    if (!files.length && !failures.length) this.gaps.push(`${this.name} holds no documents.`);
  }

  /** The files of which nothing was read, and those that wait for OCR. */
  get unreadFiles(): UnreadFile[] {
    const scans = [...this.metas].flatMap(([key, { waiting, isTextless, unread }]) => {
      const reason = this.#stalled.get(key) ?? unread;
      if (waiting && !this.#stalled.has(key)) return { key, gap: this.#waitingGap(key, waiting), isWaiting: true };
      const isFailure = waiting || (isTextless && (reason || !isPicture(key)));
      return isFailure ? this.#unreadFile({ key, reason: reason ?? "OCR found no text in it" }) : [];
    });
    return [...this.#failures.map((failure) => this.#unreadFile(failure)), ...scans];
  }

  /** What is no document. A folder's path ends in a slash. */
  get skipped(): { path: string; reason: string }[] {
    const byContent = [...this.metas].flatMap(([key, { waiting, isTextless, unread, leftOut }]) => {
      const why = isTextless && !waiting && !unread && isPicture(key) ? "textless" : leftOut;
      return why ? [[key, LEFT_OUT[why]] as const] : [];
    });
    return [...this.#skipped, ...byContent].map(([key, reason]) => ({
      path: this.pathOf(key) + (key.endsWith("/") ? "/" : ""),
      reason,
    }));
  }

  /** Whether it, or a folder that holds it, was skipped. */
  isSkipped(key: string): boolean {
    const folders = [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1));
    return [key, ...folders].some((each) => this.#skipped.has(each));
  }

  /** The documents that are indexed. A photo is none. */
  async keys(): Promise<string[]> {
    const isDocument = ({ isTextless, leftOut }: DocumentMeta = {}) => !isTextless && !leftOut;
    return [...(await this.index.stamps()).keys()].filter((key) => isDocument(this.metas.get(key)));
  }

  /** The files that wait for OCR: documents before pictures, and short ones first. */
  get waitingScans(): { key: string; pages: number }[] {
    return [...this.metas]
      .flatMap(([key, { waiting }]) => (waiting && !this.#stalled.has(key) ? { key, pages: waiting } : []))
      .sort((a, b) => +isPicture(a.key) - +isPicture(b.key) || a.pages - b.pages || (a.key < b.key ? -1 : 1));
  }

  /** Indexes a file again, with the pages that `recognise` gives. It never rejects. */
  async recognise(key: string, recognise: Recognise): Promise<void> {
    const file = this.#files.get(key);
    if (!file) return;
    try {
      const { bytes, digest, stamp } = this.#open(file);
      const document = await this.#scans.read(key, bytes, digest, recognise);
      // A refresh may have found it edited or deleted meanwhile.
      if (this.#files.get(key)?.stamp !== file.stamp) return;
      await this.index.put([{ key, stamp, ...document }]);
      this.metas.set(key, document.meta ?? {});
    } catch (error) {
      this.#stalled.set(key, reasonOf(error));
    }
  }

  get unreadParts(): string[] {
    const readInPart = [...this.metas].filter(([, { isTextless, waiting }]) => !isTextless && !waiting);
    return readInPart.flatMap(([key]) => this.unreadPartsOf(key));
  }

  /** What could not be read of a document that is otherwise indexed. */
  unreadPartsOf(key: string): string[] {
    const { unread, waiting } = this.metas.get(key) ?? {};
    const parts = unread ? [`Could not read all of ${this.pathOf(key)}: ${unread}.`] : [];
    return waiting ? [...parts, this.#waitingGap(key, waiting)] : parts;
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

  #unreadFile({ key, reason }: Failure): UnreadFile {
    return { key, gap: `Could not read ${this.pathOf(key)}: ${reason}.` };
  }

  #waitingGap(key: string, pages: number): string {
    return `OCR has yet to read ${count(pages, "page")} of ${this.pathOf(key)}; ask again, or run \`warrant index\`.`;
  }

  async #recordDeletions(before: Map<string, string>, present: Set<string>): Promise<void> {
    if (present.size === before.size && [...present].every((key) => before.has(key))) return;
    // A file that is now ignored is still there.
    const missing = [...before].filter(
      ([key]) => !present.has(key) && !isPicture(key) && !existsSync(join(this.root, key)),
    );
    const added = [...(await this.index.stamps())].filter(([key]) => !before.has(key));
    await this.seenChanges.recordDeletions(missing, added);
  }

  #open(file: DocumentFile) {
    const bytes = readBytes(this.root, file);
    const digest = hash("sha256", bytes, "base64url");
    return { bytes, digest, stamp: `${READER_VERSION} ${file.stamp} ${digest}` };
  }

  async #read(file: DocumentFile, stampBefore?: string) {
    const { bytes, digest, stamp } = this.#open(file);
    const isSameReader = stampBefore?.startsWith(`${READER_VERSION} `);
    if (isSameReader && stampBefore?.endsWith(digest)) return { stamp };
    const document = { ...(await this.#scans.read(file.key, bytes, digest)), stamp };
    if (!stampBefore) return document;
    // Passages from an older reader version may differ although the file was not edited.
    const before = isSameReader ? await this.index.passages(file.key) : document.passages;
    // Two scans of one page differ by their misread characters, which are no changes.
    const typed = (passages: StoredPassage[]) => passages.filter(({ ocr }) => !ocr);
    if (before)
      await this.seenChanges.record(file.key, typed(before), typed(document.passages), this.savedOn(file.key));
    return document;
  }
}

function isPicture(key: string): boolean {
  return formatOf(key)?.isPicture ?? false;
}

function digestIn(stamp: string): string {
  return stamp.slice(stamp.lastIndexOf(" ") + 1);
}

function within(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}
