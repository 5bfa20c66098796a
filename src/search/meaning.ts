// Whether a search goes by meaning. It does so only when every passage has its vector, and otherwise says why not.
import { reasonOf } from "../base/errors.ts";
import { until, within } from "../base/wait.ts";
import { DOWNLOAD_START_MS, type OnProgress } from "../encoders/download.ts";
import type { Embedder } from "../encoders/embedder.ts";
import { asSentence } from "../text/phrases.ts";
import type { QueryEmbedding, Vectors } from "./collection.ts";
import { countMissing, EMBEDDING, type Filled, fill, hasVectors } from "./fill.ts";

/** A question waits for this many vectors. It is a count, so that a busy machine gives the same answer. */
export const MOST_AWAITED = 4000;
/** With more missing, a question that starts the work waits for this many, so that asking again gets it finished. */
export const SHARE = 1000;

/** An endpoint is timed, and a local model never is. */
const ENDPOINT_MS = { batch: 10_000, query: 3000 };
/** MCP hosts give up on a call after a minute. */
const SEARCH_WAIT_MS = 30_000;

const UNFINISHED = "Not every passage is embedded yet. `warrant index` finishes that.";

type Understood = { embedding?: QueryEmbedding & { baseline: number }; notice?: string };

/** One pass over the missing vectors, which every caller meanwhile shares. */
type Pass = {
  filled: Promise<Filled>;
  watchers: Set<OnProgress>;
  /** Why someone stopped waiting for it. Nobody else then waits. */
  delay?: string;
  hasBegun?: boolean;
};

export class Meaning {
  /** How the last pass ended. */
  private last?: Filled;
  private pass?: Pass;

  /** `stores` grows as collections are opened. */
  constructor(
    private readonly embedder: Embedder,
    private readonly stores: Vectors[],
    private readonly closing: AbortSignal,
  ) {}

  /** Makes every missing vector. An abort stops the work only if this call started it. */
  async fill(onProgress: OnProgress, signal = this.closing): Promise<Filled> {
    const isOwn = !this.pass;
    const { filled, watchers } = this.start(signal);
    watchers.add(onProgress);
    const outcome = await (isOwn ? filled : until(signal, filled)).finally(() => watchers.delete(onProgress));
    return outcome ?? { missing: await countMissing(this.stores, this.embedder) };
  }

  /** Starts on the missing vectors, and waits as a question should. The work goes on afterwards. */
  async catchUp(onProgress: OnProgress, signal: AbortSignal): Promise<void> {
    const { embedder } = this;
    const missing = await countMissing(this.stores, embedder);
    const isTooMany = missing > MOST_AWAITED;
    if (this.pass && (this.pass.delay || isTooMany)) return;
    const pass = this.start(this.closing);
    const enough = new AbortController();
    const giveUpAfter = (ms: number, what: string) =>
      setTimeout(() => {
        pass.delay = `${what} did not respond.`;
        enough.abort();
      }, ms);
    let silence: NodeJS.Timeout | undefined;
    if (!embedder.isLocal) silence = giveUpAfter(ENDPOINT_MS.batch, "The embeddings endpoint");
    else if (!pass.hasBegun && !embedder.isDownloaded())
      silence = giveUpAfter(DOWNLOAD_START_MS, `The download of ${embedder.model}`);
    const watch: OnProgress = (progress) => {
      onProgress(progress);
      if (embedder.isLocal) clearTimeout(silence);
      else silence?.refresh();
      if (isTooMany && progress.label === EMBEDDING && progress.done >= SHARE) enough.abort();
    };
    pass.watchers.add(watch);
    if (!(await until(AbortSignal.any([signal, enough.signal]), pass.filled))) pass.delay ??= UNFINISHED;
    clearTimeout(silence);
    pass.watchers.delete(watch);
  }

  /** The query's vector, or a notice that says why this search of `stores` goes by words. */
  async of(query: string, stores: Vectors[]): Promise<Understood> {
    const { embedder } = this;
    const byWords = (reason: string) => ({ notice: `The search went by words alone. ${asSentence(reason)}` });
    let missing = await countMissing(stores, embedder);
    const isAwaited = missing > 0 ? missing <= MOST_AWAITED : this.pass && !embedder.isDownloaded();
    if (isAwaited && !this.last?.problem) {
      await this.catchUp(() => {}, AbortSignal.timeout(SEARCH_WAIT_MS));
      missing = await countMissing(stores, embedder);
    }
    const problem = embedder.problem ?? this.last?.problem ?? this.pass?.delay;
    if (missing > 0 || (problem && !embedder.isDownloaded())) return byWords(problem ?? UNFINISHED);
    if (!(await hasVectors(stores, embedder))) return {};
    try {
      const asking = Promise.all([embedder.embed([query], this.closing), embedder.baseline(this.closing)]);
      const [[vector] = [], baseline = 0] =
        (await (embedder.isLocal ? asking : within(ENDPOINT_MS.query, asking))) ?? [];
      if (!vector) return byWords(embedder.problem ?? "The embeddings endpoint did not respond.");
      return { embedding: { model: embedder.model, vector, baseline } };
    } catch (error) {
      return byWords(reasonOf(error));
    }
  }

  /** Begins to load a local model that is at hand, if searches will need it. */
  async warm(): Promise<void> {
    const { embedder } = this;
    if (!embedder.isLocal || !embedder.isDownloaded() || !(await hasVectors(this.stores, embedder))) return;
    // The search meets any failure again, and reports it.
    embedder.embed([""], this.closing).catch(() => {});
  }

  /** Resolves when no work is under way. */
  async idle(): Promise<void> {
    await this.pass?.filled;
  }

  private start(signal: AbortSignal): Pass {
    if (this.pass) return this.pass;
    const report: OnProgress = (progress) => {
      pass.hasBegun = true;
      for (const watcher of pass.watchers) watcher(progress);
    };
    const filled = fill(this.stores, this.embedder, report, AbortSignal.any([signal, this.closing])).then((outcome) => {
      this.pass = undefined;
      this.last = outcome;
      return outcome;
    });
    const pass: Pass = { filled, watchers: new Set() };
    this.pass = pass;
    this.last = undefined;
    return pass;
  }
}
