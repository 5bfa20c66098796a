import { until, within } from "../../base/wait.ts";
import type { Progress } from "../built-in.ts";
import { Recogniser } from "../formats/ocr/recogniser.ts";
import type { Recognise } from "../formats/ocr/scans.ts";
import type { Folder } from "./folder.ts";

/** How many pages a question waits for. A count, so that a busy machine changes no answer. */
export const PAGES_PER_QUESTION = 8;
/** A search must reply before its host gives up on it. */
const LONGEST_SEARCH_WAIT_MS = 30_000;

/** Has OCR work through the pages that the folders have waiting, one job at a time. */
export class ScanQueue {
  readonly #recogniser = new Recogniser();
  #job?: Promise<void>;
  /** Once all pages have been asked for, as a server does when it starts, new ones are read unasked. */
  #keepsUp = false;

  constructor(
    private readonly folders: Folder[],
    private readonly closing: AbortSignal,
  ) {}

  /** Tells whether there were any. */
  async readAll(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<boolean> {
    this.#keepsUp = true;
    if (this.#waiting === 0) return false;
    while (this.#job && !signal.aborted) await until(signal, this.#job);
    await until(signal, this.#start(Number.POSITIVE_INFINITY, onProgress, signal));
    return true;
  }

  /** A question does not wait for a long job that is under way. An abort ends only the wait. */
  async readFew(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<void> {
    if (this.#job && this.#waiting > PAGES_PER_QUESTION) return;
    await until(signal, this.#start(PAGES_PER_QUESTION, onProgress));
  }

  /** For each search, after the folders were refreshed. */
  async keepUp(): Promise<void> {
    if (!this.#keepsUp || this.#waiting === 0) return;
    const job = this.#start(Number.POSITIVE_INFINITY, () => {});
    if (this.#waiting <= PAGES_PER_QUESTION) await within(LONGEST_SEARCH_WAIT_MS, job);
  }

  /** After `closing` has aborted. */
  async close(): Promise<void> {
    this.#recogniser.stop();
    await this.#job;
  }

  get #waiting(): number {
    return this.folders.flatMap((folder) => folder.waitingScans).reduce((sum, { pages }) => sum + pages, 0);
  }

  #start(most: number, onProgress: (progress: Progress) => void, signal?: AbortSignal): Promise<void> {
    this.#job ??= this.#work(most, onProgress, signal).finally(() => {
      this.#job = undefined;
    });
    return this.#job;
  }

  async #work(most: number, onProgress: (progress: Progress) => void, signal?: AbortSignal): Promise<void> {
    const total = Math.min(most, this.#waiting);
    let done = 0;
    const isOver = () => done >= most || this.closing.aborted || signal?.aborted;
    // A TIFF's pages are counted only once its first is read.
    const report = () => onProgress({ label: "Reading scans and pictures", done: Math.min(done, total), total });
    const recognise: Recognise = async (scan) => {
      if (isOver()) return undefined;
      report();
      const page = await this.#recogniser.read(scan);
      done++;
      return page;
    };
    for (const folder of this.folders) {
      for (const { key } of folder.waitingScans) if (!isOver()) await folder.recognise(key, recognise);
    }
    done = total;
    if (total > 0) report();
  }
}
