// Every local model runs in one helper process, which all of this process's Warrants share.
import { availableParallelism } from "node:os";
import { reasonOf } from "../base/errors.ts";
import { Helper } from "../base/helper.ts";
import { download, folderOf, type OnProgress, weightsIn } from "./download.ts";
import type { Request } from "./model-process.ts";
import type { Job, Reading } from "./models.ts";

/** A logit for each of a model's labels. */
type Logits = Record<string, number>;
export type Outputs = {
  embed: Float32Array;
  embedMultilingual: Float32Array;
  rank: number;
  entail: Logits;
};

/** An entailment model takes most of a gigabyte, and only ending the process gives all of that back. */
const IDLE_MS = 120_000;

/** Each holds a copy of its model. */
const MOST_BULK_PROCESSES = 4;

const helper = new Helper<Request | "runtime", unknown>("encoders/model-process");
const users = new Set<object>();
let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** A model on this machine. `name` is its name on Hugging Face, or an absolute path. */
export class LocalModel<Task extends Job> {
  private idle?: NodeJS.Timeout;
  /** One thread each: a small model keeps the cores busier that way than with several threads on one text. */
  private readonly bulk = Array.from(
    { length: Math.min(availableParallelism(), MOST_BULK_PROCESSES) },
    () => new Helper<Request, unknown>("encoders/model-process", ["--one-thread"]),
  );

  constructor(
    private readonly job: Task,
    readonly name: string,
  ) {}

  isDownloaded(): boolean {
    return weightsIn(folderOf(this.name), this.job) !== undefined;
  }

  /** Downloads the model unless it is cached. No other method downloads. */
  prepare(onProgress: OnProgress, signal?: AbortSignal): Promise<void> {
    return download(this.name, this.job, onProgress, signal);
  }

  /** Each input is one text, or a pair. They go one at a time, so that padding changes no output and callers take turns. */
  async encode(inputs: string[][], signal?: AbortSignal, reading?: Reading): Promise<Outputs[Task][]> {
    const model = { ...this.files(), ...reading };
    users.add(this);
    const outputs: unknown[] = [];
    for (const texts of inputs) outputs.push(await this.explaining(this.ask({ ...model, texts }, signal), signal));
    return outputs as Outputs[Task][];
  }

  /** The same outputs as `encode`, from processes of their own, so that no question waits behind them. */
  async encodeInBulk(inputs: string[][], signal?: AbortSignal, reading?: Reading): Promise<Outputs[Task][]> {
    signal?.throwIfAborted();
    const model = { ...this.files(), ...reading };
    const idlest = () => this.bulk.reduce((best, each) => (each.backlog < best.backlog ? each : best));
    const outputs = Promise.all(inputs.map((texts) => idlest().ask({ ...model, texts })));
    return (await this.explaining(outputs, signal)) as Outputs[Task][];
  }

  /** Ends the processes of `encodeInBulk`. */
  endBulk(): void {
    for (const each of this.bulk) each.stop();
  }

  async runtime(): Promise<"native" | "WebAssembly"> {
    users.add(this);
    return (await this.ask("runtime")) as "native" | "WebAssembly";
  }

  async close(): Promise<void> {
    this.endBulk();
    users.delete(this);
    if (users.size > 0) return;
    clearTimeout(this.idle);
    helper.stop();
  }

  private files() {
    const folder = folderOf(this.name);
    const weights = weightsIn(folder, this.job);
    if (!weights) throw new Error(`The model ${this.name} is not downloaded yet`);
    return { job: this.job, folder, weights };
  }

  private explaining<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
    return work.catch((error) => {
      if (signal?.aborted) throw signal.reason;
      throw new Error(`The model in ${folderOf(this.name)} failed: ${reasonOf(error)}`);
    });
  }

  private ask(request: Request | "runtime", signal?: AbortSignal): Promise<unknown> {
    return inTurn(() => {
      signal?.throwIfAborted();
      if (!users.has(this)) throw new Error("it was closed");
      if (this.job === "entail") this.unloadWhenIdle();
      return helper.ask(request);
    });
  }

  private unloadWhenIdle(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => inTurn(() => helper.stop()), IDLE_MS).unref();
  }
}
