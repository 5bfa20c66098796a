import { stringifyJson } from "../base/json.ts";
import type { ActionRecord } from "../evidence/account.ts";
import { type Reviewed, review } from "../evidence/answer.ts";
import { CHECKS, type Stage } from "../evidence/check.ts";
import { remembering } from "../evidence/remembering.ts";
import { actionsOf, describeAction } from "../log/actions.ts";
import type { Conclusion, Result } from "../log/result.ts";
import type { RunState } from "../log/state.ts";
import type { Store } from "../log/store.ts";
import { clip, count, fewGaps } from "../text/phrases.ts";
import { gapsOf } from "./gaps.ts";
import { append } from "./journal.ts";
import { judgeStage } from "./judge.ts";
import { queryOf } from "./queries.ts";
import { rankLedger } from "./ranking.ts";
import type { Run } from "./run.ts";

/** `reason`: what cut the run short. `resumable`: that may pass, so `resume` can go on from here. */
export type Ending = (
  | { draft: string }
  | { conclusion(gaps: string[]): Conclusion }
  | { status: "failed" | "stopped" | "paused" }
) & {
  reason?: string;
  resumable?: boolean;
};

const NOTHING_CITED = { claims: [], sources: [] };
const NEAREST = 3;

export async function conclude(run: Run, ending: Ending): Promise<Result> {
  const { state } = run;
  const stages = run.judge ? [...CHECKS, judgeStage(run, run.judge)] : CHECKS;
  const reviewed = "draft" in ending ? await reviewOf(run, ending.draft, stages) : undefined;
  const known = [...gapsOf(state), ...(ending.reason ? [ending.reason] : [])];
  const waits = `The run is paused: ${count(state.pending.length, "call")} must be decided by a person.`;
  const concluded = (gaps: string[]): Conclusion =>
    "status" in ending
      ? { status: ending.status, answer: ending.reason ?? waits, ...NOTHING_CITED }
      : "conclusion" in ending
        ? ending.conclusion(gaps)
        : answered(state, reviewed as Reviewed, gaps);
  // When nothing was found, any file that could not be read may hold the answer.
  const unread = concluded(known).status === "no_sources" ? (run.unread?.() ?? []) : [];
  const gaps = [...known, ...fewGaps(unread.filter((gap) => !known.includes(gap)))];
  const conclusion = concluded(gaps);
  if (conclusion.status === "no_sources" && state.ledger.size > 0)
    conclusion.nearest = (await rankLedger(run)).passages.slice(0, NEAREST).map(({ source }) => source);
  const result = resultOf(state, conclusion, gaps, run.clock.now());
  if (result.status === "paused") await run.record({ type: "run_paused" });
  else {
    await run.record({ type: "run_ended", result, resumable: ending.resumable === true });
    if (state.unkept.size > 0) await run.store.eraseTransient(state.id);
  }
  return result;
}

/** Ends a run from outside, without its driver. */
export async function cutShort(
  store: Store,
  state: RunState,
  status: "stopped" | "failed",
  reason: string,
): Promise<void> {
  const unsettled = state.open.filter(({ inFlight, sent }) => inFlight && sent?.action);
  const gaps = [
    ...gapsOf(state),
    ...unsettled.map(({ tool }) => `${tool} may or may not have run: its outcome is unknown.`),
    reason,
  ];
  const result = resultOf(state, { status, answer: reason, ...NOTHING_CITED }, gaps, state.clock);
  await append(store, state, { type: "run_ended", result, resumable: status === "failed" });
  if (state.unkept.size > 0) await store.eraseTransient(state.id);
}

function resultOf(state: RunState, conclusion: Conclusion, gaps: string[], ms: number): Result {
  const isPaused = conclusion.status === "paused";
  return {
    run: state.id,
    ...conclusion,
    gaps,
    notices: [...state.notices],
    actions: actionsOf(state, isPaused),
    pending: isPaused ? state.pending : [],
    usage: { ...state.usage, seconds: Math.round(ms) / 1000 },
  };
}

export function reviewOf({ state, entail }: Run, draft: string, stages?: Stage[]): Promise<Reviewed> {
  const { ledger, question } = state;
  return review(draft, ledger, {
    actions: actionRecords(state),
    question,
    gaps: gapsOf(state),
    checkers: { entail: entail && remembering(entail) },
    stages,
  });
}

function answered(state: RunState, { hardFailures: _, ...reviewed }: Reviewed, gaps: string[]): Conclusion {
  const actions = actionsOf(state);
  const answer = reviewed.answer || [...actions.map(describeAction), ...gaps].join("\n");
  const mayHaveActed = actions.some(({ outcome }) => ["ok", "finished", "unknown"].includes(outcome));
  if (reviewed.claims.some(({ sources }) => sources.length > 0) || mayHaveActed) {
    const isWhole = gaps.length === 0 && !reviewed.claims.some(({ reason }) => reason);
    return { status: isWhole ? "answered" : "partial", ...reviewed, answer };
  }
  // A reply that tells why an action was not taken rests on the log, and not on a passage.
  if (actions.length > 0) return { status: "no_sources", ...reviewed, answer };
  // What nothing could check may be right, so it is shown, marked, if there were passages for it to rest on.
  if (state.shown.size > 0 && reviewed.claims.some(({ doubt }) => doubt === "unchecked"))
    return { status: "no_sources", ...reviewed, answer: `${answer}\n\n${nothingFound(state, gaps, 0)}` };
  return { status: "no_sources", answer: nothingFound(state, gaps, reviewed.claims.length), ...NOTHING_CITED };
}

function actionRecords(state: RunState): ActionRecord[] {
  return actionsOf(state).map((action) => {
    const passages = state.sources(state.calls.get(action.call)?.ended?.found.slice(0, 20) ?? []);
    return { ...action, result: passages.map(({ text }) => text).join("\n") };
  });
}

/** Takes the place of an answer that rests on nothing. */
function nothingFound(state: RunState, gaps: string[], withheld: number): string {
  const searched = [...state.calls.values()]
    .filter(({ sent, ended }) => sent && ended?.outcome === "ok")
    .map(({ tool, args }) => `${tool} for ${clip(stringifyJson(queryOf(args) || args), 120)}`);
  const list = (title: string, items: string[]) =>
    items.length > 0 ? [[title, ...[...new Set(items)].slice(0, 12)].join("\n- ")] : [];
  const opening =
    searched.length > 0
      ? "No answer was found in the sources that were searched."
      : "There is no answer, because no source was read.";
  const why =
    withheld > 0
      ? ` The model made ${count(withheld, "claim")} that no source supports, so its reply is not shown.`
      : "";
  return [opening + why, ...list("Searched:", searched), ...list("What went wrong:", gaps)].join("\n\n");
}
