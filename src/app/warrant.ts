import { UsageError } from "../base/errors.ts";
import { type Config, parseConfig } from "../config/schema.ts";
import type { Result, Ruling } from "../log/result.ts";
import { Permissions, type Remembered } from "../run/calls/permissions.ts";
import { type RunHandle, runHandle } from "../run/handle.ts";
import { rankToolsByMeaning } from "../run/menu/ranking.ts";
import type { Person } from "../run/run.ts";
import { CLOSING } from "../run/run.ts";
import type { Progress } from "../sources/built-in.ts";
import { flagHints, SOURCES } from "../sources/registry.ts";
import { type Catalogue, catalogueOf } from "./catalogue.ts";
import type { Finding } from "./doctor.ts";
import { catchUp, type Indexed, prefetchModels, refreshIndex, refreshSources } from "./indexing.ts";
import { newRunId } from "./opening.ts";
import { type Hits, searchBuiltIns } from "./search.ts";
import { SharedParts } from "./shared.ts";
import {
  type AskOptions,
  checkedSteps,
  type PlanOptions,
  type RunOptions,
  type RunStarter,
  type StartOptions,
  startRun,
} from "./start-run.ts";

type IndexOptions = { onProgress?(progress: Progress): void; signal?: AbortSignal };

export type Warrant = {
  ask(question: string, options?: AskOptions): RunHandle;
  /** Checks every step, and only then runs them. */
  plan(steps: unknown, options?: PlanOptions): RunHandle;
  /** Rejects with `PlanRejected` unless every step could be sent. */
  check(steps: unknown): Promise<void>;
  approve(run: string, options?: RunOptions & Partial<Pick<Ruling, "questionId" | "call" | "input" | "at">>): RunHandle;
  deny(
    run: string,
    options?: RunOptions & Partial<Pick<Ruling, "questionId" | "call" | "reason" | "cancel" | "at">>,
  ): RunHandle;
  resume(run: string, options?: RunOptions): RunHandle;
  forget(run: string): Promise<void>;
  /** Brings the built-in sources' index up to date, and waits for its vectors and for the entailment model's download. */
  index(options?: IndexOptions): Promise<Indexed>;
  /** Searches the built-in documents and Slack, with no model. */
  search(query: string, options?: IndexOptions & { limit?: number }): Promise<Hits>;
  /** Lists every source's tools. With `for`, they are ranked for that question. */
  tools(options?: { for?: string }): Promise<Catalogue>;
  /** Tests each server, the index and the model. It makes one small model call, and one web search. */
  doctor(): Promise<Finding[]>;
  permissions(): Remembered[];
  /** Forgets the remembered answers for an alias or an `alias__tool`. Says whether there were any. */
  revoke(pattern: string): boolean;
  /** Stops the runs in progress, and every server. */
  close(): Promise<void>;
};

/** Throws a `UsageError` if the config is malformed. Nothing starts until it is first needed. */
export function createWarrant({ approve, answer, review, ...config }: Config & Person = {}): Warrant {
  const parts = new SharedParts(parseConfig(config));
  const closing = new AbortController();
  const running = new Map<string, Promise<Result>>();
  let closed: Promise<void> | undefined;

  const orClosing = (signal?: AbortSignal) => AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);

  function track(id: string, options: StartOptions, start: (run: RunStarter) => Promise<Result>): RunHandle {
    if (running.has(id)) return runHandle(id, () => Promise.reject(new UsageError(`Run ${id} is still going.`)));
    const given = { approve, answer, review, ...options, signal: orClosing(options.signal) };
    const handle = startRun(parts, id, given, (run) => start(run).finally(() => running.delete(id)));
    running.set(id, handle.result);
    return handle;
  }

  const decide =
    (approved: boolean) =>
    (id: string, options: RunOptions & Partial<Ruling> = {}) => {
      const ruling = { ...options, approved, at: options.at ?? Date.now() };
      return track(id, options, (run) => run.reopen(ruling));
    };

  return {
    ask: (question, options = {}) => track(newRunId(), options, (run) => run.ask(question, options.follows)),
    plan: (steps, options = {}) => track(newRunId(), options, (run) => run.plan(steps, options.onRefusal)),
    check: async (steps) => void (await checkedSteps(parts, steps)),
    approve: decide(true),
    deny: decide(false),
    resume: (id, options = {}) => track(id, options, (run) => run.reopen()),
    async forget(id) {
      if (!(await parts.store().forget(id))) throw new UsageError(`There is no run "${id}".`);
    },
    async index({ onProgress = () => {}, signal } = {}) {
      const { builtIns } = await parts.sources();
      const hints = flagHints(SOURCES.filter(({ isIndexed }) => isIndexed));
      if (!builtIns.index) throw new UsageError(`There is nothing to index. Give ${hints.join(" or ")}.`);
      const { gaps, unreadParts, ...rest } = await refreshIndex(builtIns, onProgress, orClosing(signal));
      const unfetched = await prefetchModels(parts, onProgress, orClosing(signal));
      return { gaps: [...gaps, ...unreadParts, ...unfetched], ...rest };
    },
    async search(query, { limit = 10, onProgress = () => {}, signal } = {}) {
      const { toolbox, builtIns } = await parts.sources();
      await refreshSources(builtIns, onProgress, orClosing(signal));
      await catchUp(builtIns, onProgress, orClosing(signal));
      return searchBuiltIns(toolbox, query, limit, orClosing(signal));
    },
    async tools(options = {}) {
      const { toolbox } = await parts.sources();
      await toolbox.start();
      const ranked = options.for
        ? await rankToolsByMeaning(options.for, toolbox.tools, parts.toolSimilarity)
        : undefined;
      return catalogueOf(toolbox, ranked?.map(({ tool }) => tool) ?? toolbox.tools, new Permissions(parts.home));
    },
    doctor: async () => (await import("./doctor.ts")).examine(parts.settings, parts.home, closing.signal),
    permissions: () => new Permissions(parts.home).list(),
    revoke: (pattern) => new Permissions(parts.home).revoke(pattern),
    close() {
      closing.abort(CLOSING);
      closed ??= Promise.allSettled(running.values()).then(() => parts.close());
      return closed;
    },
  };
}
