import type { Policy } from "../approval/gate.ts";
import type { Caller } from "../base/caller.ts";
import { until } from "../base/wait.ts";
import type { Entail } from "../encoders/entail.ts";
import type { EmbedQuestion, Rank } from "../encoders/meaning.ts";
import type { Model } from "../llm/model.ts";
import type { EventBody, RunEvent } from "../log/events.ts";
import type { Answer, Form, Pending } from "../log/result.ts";
import type { RunState } from "../log/state.ts";
import { type Store, toleratingFullDisk } from "../log/store.ts";
import type { Toolbox } from "../mcp/toolbox.ts";
import type { Permissions } from "./calls/permissions.ts";
import { append } from "./journal.ts";
import type { ToolSimilarity } from "./menu/ranking.ts";

/** The reason of a run's signal when Warrant itself is closing. */
export const CLOSING = Object.assign(new Error("Warrant is closing."), { name: "AbortError" });

/** All that a run is given. */
export type RunContext = {
  store: Store;
  toolbox: Toolbox;
  policy: Policy;
  permissions: Permissions;
  caller: Caller;
  person: Person;
  /** Its person is elsewhere, and answers through the log. */
  isServed?: boolean;
  /** What a step's tokens cost. */
  cost: Model["cost"];
  /** The language model that checks claims, if one does. */
  judge?: Model;
  /** The judge also rules on paraphrases that passed beyond doubt. */
  judgesAll?: boolean;
  /** The entailment models, within this run's deadline. It records why, whenever it gives undefined. */
  entail?: Entail;
  /** The cross-encoder, within this run's deadline. It records why, whenever it gives undefined. */
  rank?: Rank;
  embedQuestion?: EmbedQuestion;
  /** Begins to load the entailment model. */
  warmEntailment?(): void;
  /** An answer from the ledger alone, for when the proposer cannot give one. */
  fallback(run: Run): Promise<string>;
  /** The files that could not be read, a sentence each. They are gaps if nothing is found. */
  unread?(): string[];
  toolSimilarity: ToolSimilarity;
  signal: AbortSignal;
  emit(event: RunEvent): void;
};

/** A run in progress: its state, and the one way to change it. */
export type Run = ReturnType<typeof createRun>;

export function createRun(state: RunState, context: RunContext) {
  const clock = new Clock(state.clock);
  const store = toleratingFullDisk(context.store, recordGap);
  let asking: Promise<unknown> = Promise.resolve();
  let writing: Promise<unknown> = Promise.resolve();

  /** No other event of this process is written until the work is done. After one failure every later write fails too. */
  function holdLog<T>(work: (write: (body: EventBody) => Promise<void>) => Promise<T>): Promise<T> {
    const held = writing.then(() => work(async (body) => context.emit(await append(store, state, body, clock.now()))));
    writing = held;
    return held;
  }

  function record(body: EventBody): Promise<void> {
    return holdLog((write) => write(body));
  }

  async function recordGap(text: string): Promise<void> {
    if (!state.gaps.has(text)) await record({ type: "gap_found", text });
  }

  async function recordNotice(text: string): Promise<void> {
    if (!state.notices.has(text)) await record({ type: "notice_given", text });
  }

  /** Puts one question at a time to the person, with the clock stopped. Undefined if the run is stopped first. */
  function consult<T>(ask: () => Promise<T> | T, signal = context.signal): Promise<T | undefined> {
    const turn = asking.then(() =>
      signal.aborted ? undefined : clock.standStill(() => until(signal, Promise.resolve(ask()))),
    );
    asking = turn.catch(() => {});
    return turn;
  }

  /** Gives the work a signal that fires at `time` on the run's clock, or when the run is stopped. */
  async function by<T>(time: number, work: (signal: AbortSignal, moveTo: (time: number) => void) => Promise<T>) {
    const alarm = clock.alarm(time);
    try {
      return await work(AbortSignal.any([context.signal, alarm.signal]), alarm.moveTo);
    } finally {
      alarm.cancel();
    }
  }

  return { ...context, state, clock, store, holdLog, record, recordGap, recordNotice, consult, by };
}

export type Alarm = { signal: AbortSignal; moveTo(time: number): void; cancel(): void };

const LONGEST_TIMER = 2 ** 31 - 1;

/** A run's own time, in milliseconds. Every deadline is set on it, and it stands still while a person decides. */
export class Clock {
  private origin: number;
  private stoppedAt: number | undefined;

  constructor(used = 0) {
    this.origin = performance.now() - used;
  }

  now(): number {
    return (this.stoppedAt ?? performance.now()) - this.origin;
  }

  async standStill<T>(work: () => Promise<T>): Promise<T> {
    const stoppedAt = performance.now();
    this.stoppedAt = stoppedAt;
    try {
      return await work();
    } finally {
      this.origin += performance.now() - stoppedAt;
      this.stoppedAt = undefined;
    }
  }

  alarm(time: number): Alarm {
    const controller = new AbortController();
    let due = time;
    let timer: NodeJS.Timeout | undefined;
    const check = () => {
      const left = due - this.now();
      if (left <= 0) controller.abort();
      else timer = setTimeout(check, Math.min(left + 1, LONGEST_TIMER));
    };
    check();
    return {
      signal: controller.signal,
      moveTo: (later) => {
        due = later;
      },
      cancel: () => clearTimeout(timer),
    };
  }
}

type Eventually<T> = T | undefined | Promise<T | undefined>;

/** `remember`: allow this tool from now on. `reason`: the model is told it. */
export type Decision = { approved: true; remember?: boolean } | { approved: false; reason?: string };

export type ApprovalRequest = Pending & { run: string; canRemember: boolean; signal: AbortSignal };

export type ServerQuestion = { run: string; call: string; server: string; form: Form; signal: AbortSignal };

export type ServerReview = {
  server: string;
  claimedReads: { name: string; description: string }[];
  asksReach: boolean;
  signal: AbortSignal;
};

/** How a run reaches a person. Where a callback is missing or gives undefined, nobody is there. */
export type Person = {
  approve?(request: ApprovalRequest): Eventually<Decision | boolean>;
  /** A server's own question. It must be put to a person: never answer it from code or a model. */
  answer?(question: ServerQuestion): Eventually<Answer>;
  /** Once for each server: which of its claimed reads to believe, and whether it is the web (true) or internal (false). */
  review?(review: ServerReview): Eventually<{ believed: string[]; web?: boolean }>;
};
