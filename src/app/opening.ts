import { randomBytes } from "node:crypto";
import { UsageError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { passageKey } from "../evidence/ledger.ts";
import type { Budget, RunStarted } from "../log/events.ts";
import type { RunState } from "../log/state.ts";
import { wasPleasantry } from "../run/pleasantry.ts";
import { NO_TOKENS, type Proposer } from "../run/proposer.ts";

export function newRunId(): string {
  return randomBytes(6).toString("hex");
}

/** The first event of a run. `before` is the run that it follows up. */
export function openingFor(
  question: unknown,
  proposer: Proposer,
  { steps = 12, seconds = 180, tokens = 400_000, usd = 1 }: Partial<Budget> = {},
  before?: RunState,
): RunStarted {
  if (typeof question !== "string" || !question.trim())
    throw new UsageError("The question is empty. Give it in quotes.");
  if (Buffer.byteLength(question) > LIMITS.questionBytes) {
    throw new UsageError("The question is over the limit of 32 KB. Put long text in a --docs folder.");
  }
  return {
    type: "run_started",
    question,
    model: proposer.name,
    priced: proposer.cost(NO_TOKENS) !== null,
    budget: { steps, seconds, tokens, usd },
    ...(before && inheritance(before)),
  };
}

/** How far back a conversation is remembered. */
const EXCHANGES_KEPT = 6;

/**
 * What a follow-up starts with: the latest exchanges, and all that the gate must not forget. Its ledger starts without
 * what was read before, so it can cite only what a source still says.
 */
export function inheritance(before: RunState): Pick<RunStarted, "earlier" | "blob"> {
  // "Thanks" is not remembered, so the next question follows the last real one.
  if (wasPleasantry(before)) {
    const { issued, opening, exchanges } = before;
    const earlier = { issued, heard: {}, acted: {}, ...opening?.earlier, run: before.id };
    return { earlier, blob: { exchanges } };
  }
  const answer = before.result?.answer ?? "";
  const exchanges = [...before.exchanges, { question: before.question, answer }].slice(-EXCHANGES_KEPT);
  const citedIds = new Set(exchanges.flatMap((exchange) => exchange.answer.match(/(?<=\[)S\d+(?=\])/g) ?? []));
  const cited = before.sources([...citedIds]).filter(({ tool }) => !before.unkept.has(tool));
  const calls = [...before.calls.values()].filter(({ sent }) => sent && !sent.action);
  const reads = new Set(
    before.result?.sources.flatMap(({ id }) => calls.findLast(({ ended }) => ended?.found.includes(id)) ?? []),
  );
  const ids = [
    ...Object.entries(before.opening?.earlier?.ids ?? {}),
    ...cited.map((each) => [passageKey(each, each.tool), each.id]),
  ];
  return {
    earlier: {
      run: before.id,
      issued: before.issued,
      heard: Object.fromEntries(before.heard),
      acted: Object.fromEntries(before.acted),
      reads: [...reads].map(({ tool, args }) => ({ tool, args })),
      ids: Object.fromEntries(ids.filter(([, id = ""]) => citedIds.has(id))),
    },
    blob: { exchanges },
  };
}
