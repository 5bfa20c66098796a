import type { Result } from "../log/result.ts";
import { type Allowance, allowAnswer, allowResearch, deadline, describeLimit, roomForAnswer } from "./budget.ts";
import { runCalls } from "./calls/calls.ts";
import { offerReview } from "./calls/clearance.ts";
import { GIVE_UP_AFTER, staleTurns, WARN_AFTER } from "./calls/repeats.ts";
import { conclude, type Ending } from "./conclude.ts";
import { idleRules } from "./dead-rules.ts";
import { ANSWER_NOW, type Proposer, STALLED } from "./proposer.ts";
import { repairRequest } from "./repair.ts";
import { CLOSING, type Run } from "./run.ts";
import { awaitServers, noteServers } from "./servers.ts";
import { recordReads, recordTurn } from "./turn.ts";

/** Once a language model has thought for this long, the entailment model loads meanwhile. */
const THINKING_MS = 400;

/** Takes a run from wherever its log stands to its end. */
export async function drive(run: Run, proposer: Proposer): Promise<Result> {
  const { state } = run;
  const mayGuess = state.usage.steps + state.turns.length === 0 && !proposer.needsLiveTools(state);
  const missing = await awaitServers(run, mayGuess);
  const ending: Ending = missing
    ? { status: "failed", reason: missing, resumable: true }
    : await loop(run, proposer, mayGuess);
  for (const notice of idleRules(run.policy.rules, run.toolbox.connections)) await run.recordNotice(notice);
  return conclude(run, ending);
}

async function loop(run: Run, proposer: Proposer, hasGuessed: boolean): Promise<Ending> {
  const { state } = run;
  const quotes = async () => ({ draft: state.firstDraft ?? (await run.fallback(run)) });
  let room = Infinity;
  let isGuessing = hasGuessed && run.toolbox.connections.some(({ isGuess }) => isGuess);
  while (true) {
    await runCalls(run);
    // If Warrant closes at a prompt, as when its terminal does, the run pauses so that it can be decided elsewhere.
    if (run.signal.reason === CLOSING && state.pending.length > 0 && !state.open.some(({ inFlight }) => inFlight))
      return { status: "paused" };
    if (run.signal.aborted)
      return { status: "stopped", reason: "The run was stopped before it finished.", resumable: true };
    if (state.open.length > 0) return { status: "paused" };
    const { conclusion, reviews = [], reads = [] } = await proposer.groundwork(run);
    if (conclusion) return { conclusion };
    if (state.draft !== undefined) {
      const text = await repairRequest(run, state.draft);
      if (!text) return state.draft.trim() ? { draft: state.draft } : quotes();
      await run.record({ type: "note_added", kind: "repair", blob: { text } });
    }

    await noteServers(run);
    for (const tool of reviews) await offerReview(run, tool);
    if (await recordReads(run, reads)) continue;
    const allowance = await allow(run, proposer, room);
    if (!allowance) return quotes();
    const started = run.clock.now();
    run.emit({ type: "model_started" });
    const outcome = await propose(run, proposer, allowance);
    await recordTurn(run, outcome, allowance, run.clock.now() - started);
    if (isGuessing && "reply" in outcome) {
      isGuessing = false;
      await awaitServers(run, false);
      await noteServers(run);
    }
    if ("reply" in outcome || run.signal.aborted) continue;

    const { code, message, window } = outcome.failure;
    if (code === "too_large") {
      if (window) await run.recordGap(message);
      else room = allowance.inputTokens / 2;
      continue;
    }
    const isMisconfigured = code === "rejected" && state.all("model_replied").length === 0;
    if (isMisconfigured || (code !== "aborted" && state.ledger.size === 0))
      return { status: "failed", reason: message, resumable: true };
    if (code !== "aborted") return { ...(await quotes()), reason: message, resumable: true };
    await run.recordGap(describeLimit("seconds", state.budget));
    return quotes();
  }
}

function propose(run: Run, proposer: Proposer, allowance: Allowance): ReturnType<Proposer["propose"]> {
  const warming = proposer.model && setTimeout(() => run.warmEntailment?.(), THINKING_MS);
  return run
    .by(deadline(run.state.budget), (signal) => proposer.propose(run, allowance, signal))
    .finally(() => clearTimeout(warming));
}

/** What the next turn may spend. When research must end, only an answer is allowed; undefined if not even that. */
async function allow(run: Run, proposer: Proposer, room: number): Promise<Allowance | undefined> {
  const { state } = run;
  const note = (kind: "stalled" | "answer_now", text: string) =>
    run.record({ type: "note_added", kind, blob: { text } });
  if (!state.all("note_added").some(({ kind }) => kind === "answer_now" || kind === "repair")) {
    const stale = staleTurns(state);
    if (stale === WARN_AFTER) await note("stalled", STALLED);
    const allowance = allowResearch(run, await proposer.prepare(run, room, false));
    if (typeof allowance === "string") await run.recordGap(describeLimit(allowance, state.budget));
    else if (stale < GIVE_UP_AFTER && allowance.inputTokens <= room) return allowance;
    else if (stale < GIVE_UP_AFTER)
      await run.recordGap("The tools do not fit in what the model accepts, so the research ended.");
    else await run.recordGap(`The research ended after ${stale} turns that brought nothing new.`);
    await note("answer_now", ANSWER_NOW);
  }
  const inputTokens = await proposer.prepare(run, Math.min(room, roomForAnswer(run)), true);
  return inputTokens <= room ? allowAnswer(run, inputTokens) : undefined;
}
