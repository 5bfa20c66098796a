import { digestOf } from "../../base/digest.ts";
import { until } from "../../base/wait.ts";
import type { Answer, Form } from "../../log/result.ts";
import type { CallState } from "../../log/state.ts";
import type { CallOptions, Delivery } from "../../mcp/call.ts";
import type { CatalogueTool } from "../../mcp/toolbox.ts";
import { researchDeadline } from "../budget.ts";
import type { Run } from "../run.ts";
import { answerQuestions, awaitAnswer, putQuestion } from "./questions.ts";
import { callDigest } from "./repeats.ts";
import type { Report } from "./report.ts";
import { type Exchanged, reportDelivery } from "./report.ts";
import { bindingOf, traitsOf } from "./traits.ts";

/** A call that has come back. Its report is made later, so that passages get their ids in the order of the calls. */
export type CallResponse = { ms: number; bytes: number; report(): Report | Promise<Report> };

const MOST_ROUNDS = 10;

/** Sends a cleared call, and sees it through the server's own questions. Undefined if it must wait, for a person or a resume. */
export async function send(run: Run, call: CallState, tool: CatalogueTool): Promise<CallResponse | undefined> {
  const started = run.clock.now();
  const keptAnswers = new Map<string, Answer>();
  const back = (exchanged: Exchanged): CallResponse => {
    const { delivery } = exchanged;
    const ms = Math.round(run.clock.now() - started);
    return {
      ms,
      bytes: delivery?.kind === "result" ? delivery.bytes : 0,
      report: () => reportDelivery(run, call, exchanged, ms),
    };
  };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (!(await answerQuestions(run, call, keptAnswers))) return undefined;
    const { questions } = call;
    const answered = [...(questions?.answers ?? [])].map(([key, answer]) => ({
      form: questions?.forms[key] as Form,
      answer,
    }));
    const refused = answered.find(({ answer }) => answer.action !== "accept");
    // The handshake era has no way to send a refusal, so the call ends here.
    if (refused && !tool.connection.isModern) return back({ refused });
    const answers = questions && {
      inputResponses: Object.fromEntries(questions.answers),
      requestState: questions.requestState,
    };
    let exchanged = await exchange(run, call, tool, answers);
    if (exchanged.delivery?.kind === "rejected" && exchanged.delivery.isStateStale && !refused) {
      // A restarted server rejects its own request state, before it does anything. If it then asks the same, the answer is reused.
      for (const { form, answer } of answered) keptAnswers.set(digestOf(form), answer);
      exchanged = await exchange(run, call, tool, undefined);
    }
    const { delivery } = exchanged;
    if (run.signal.aborted && delivery?.kind !== "result" && !(call.inFlight && call.sent?.action)) return undefined;
    if (delivery?.kind !== "questions" || refused) return back({ ...exchanged, refused: refused ?? exchanged.refused });
    const { forms, requestState } = delivery;
    await run.record({ type: "question_asked", call: call.id, forms, requestState });
  }
  return back({ delivery: { kind: "rejected", reason: `it still had questions after ${MOST_ROUNDS} rounds` } });
}

/** One request. Progress extends its timeout, up to the end of the time for research. */
function exchange(run: Run, call: CallState, tool: CatalogueTool, answers: CallOptions["answers"]): Promise<Exchanged> {
  const { clock, state } = run;
  const { connection } = tool;
  const due = () => Math.min(clock.now() + connection.spec.callSeconds * 1000, researchDeadline(state.budget));
  return run.by(due(), async (signal, moveTo) => {
    const finished = new AbortController();
    let refused: Exchanged["refused"];
    const options: CallOptions = {
      signal,
      answers,
      asker: run,
      caller: run.caller,
      onProgress({ progress, total, message }) {
        moveTo(due());
        run.emit({ type: "call_progressed", call: call.id, done: progress, total, message });
      },
      async onQuestion(form, withdrawn) {
        const waiting = AbortSignal.any([signal, withdrawn, finished.signal]);
        const ask = run.isServed ? awaitAnswer : putQuestion;
        const answer = refused ? refused.answer : await ask(run, call, form, waiting);
        if (answer?.action !== "accept") refused ??= { form, answer };
        return answer ?? { action: "cancel" };
      },
    };
    let delivery = await attempt(run, call, tool, options);
    if (delivery?.kind === "unsent" && !connection.outage && !signal.aborted)
      delivery = await attempt(run, call, tool, options);
    finished.abort();
    return { delivery: signal.aborted && delivery?.kind === "lost" ? undefined : delivery, refused };
  });
}

async function attempt(
  run: Run,
  call: CallState,
  tool: CatalogueTool,
  options: CallOptions,
): Promise<Delivery | undefined> {
  const { connection, name } = tool;
  await until(options.signal, connection.ready());
  if (options.signal.aborted) return { kind: "unsent", reason: "there was no time left to send the call" };
  if (connection.outage) return { kind: "unsent", reason: connection.outage };
  const binding = bindingOf(call, tool);
  const live = run.toolbox.find(name);
  if (!live || bindingOf(call, live) !== binding)
    return { kind: "unsent", reason: "the tool changed after the call was checked" };

  const { isRead, server, web, private: isPrivate } = traitsOf(tool, run.permissions);
  const digest = callDigest({ tool: name, args: call.args });
  const traits = { action: !isRead, keep: connection.spec.keep, server, web, private: isPrivate };
  await run.record({ type: "call_started", call: call.id, tool: name, digest, binding, ...traits });
  return until(options.signal, connection.call(tool.definition, call.args as Record<string, unknown>, options));
}
