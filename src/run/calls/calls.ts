import { LIMITS } from "../../base/limits.ts";
import { until } from "../../base/wait.ts";
import { isRefusal } from "../../log/actions.ts";
import type { CallState } from "../../log/state.ts";
import type { CatalogueTool } from "../../mcp/toolbox.ts";
import { researchDeadline } from "../budget.ts";
import { findTools } from "../menu/find.ts";
import type { Run } from "../run.ts";
import { checkCallIn } from "./check-call.ts";
import { askAgainIfDown, clearance, hasYes, offerReview, requestTheRest } from "./clearance.ts";
import { FIND_TOOLS, readResult } from "./own-tools.ts";
import { callDigest, earlierRead } from "./repeats.ts";
import { failed, outcomeUnknown, type Report } from "./report.ts";
import { type CallResponse, send } from "./send.ts";
import { onlyReads, verdictOn } from "./traits.ts";

type Running = { call: CallState; response: Promise<CallResponse | undefined> };

/** Settles the open calls in order, adjacent reads together. Those that are left open wait for a person. */
export async function runCalls(run: Run): Promise<void> {
  const { state, toolbox } = run;
  const turn = state.turns.at(-1) ?? [];
  const problems = new Map(
    turn.map((call, at) => [
      call,
      call.ended ? undefined : checkCallIn(run, call, state.turnPolicy.isScripted ? 0 : at),
    ]),
  );
  const running: Running[] = [];
  const start = (call: CallState, response: Running["response"]) => {
    running.push({ call, response });
    // Reads run in parallel, but their errors are thrown in call order, by `collect`.
    response.catch(() => {});
  };
  /** Waits for the calls under way and records them, in order. False if one of them must wait for a person. */
  const collect = async () => {
    const started = running.splice(0);
    for (const { call, response } of started) await recordEnd(run, call, await response);
    return started.every(({ call }) => call.ended);
  };

  for (const call of state.open) {
    if (run.signal.aborted) break;
    if (hasYes(call) && (!(await collect()) || (!cancelled(run, call) && (await askAgainIfDown(run, call))))) break;
    const tool = toolbox.find(call.tool);
    const settled = () => interrupted(call) ?? cancelled(run, call) ?? problems.get(call);
    if (tool && !settled()) await offerReview(run, tool);
    const isFree =
      !tool ||
      (onlyReads(tool, run.permissions) &&
        !call.decision &&
        !call.questions &&
        verdictOn(run, call, tool).kind === "run");
    if ((!isFree || running.length >= LIMITS.callsPerTurn) && !(await collect())) break;

    const report = settled() ?? (tool && isFree ? repeated(run, call, running) : undefined);
    const hasInvalid = turn.some((each) => problems.get(each) || each.ended?.outcome === "invalid");
    if (report) start(call, unsent(report));
    else if (!tool) start(call, runOwnTool(run, call));
    else start(call, isFree ? send(run, call, tool) : sendIfCleared(run, call, tool, hasInvalid));
    if ((!isFree || (report && (state.turnPolicy.isScripted || call.inFlight))) && !(await collect())) break;
  }
  await collect();
  if (!run.signal.aborted) await requestTheRest(run);
}

async function sendIfCleared(
  run: Run,
  call: CallState,
  listed: CatalogueTool,
  turnHasProblem: boolean,
): Running["response"] {
  // The gate decides on the live definition, so a server that has died is started first.
  const end = researchDeadline(run.state.budget);
  await run.by(end, (signal) => until(signal, listed.connection.ready()));
  if (run.signal.aborted) return undefined;
  const tool = run.toolbox.find(call.tool);
  const problem = checkCallIn(run, call, 0);
  if (problem || !tool) return unsent(problem ?? failed("invalid", "The tool is gone."));
  if (turnHasProblem && !run.state.turnPolicy.isScripted && !onlyReads(tool, run.permissions)) {
    const reason = "It was not run, because another call of this turn is invalid.";
    return unsent(failed("skipped", reason, "Mend that, and propose them again."));
  }
  if (run.clock.now() >= end) return unsent(failed("refused", "The time for the run was used up."));
  const cleared = await clearance(run, call, tool);
  if (cleared === "waits") return undefined;
  return cleared === "cleared" ? send(run, call, tool) : unsent(cleared);
}

/** An action that an earlier process sent and never heard back from. */
function interrupted({ inFlight, sent }: CallState): Report | undefined {
  return inFlight && sent?.action ? outcomeUnknown("Warrant was ended before the answer came.") : undefined;
}

/** A failed or refused action cancels the rest of its turn. In a plan any failed step does, but refusals can be skipped. */
function cancelled({ state: { turns, turnPolicy }, toolbox, permissions }: Run, call: CallState): Report | undefined {
  const turn = turns.at(-1) ?? [];
  const cause = turn.slice(0, turn.indexOf(call)).find(({ ended, tool: name }) => {
    if (!ended || ended.outcome === "ok" || ended.outcome === "skipped") return false;
    if (isRefusal(ended.outcome)) return !turnPolicy.skipsRefusals;
    const tool = toolbox.find(name);
    return (
      turnPolicy.isScripted || (ended.outcome !== "invalid" && tool !== undefined && !onlyReads(tool, permissions))
    );
  });
  return cause && failed("skipped", `It was not run, because ${cause.id} (${cause.tool}) before it did not succeed.`);
}

function repeated({ state, clock }: Run, call: CallState, running: Running[]): Report | undefined {
  if (state.turnPolicy.isScripted) return undefined;
  const digest = callDigest(call);
  const same =
    running.find((other) => callDigest(other.call) === digest)?.call ?? earlierRead(state, digest, clock.now());
  return (
    same &&
    failed("repeat", `It repeats ${same.id} exactly, so it was not sent.`, "Use that result, or try something else.")
  );
}

async function runOwnTool(run: Run, { tool, args }: CallState): Promise<CallResponse> {
  const found = tool === FIND_TOOLS.name && (await findTools(run, args as { query: string }));
  return { ms: 0, bytes: 0, report: () => found || readResult(run, args as { id: string }) };
}

async function unsent(report: Report): Promise<CallResponse> {
  return { ms: 0, bytes: 0, report: () => report };
}

async function recordEnd(run: Run, call: CallState, response: CallResponse | undefined): Promise<void> {
  if (!response) return;
  const report = await response.report();
  const { outcome, reason, text, found = [], shown = [], fresh = [], progress = false, ...remarks } = report;
  const { ms, bytes } = response;
  const blob = { text, sources: fresh };
  await run.record({ type: "call_ended", call: call.id, outcome, reason, ms, bytes, found, shown, progress, blob });
  for (const gap of remarks.gaps ?? []) await run.recordGap(gap);
  for (const notice of remarks.notices ?? []) await run.recordNotice(notice);
}
