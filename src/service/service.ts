import { UsageError } from "../base/errors.ts";
import type { RunEvent } from "../log/events.ts";
import type { Pending, Result, Ruling } from "../log/result.ts";
import type { RunSummary } from "../log/store.ts";

export { LOCAL } from "../log/store.ts";
export type { RunSummary };

export type RunView = RunSummary & { pending: Pending[]; result?: Result };

export type SourcesView = {
  model: string;
  servers: { alias: string; tools: number; reads: number; outage?: string }[];
  /** While the index is being brought up to date. */
  indexing?: { label: string; done: number; total: number };
  /** What could not be read. */
  gaps: string[];
  /** What is no document: a line for each reason. */
  skipped: string[];
};

export type GivenRuling = Omit<Ruling, "at" | "by">;

/** Why a request was turned down. `busy`: too many runs at once. `conflict`: the run is not in a state for it. */
export class Refused extends Error {
  constructor(
    readonly code: "invalid" | "not_found" | "conflict" | "busy" | "unavailable",
    message: string,
  ) {
    super(message);
  }
}

/** Refuses the request as `invalid` if the work throws a `UsageError`. */
export function validating<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof UsageError ? new Refused("invalid", error.message) : error;
  }
}

/** Runs for people who are not at this process's terminal. Each sees only their own: another's run is `not_found`. */
export type Service = {
  /** Resolves with the run's id once it is in the log. */
  start(person: string, request: { question: string; follows?: string; readOnly?: boolean }): Promise<string>;
  /** Resolves once the decision is in the log. The run then goes on by itself. */
  decide(person: string, run: string, decision: GivenRuling): Promise<void>;
  cancel(person: string, run: string): Promise<void>;
  /** Newest first. */
  list(person: string, options: { limit: number; paused?: boolean }): Promise<RunSummary[]>;
  read(person: string, run: string): Promise<RunView>;
  /** The logged events after `seq` (-1 for all), with live ones between. It waits through pauses, and ends with the run or the signal. */
  watch(person: string, run: string, after: number, signal: AbortSignal): AsyncIterable<RunEvent>;
  sources(): Promise<SourcesView>;
  close(): Promise<void>;
};

/** Hands runs to whichever process will drive them. A run may be handed over more than once. */
export type Queue = {
  add(run: string, budgetSeconds: number): Promise<void>;
  /** Calls `drive` for each run, `atOnce` at a time. If it throws, or this process dies, the run is handed over again. */
  work(drive: (run: string) => Promise<void>, atOnce: number): Promise<void>;
  /** Takes no more runs, and waits for those in hand. */
  close(): Promise<void>;
};
