import { basename } from "node:path";
import type { Index } from "../../search/index.ts";
import type { Findings, Passage } from "../../text/passage.ts";
import { fewGaps } from "../../text/phrases.ts";
import { anchorsOf } from "../../text/places.ts";
import type { Progress } from "../built-in.ts";
import { WITHHELD } from "../credentials/withhold.ts";
import { documentsCalled, documentsIn, type Entry, titleOf } from "./catalogue.ts";
import { Folder, findFolder } from "./folder.ts";
import type { Wanted } from "./history/changes.ts";
import { historyOf } from "./history/history.ts";
import type { StoredPassage } from "./read.ts";
import { ScanQueue } from "./scan-queue.ts";
import { remarksOn } from "./unread.ts";
import { replaces } from "./versions.ts";

/** How long after a refresh the folders are taken to be unchanged. */
const FRESH_MS = 2000;
const OLD_VERSION_WEIGHT = 0.65;
/** Each further hit in one document counts this much less, which leaves room for other documents and versions. */
const REPEAT_WEIGHT = 0.9;
const PASSAGES_PER_READ = 400;

/** A document, as it is listed. */
export type Listed = Pick<Passage, "ref" | "title" | "date" | "status">;

/** All the folders of one server, searched and read as one. */
export class Library {
  readonly folders: Folder[];
  readonly scans: ScanQueue;
  #queue: Promise<unknown> = Promise.resolve();
  #refreshedAt = -Infinity;
  readonly #closing = new AbortController();

  readonly #index: Index;

  constructor(paths: string[], index: Index) {
    this.#index = index;
    this.folders = [...new Set(paths.map(findFolder))].map((root) => new Folder(root, index));
    this.scans = new ScanQueue(this.folders, this.#closing.signal);
  }

  /** Refreshes are queued, so that concurrent callers do not index the same files twice. */
  refresh(maxAgeMs: number, onProgress?: (progress: Progress) => void, signal?: AbortSignal): Promise<void> {
    const done = this.#queue.then(async () => {
      if (performance.now() - this.#refreshedAt < maxAgeMs) return;
      const stop = AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]);
      stop.throwIfAborted();
      for (const folder of this.folders) await folder.refresh(onProgress, stop);
      this.#refreshedAt = performance.now();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** `isInRun`: another search may yet find the answer, so it is for the run to say that nothing was found. */
  async search(query: string, limit: number, folders = this.folders, isInRun = false): Promise<Findings> {
    await this.refresh(FRESH_MS);
    await this.scans.keepUp();
    const unread = folders.flatMap(({ unreadFiles }) => unreadFiles);
    const folderOf = (index: unknown) => folders.find((folder) => folder.index === index) as Folder;
    const said: string[] = [];
    const hits = await this.#index.search(
      folders.map((folder) => folder.index),
      query,
      {
        limit: limit * 5,
        onNotice: (notice) => said.push(notice),
        weight: ({ collection, key, passage }) =>
          (this.#statusOf(folderOf(collection), key, passage) ? OLD_VERSION_WEIGHT : 1) * proseShare(passage.text),
      },
    );
    const ranked: { passage: Passage; score: number; gaps: string[]; notices: string[] }[] = [];
    for (const hit of hits) {
      const folder = folderOf(hit.collection);
      const passage = this.#toPassage(folder, hit.key, hit.passage);
      const earlier = ranked.map((each) => each.passage).filter(({ partOf }) => partOf === passage.partOf);
      // A folder inside another gives its passages twice.
      if (earlier.some(({ ref, text }) => ref === passage.ref && text === passage.text)) continue;
      const score = hit.score * REPEAT_WEIGHT ** Math.min(earlier.length, 4);
      ranked.push({ passage, score, gaps: folder.unreadPartsOf(hit.key), notices: folder.noticesOn(hit.key) });
    }
    const best = ranked.sort((a, b) => b.score - a.score).slice(0, limit);
    // Many PDFs have a picture for a cover, so unread pages are reported only for documents among the results.
    const remarks = [...best, remarksOn(unread, query, best.length === 0 && !isInRun)];
    const gaps = fewGaps([...folders, ...remarks].flatMap(({ gaps }) => gaps));
    const notices = [...new Set([...said, ...remarks.flatMap(({ notices }) => notices)])];
    return { passages: await this.#served(best.map(({ passage }) => passage)), gaps, notices };
  }

  /** Reads an indexed document. A long one is read in part, from `offset` or else from the reference's anchor. */
  async read(ref: string, offset?: number): Promise<Findings | undefined> {
    const found = await this.#find(ref);
    if (!found) return undefined;
    const { folder, key, stored, anchor } = found;
    const isLong = stored.length > PASSAGES_PER_READ;
    const anchored = stored.findIndex((passage) => anchorsOf(passage).includes(anchor));
    const from = offset ?? (isLong ? Math.max(0, anchored) : 0);
    const passages = stored
      .slice(from, from + PASSAGES_PER_READ)
      .map((passage) => this.#toPassage(folder, key, passage));
    const range = `passages ${from} to ${from + passages.length - 1} of ${stored.length}`;
    const cut = isLong ? [`${folder.pathOf(key)} is long, so only ${range} were read. An offset reads others.`] : [];
    const gaps = [...cut, ...folder.unreadPartsOf(key)];
    return { passages: await this.#served(passages), gaps, notices: folder.noticesOn(key) };
  }

  /** The changes to a document, which may have been deleted, or to a folder. With no `ref`, those to all folders. */
  async history(ref = "", wanted: Wanted = {}): Promise<Findings | undefined> {
    await this.refresh(FRESH_MS);
    const found = ref ? await this.#find(ref) : undefined;
    if (found) return historyOf([{ folder: found.folder, key: found.key, isDocument: true }], wanted);
    const path = ref.replace(/@[\da-f]{7,64}$|:\d{1,9}$|\/$/, "");
    const places = this.folders.map((folder) => {
      const key = [".", "", basename(folder.root)].includes(path) ? "" : (folder.keyOf(path) ?? path);
      return { folder, key, isDocument: false };
    });
    return historyOf(places, wanted);
  }

  async list(): Promise<{ name: string; documents: number }[]> {
    await this.refresh(FRESH_MS);
    return Promise.all(
      this.folders.map(async (folder) => ({ name: folder.name, documents: (await folder.keys()).length })),
    );
  }

  /** Some of the documents under a folder, and how many there are. */
  async documents(under: string | undefined, offset: number, limit: number) {
    await this.refresh(FRESH_MS);
    return this.#listed(await documentsIn(this.folders, under), offset, limit);
  }

  /** The first documents that go by this name, and how many do. */
  async called(name: string, limit: number) {
    await this.refresh(FRESH_MS);
    return this.#listed(await documentsCalled(this.folders, name), 0, limit);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#queue, this.scans.close()]);
  }

  /** Looks only in the index, so that a reference cannot reach a file outside the folders. */
  async #find(ref: string) {
    await this.refresh(FRESH_MS);
    const suffixes = [...ref.matchAll(/[:#@]/g)]
      .map(({ index }) => index)
      .reverse()
      .slice(0, 4);
    for (const end of [ref.length, ...suffixes]) {
      for (const folder of this.folders) {
        const key = folder.keyOf(ref.slice(0, end));
        const stored = key && (await folder.index.passages(key));
        if (key && stored) return { folder, key, stored, anchor: ref.slice(end) };
      }
    }
    return undefined;
  }

  async #listed(entries: Entry[], offset: number, limit: number): Promise<{ documents: Listed[]; total: number }> {
    const documents: Listed[] = [];
    for (const { folder, key, ref } of entries.slice(offset, offset + limit)) {
      const [first] = (await folder.index.passages(key)) ?? [];
      const { date, status } = first ? this.#toPassage(folder, key, first) : {};
      documents.push({ ref, title: first ? titleOf(first) : basename(key), date, status });
    }
    return { documents, total: entries.length };
  }

  /** Git dates a passage that states no date. An old version gets none, since it may have been committed after its successor. */
  #served(passages: Passage[]): Promise<Passage[]> {
    const dated = passages.filter(hasContent).map(async (passage) => {
      const keyIn = (folder: Folder) => folder.keyOf(passage.partOf ?? "");
      const folder = passage.date || passage.status ? undefined : this.folders.find(keyIn);
      const date = await folder?.commitDates.of(keyIn(folder) ?? "");
      return date ? { ...passage, date } : passage;
    });
    return Promise.all(dated);
  }

  #toPassage(folder: Folder, key: string, stored: StoredPassage): Passage {
    const { title, text, date, author, anchor, ocr, kind, places } = stored;
    const partOf = folder.pathOf(key);
    const status = this.#statusOf(folder, key, stored);
    const stated = {
      ...(date && { date }),
      ...(author && { author }),
      ...(status && { status }),
      ...(ocr && { ocr }),
      ...(kind && { kind }),
      ...(places && { places }),
    };
    return { ref: partOf + anchor, title, text, partOf, ...stated };
  }

  /** Computed at query time, since adding or deleting a successor changes the status of a file that did not change. */
  #statusOf(home: Folder, key: string, { names, date, status }: StoredPassage): Passage["status"] {
    for (const folder of this.folders) {
      const old = { key: folder === home ? key : undefined, names, date };
      for (const [own, { successor }] of folder.metas) {
        if (successor && own !== old.key && replaces(successor, old)) return "superseded";
      }
    }
    return status;
  }
}

function hasContent({ text }: Passage): boolean {
  return text !== WITHHELD;
}

/** A table of contents or a list of link targets matches many questions, and answers none. */
function proseShare(text: string): number {
  const prose = text.replace(/\[[^[\]\n]*\]\(#[^\s()]*\)|^\[[^[\]\n]*\]: \S+$/gm, "");
  return Math.max(prose.length / text.length, 0.2);
}
