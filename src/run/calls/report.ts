import type { CallToolResult } from "@modelcontextprotocol/client";
import { extract } from "../../evidence/extract.ts";
import { enter, present, quoted } from "../../evidence/ledger.ts";
import { selectFromResult } from "../../evidence/select.ts";
import type { Call, Outcome } from "../../log/events.ts";
import type { Answer, Form, Source } from "../../log/result.ts";
import type { CallState, RunState } from "../../log/state.ts";
import type { Delivery } from "../../mcp/call.ts";
import { OUTCOME_UNKNOWN } from "../../text/passage.ts";
import { asSentence, clip, count } from "../../text/phrases.ts";
import { words } from "../../text/words.ts";
import { queryOf } from "../queries.ts";
import type { Run } from "../run.ts";

/** How a call ended: `text` for the model, the rest for the log. */
export type Report = {
  outcome: Outcome;
  text: string;
  reason?: string;
  found?: string[];
  shown?: string[];
  fresh?: Source[];
  progress?: boolean;
  gaps?: string[];
  notices?: string[];
};

export function failed(outcome: Outcome, reason: string, advice = ""): Report {
  return { outcome, reason, text: `${reason} ${advice}`.trim() };
}

/** Enters a result in the ledger, and tells the model the part of it that bears on the question. */
async function reportResult(run: Run, call: Call, result: CallToolResult, isAction: boolean): Promise<Report> {
  const { state } = run;
  const extracted = extract(result, call);
  if ("error" in extracted) {
    const advice =
      "That is no evidence. Mend the call if you can; if not, use another source and say what could not be done, and why.";
    return {
      outcome: "error",
      reason: asSentence(extracted.error),
      text: `The tool failed:\n${quoted(extracted.error)}\n${advice}`,
    };
  }
  const { passages, gaps, notices, notes } = extracted;
  const { found, fresh } = enter(state.ledger, state.issued, call.tool, passages, state.opening?.earlier?.ids);
  const query = queryOf(call.args);
  const seen = found.filter(({ id }) => state.shown.has(id));
  const unseen = found.filter(({ id }) => !state.shown.has(id));
  // Only a language model reads the selection, and an action's outcome must be stored without delay.
  const rank = state.transcript[0]?.type === "transcript_started" && !isAction ? run.rank : undefined;
  const shown = await selectFromResult(unseen, state.question, query, rank);
  const left = unseen.length - shown.length;
  const lines = [
    found.length === 0 && notes.length === 0 && (isAction ? "Done. It returned nothing." : "Nothing was found."),
    present(shown, state.sources([...state.shown])),
    seen.length > 0 && `(Already shown: ${ids(seen.slice(0, 20)).join(", ")}${seen.length > 20 ? " and more" : ""}.)`,
    left > 0 && `(${count(left, "more passage")} left out: read_result with id "${call.id}" has them.)`,
    ...notes,
    ...gaps.slice(0, 5).map((gap) => `Could not be read:\n${quoted(gap)}`),
  ];
  const text = lines.filter(Boolean).join("\n");
  return {
    outcome: "ok",
    text,
    found: ids(found),
    shown: ids(shown),
    fresh,
    gaps,
    notices,
    progress: isAction || holdsNewText(state, call, fresh, query),
  };
}

function ids(sources: Source[]): string[] {
  return sources.map(({ id }) => id);
}

/** Whether a result holds anything new. Echoing its own query does not count. */
function holdsNewText(state: RunState, { tool }: Call, fresh: Source[], query: string): boolean {
  if (!query || fresh.length === 0 || fresh.length > 50 || fresh.some(({ ref }) => !ref.startsWith(`${tool} `)))
    return fresh.length > 0;
  const earlier = [...state.ledger.values()].filter((source) => source.tool === tool).slice(-200);
  const known = new Set(words([query, ...earlier.map(({ text }) => text)].join(" ")));
  return fresh.some(({ text }) => words(text).some((word) => !known.has(word)));
}

export type Exchanged = {
  /** Undefined if nothing came back in time. */
  delivery?: Delivery;
  /** A question of the server's that was not accepted. With no answer, nobody was there. */
  refused?: { form: Form; answer?: Answer };
};

const GO_ON = "Try once more, or use another source and say what could not be read, and why.";

export function outcomeUnknown(why: string): Report {
  return failed(
    "unknown",
    `${why} It was sent, so its outcome is unknown.`,
    "Do not send it again. Check with a read if you can, and tell the user.",
  );
}

/** Every way that a call can come back, as a typed outcome with a sentence that the model can act on. */
export async function reportDelivery(run: Run, call: CallState, exchanged: Exchanged, ms: number): Promise<Report> {
  const { delivery, refused } = exchanged;
  const isAction = call.sent?.action === true;
  const mayHaveRun = !delivery || delivery.kind === "lost" || delivery.kind === "failed";
  if (refused && !(call.inFlight && mayHaveRun && isAction)) {
    const report = delivery?.kind === "result" ? await reportResult(run, call, delivery.result, isAction) : undefined;
    return !isAction && report?.found?.length ? report : declined(refused, report);
  }
  if (!delivery) {
    const reason = run.signal.aborted
      ? "The run was stopped."
      : `It timed out after ${(ms / 1000).toFixed(1)} s, and was cancelled.`;
    return isAction ? outcomeUnknown(reason) : failed("timeout", reason, GO_ON);
  }
  if (delivery.kind === "result") {
    const report = await reportResult(run, call, delivery.result, isAction);
    return isAction && delivery.result._meta?.[OUTCOME_UNKNOWN] ? outcomeUnknown(report.reason ?? "") : report;
  }
  const reason = delivery.kind === "questions" ? "" : asSentence(clip(delivery.reason, 600));
  if (isAction && mayHaveRun)
    return outcomeUnknown(`${delivery.kind === "lost" ? "No answer came" : "The server gave an error"}: ${reason}`);
  if (delivery.kind === "rejected" || delivery.kind === "failed")
    return failed(isAction ? "rejected" : "error", `The server rejected it: ${reason}`, isAction ? "" : GO_ON);
  return failed("unavailable", `The server is unavailable: ${reason}`, isAction ? "It was not sent." : GO_ON);
}

/** A server may finish its work without the yes, so its result is kept, and only it says what was done. */
function declined({ form, answer }: NonNullable<Exchanged["refused"]>, report: Report | undefined): Report {
  const what = !answer
    ? "nobody was there to answer, so it was cancelled"
    : `the person ${answer.action === "decline" ? "declined" : "cancelled"}`;
  const asked = `The server asked "${clip(form.message, 200)}", and ${what}.`;
  const reply = report?.reason ?? report?.fresh?.[0]?.text;
  const reason = `${asked}${reply ? ` It then said: ${asSentence(clip(reply, 200))}` : ""}`;
  const advice = "Only the person can answer that. Do not try it again.";
  if (report?.outcome !== "ok") return failed("declined", reason, advice);
  return { ...report, outcome: "finished", reason, text: `${asked} ${advice} The call finished with:\n${report.text}` };
}
