import { UsageError } from "../base/errors.ts";
import { parseConfig } from "../config/schema.ts";
import type { Budget, EventBody, Plan, RunEvent, RunStarted } from "../log/events.ts";
import type { Result, Ruling } from "../log/result.ts";
import { RunState } from "../log/state.ts";
import { LOCAL } from "../log/store.ts";
import { checkPlan, planProposer } from "../proposers/plan/plan.ts";
import { quoteBest } from "../proposers/quote/compose.ts";
import { researchDeadline } from "../run/budget.ts";
import { Permissions } from "../run/calls/permissions.ts";
import { checkRules } from "../run/dead-rules.ts";
import { type RunHandle, runHandle } from "../run/handle.ts";
import { entailWithin, meaningWithin } from "../run/local-models.ts";
import { drive } from "../run/loop.ts";
import type { Proposer } from "../run/proposer.ts";
import { checkReopenable, readRun, thisDriver } from "../run/reopen.ts";
import { checkReachable, eventsOf, questionsFor } from "../run/ruling.ts";
import type { Person } from "../run/run.ts";
import { createRun } from "../run/run.ts";
import { awaitRules } from "../run/servers.ts";
import type { Progress } from "../sources/built-in.ts";
import { count } from "../text/phrases.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { catchUp, refreshSources } from "./indexing.ts";
import { openingFor } from "./opening.ts";
import { policyOf } from "./policy.ts";
import type { SharedParts } from "./shared.ts";

export type RunOptions = Person & { signal?: AbortSignal };
export type StartOptions = RunOptions & {
  budget?: Partial<Budget>;
  /** Stored with the run, for whoever must set it up again. It must hold no secret. */
  origin?: unknown;
};
export type AskOptions = StartOptions & { /** The run that this one follows up. */ follows?: string };
export type PlanOptions = StartOptions & { onRefusal?: Plan["onRefusal"] };

type DriveOptions = StartOptions & { signal: AbortSignal; isServed?: boolean };

/** Where an OpenTelemetry SDK registers itself. Without one, no tracing code is even loaded. */
const OPENTELEMETRY = Symbol.for("opentelemetry.js.api.1");

export function startRun(
  parts: SharedParts,
  id: string,
  options: DriveOptions,
  start: (run: RunStarter) => Promise<Result>,
): RunHandle {
  const since = Date.now();
  const handle = runHandle(id, (emit) => start(new RunStarter(parts, id, options, emit)));
  if (OPENTELEMETRY in globalThis) import("../run/telemetry.ts").then(({ traceRun }) => traceRun(handle, since));
  return handle;
}

/** Sets one run going: a new one, or one from the log. */
export class RunStarter {
  constructor(
    private readonly parts: SharedParts,
    private readonly id: string,
    private readonly options: DriveOptions,
    private readonly emit: (event: RunEvent) => void,
  ) {}

  async ask(question: unknown, follows?: string): Promise<Result> {
    const proposer = await this.parts.proposer();
    const before = follows ? await readRun(this.parts.store(), follows) : undefined;
    return this.go(new RunState(this.id), proposer, [this.opening(question, proposer, before)]);
  }

  async plan(written: unknown, onRefusal: Plan["onRefusal"] = "stop"): Promise<Result> {
    if (onRefusal !== "stop" && onRefusal !== "skip") throw new UsageError('onRefusal is "stop" or "skip".');
    const steps = await checkedSteps(this.parts, written);
    const opening = this.opening(`A plan of ${count(steps.length, "step")}`, planProposer);
    // A plan calls no model, so no budget of steps may keep it from its one turn.
    const budget = { ...opening.budget, steps: Math.max(opening.budget.steps, 2) };
    return this.go(new RunState(this.id), planProposer, [{ ...opening, budget, plan: { steps, onRefusal } }]);
  }

  async reopen(ruling?: Ruling): Promise<Result> {
    const state = await readRun(this.parts.store(), this.id);
    const questions = ruling ? questionsFor(ruling, state) : [];
    if (ruling && state.open.some((call) => call.questions?.midCall))
      throw new UsageError(`Run ${this.id} waits inside a call of \`warrant serve\`. Answer it on the page.`);
    checkReopenable(state);
    const decisions = ruling ? eventsOf(ruling, questions, state) : [];
    const proposer = state.plan ? planProposer : await this.parts.proposer();
    if (proposer.name !== state.model)
      throw new UsageError(`Run ${this.id} was started with the model ${state.model}, and must go on with it.`);
    if (ruling?.approved) await checkReachable((await this.parts.sources()).toolbox, questions);
    for (const event of state.events) this.emit(event);
    // The decisions come first: of several processes with the same one, only one can append it.
    return this.go(state, proposer, [...decisions, { type: "run_resumed", driver: thisDriver() }]);
  }

  private opening(question: unknown, proposer: Proposer, before?: RunState): RunStarted {
    const { budget, origin } = this.options;
    const asked = { ...this.parts.settings.budget, ...(budget && parseConfig({ budget }, "the options").budget) };
    const fingerprint = fingerprintOf(this.id, this.parts.settings, proposer.name);
    return { ...openingFor(question, proposer, asked, before), driver: thisDriver(), origin, fingerprint };
  }

  private async go(state: RunState, proposer: Proposer, first: EventBody[]): Promise<Result> {
    const { parts, options, emit } = this;
    const { signal } = options;
    const { toolbox, builtIns } = await parts.sources();
    await parts.checkSources();
    // First, so that the servers start while the rest is opened.
    toolbox.start().catch(() => {});
    const store = parts.store();
    const onProgress = (progress: Progress) => emit({ type: "index_progressed", ...progress });
    const { gaps } = await refreshSources(builtIns, onProgress, signal);
    const unread = () => builtIns.opened.flatMap(({ server }) => server.unread?.() ?? []);
    const ofSingleFiles = new Set(unread());

    const policy = policyOf(state.opening?.readOnly ? { ...parts.settings, readOnly: true } : parts.settings);
    const permissions = new Permissions(parts.home);
    const run = createRun(state, {
      store,
      toolbox,
      policy,
      permissions,
      caller: { name: state.opening?.owner ?? LOCAL, groups: [] },
      cost: proposer.cost,
      judge: parts.settings.judge === false ? undefined : proposer.model,
      judgesAll: parts.settings.judge,
      warmEntailment: parts.entailer?.warm,
      fallback: quoteBest,
      unread,
      person: options,
      isServed: options.isServed,
      toolSimilarity: parts.toolSimilarity,
      signal,
      emit,
    });
    Object.assign(run, { entail: entailWithin(run, parts.entailer) }, parts.ranker && meaningWithin(run, parts.ranker));
    await awaitRules(run, first[0]?.type === "run_started" ? first[0].budget : state.budget);
    for (const event of first) await run.record(event);
    for (const gap of gaps) if (!ofSingleFiles.has(gap)) await run.recordGap(gap);
    // Scans and missing vectors may take half of the time. After that, searches go by words and say so.
    const halfway = (run.clock.now() + researchDeadline(state.budget)) / 2;
    if (!state.plan) await run.by(halfway, (stop) => catchUp(builtIns, onProgress, stop));
    return drive(run, proposer);
  }
}

export async function checkedSteps(parts: SharedParts, written: unknown): Promise<Plan["steps"]> {
  const { toolbox } = await parts.sources();
  await toolbox.start();
  await checkRules(policyOf(parts.settings).rules, toolbox.connections);
  return checkPlan(written, toolbox);
}
