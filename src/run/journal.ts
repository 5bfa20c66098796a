import type { EventBody, LoggedEvent } from "../log/events.ts";
import type { Result, Source } from "../log/result.ts";
import type { RunState } from "../log/state.ts";
import type { Store } from "../log/store.ts";

/** Stores the next event of a run, and only then applies it. An action is on disk before it is sent. */
export async function append(
  store: Store,
  state: RunState,
  body: EventBody,
  clock = state.clock,
): Promise<LoggedEvent> {
  const event: LoggedEvent = {
    ...body,
    seq: state.events.length,
    at: Date.now(),
    clock: Math.round(clock),
    ...(isTransient(state, body) && { transient: true }),
  };
  const stored = event.type === "run_ended" ? { ...event, result: keepable(event.result, state) } : event;
  await store.append(state.id, stored, event.type === "call_started" && event.action);
  state.apply(event);
  return event;
}

const ERASED = '(erased: its source has "keep": false)';

/** Whether an event may hold the text of a `"keep": false` source: its results, and all later turns of the model. */
export function isTransient(state: RunState, event: EventBody): boolean {
  if (state.unkept.size === 0 || !("blob" in event)) return false;
  return event.type !== "call_ended" || state.calls.get(event.call)?.sent?.keep !== true;
}

/** The result as it may be stored: only the claims and sources that do not draw on a `"keep": false` source. */
export function keepable(result: Result, { unkept, ledger }: RunState): Result {
  if (![...ledger.values()].some(({ tool }) => unkept.has(tool))) return result;
  const erased = (source: Source) =>
    unkept.has(source.tool) ? { id: source.id, tool: source.tool, ref: source.ref, title: ERASED, text: "" } : source;
  const sources = result.sources.map(erased);
  const kept = new Set(sources.filter(({ tool }) => !unkept.has(tool)).map(({ id }) => id));
  const claims = result.claims.map((claim) =>
    !claim.reason && claim.sources.every((id) => kept.has(id))
      ? { ...claim, span: undefined }
      : { text: ERASED, sources: claim.sources, verdict: claim.verdict, doubt: claim.doubt },
  );
  const lines = claims.map(({ text, sources }) => `- ${text} ${sources.map((id) => `[${id}]`).join("")}`.trim());
  const holdsNoText = ["no_sources", "failed"].includes(result.status) && result.claims.length === 0;
  const answer = holdsNoText ? result.answer : lines.join("\n") || ERASED;
  return { ...result, answer, claims, sources, ...(result.nearest && { nearest: result.nearest.map(erased) }) };
}
