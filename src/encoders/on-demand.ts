import { until } from "../base/wait.ts";
import { DOWNLOAD_START_MS, type OnProgress } from "./download.ts";
import type { LocalModel, Outputs } from "./local.ts";
import type { Job } from "./models.ts";

/** `multilingual` reads any language, and across languages. */
export type Language = "english" | "multilingual";

/** A local model for any number of runs at once, which share one download. It loads nothing until it is used. */
export class OnDemand<Task extends Job> {
  #local?: Promise<LocalModel<Task>>;
  #download?: Promise<void>;
  /** Fires if the download under way has not begun in time. */
  #silent = new AbortController();
  readonly #watchers = new Set<OnProgress>();
  readonly #closing = new AbortController();

  constructor(
    private readonly job: Task,
    readonly name: string,
  ) {}

  local(): Promise<LocalModel<Task>> {
    this.#local ??= import("./local.ts").then(({ LocalModel }) => new LocalModel(this.job, this.name));
    return this.#local;
  }

  /** Waits for the model's files, and says whether they came. The signal ends only the wait: the download goes on. */
  async prepare(onProgress: OnProgress, signal: AbortSignal = this.#closing.signal): Promise<boolean> {
    const local = await this.local();
    if (local.isDownloaded()) return true;
    this.#download ??= this.#startDownload(local);
    this.#watchers.add(onProgress);
    const silent = this.#silent.signal;
    await until(AbortSignal.any([signal, silent]), this.#download).finally(() => this.#watchers.delete(onProgress));
    if (silent.aborted && !local.isDownloaded()) throw new Error(`The download of ${this.name} did not respond`);
    return local.isDownloaded();
  }

  #startDownload(local: LocalModel<Task>): Promise<void> {
    this.#silent = new AbortController();
    const timer = setTimeout(() => this.#silent.abort(), DOWNLOAD_START_MS);
    const tellAll: OnProgress = (progress) => {
      clearTimeout(timer);
      if (this.#silent.signal.aborted) this.#silent = new AbortController();
      for (const watcher of this.#watchers) watcher(progress);
    };
    return local.prepare(tellAll, this.#closing.signal).finally(() => {
      clearTimeout(timer);
      this.#download = undefined;
    });
  }

  /** Rejects if the model is not downloaded, or fails. */
  async encode(inputs: string[][], signal?: AbortSignal): Promise<Outputs[Task][]> {
    const local = await this.local();
    this.#closing.signal.throwIfAborted();
    return local.encode(inputs, signal);
  }

  /** Downloads and loads it in the background. A failure is met again by whoever needs it. */
  warm(): void {
    this.prepare(() => {})
      .then(() => this.encode([["", ""]]))
      .catch(() => {});
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#download, this.#local?.then((local) => local.close())]);
  }
}
