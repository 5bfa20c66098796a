import { stringifyJson } from "../base/json.ts";
import type { CallEnded, RunEvent } from "../log/events.ts";
import { RunState } from "../log/state.ts";
import { duration, size, spending } from "../log/units.ts";
import type { RunHandle } from "../run/handle.ts";
import { clip, count } from "../text/phrases.ts";
import type { StatusLine } from "./status-line.ts";
import { painterFor } from "./terminal.ts";

const paint = painterFor(process.stderr);

/** Shows a run's progress on stderr: a line for each finished call and, on a terminal, a status line. */
export async function showProgress(run: RunHandle, status: StatusLine, since: number): Promise<void> {
  const state = new RunState(run.id);
  try {
    for await (const event of run) {
      if ("seq" in event) state.apply(event);
      if ("at" in event && event.at < since) continue;
      const line = lineFor(event, state);
      if (line) status.print(line);
      if (event.type === "index_progressed") status.progress(event);
      else status.set(activityAfter(event, state));
    }
  } finally {
    status.set("");
  }
}

/** The line that an event leaves on the screen, if any. */
function lineFor(event: RunEvent, state: RunState): string | undefined {
  if (event.type === "call_ended") return callLine(event, state);
  if (event.type === "gap_found") return paint("yellow", `! ${clip(event.text, 300)}`);
  if (event.type === "model_retried")
    return paint("yellow", `! ${clip(event.reason, 200)} Trying again in ${duration(event.waitMs)}.`);
  if (event.type === "model_replied" && event.tokens.input)
    return paint("dim", `· step ${state.usage.steps}  ${duration(event.ms)} · so far ${spending(state.usage)}`);
  if (event.type !== "run_started" || event.plan) return undefined;
  const isQuote = event.model === "quote";
  return paint("dim", `Model: ${isQuote ? "quote (no language model: the sources' own sentences)" : event.model}`);
}

/** What the status line says after an event. */
function activityAfter(event: Exclude<RunEvent, { type: "index_progressed" }>, state: RunState): string {
  if (event.type === "run_started") return "Starting servers";
  if ("seq" in event) return state.open.flatMap(({ tool, sent }) => (sent ? tool : [])).join(", ");
  switch (event.type) {
    case "model_started":
    case "model_retried":
      return "Thinking";
    case "text_streamed":
      return "Writing";
    case "call_progressed":
      return `${state.calls.get(event.call)?.tool} ${event.done}${event.total ? `/${event.total}` : ""} ${event.message ?? ""}`;
  }
}

function callLine(event: CallEnded, state: RunState): string {
  const { tool = "", args } = state.calls.get(event.call) ?? {};
  const call = `${paint("bold", clip(tool, 70))} ${paint("reset", clip(stringifyJson(args), 60))}`;
  if (event.outcome !== "ok") return `${paint("red", "✗")} ${call}  ${paint("yellow", clip(event.reason ?? "", 200))}`;
  const found = count(Math.max(event.found.length, event.shown.length), "passage");
  return `${paint("green", "✓")} ${call}  ${paint("dim", `${found} · ${size(event.bytes)} · ${duration(event.ms)}`)}`;
}
