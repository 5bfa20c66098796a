import type { Model, ModelOutcome } from "../llm/model.ts";
import { NO_TOKENS, type ProposedCall, type Reply, type Tokens } from "../log/events.ts";
import type { Conclusion } from "../log/result.ts";
import type { RunState } from "../log/state.ts";
import type { CatalogueTool } from "../mcp/toolbox.ts";
import type { Allowance } from "./budget.ts";
import type { Run } from "./run.ts";

export { NO_TOKENS };

export const STALLED = "Your last calls brought nothing new. Try another source, or answer with what you have.";

export const ANSWER_NOW =
  "The research is over: call no tools. Answer now from the passages that you have, citing them, and say what you could not verify.";

export type PlannedCall = Omit<ProposedCall, "id">;

/** What a proposer asks of the loop before a turn. None of it costs a step. */
export type Groundwork = {
  /** Tools whose claim to only read a person should review. */
  reviews?: CatalogueTool[];
  /** Calls to make first. One that is not a read, or needs a yes, is dropped. */
  reads?: PlannedCall[];
  /** The run's end, given its gaps, where that takes no further turn. */
  conclusion?(gaps: string[]): Conclusion;
};

/** Whoever says what to call next, or answers: a language model, `quote` or a written plan. It never acts by itself. */
export type Proposer = {
  name: string;
  /** The language model behind it, which can also serve as the judge. */
  model?: Model;
  cost(tokens: Tokens): number | null;
  /** False if its first turn can go by the tools that servers had last time, while they start. */
  needsLiveTools(state: RunState): boolean;
  groundwork(run: Run): Groundwork | Promise<Groundwork>;
  /** Readies its next request, within `room` tokens if it can, and says how many tokens that may take. */
  prepare(run: Run, room: number, final: boolean): Promise<number>;
  propose(run: Run, allowance: Allowance, signal: AbortSignal): Promise<ModelOutcome>;
};

/** A proposer that is code, and so costs nothing. */
export function codeProposer(
  name: string,
  groundwork: Proposer["groundwork"],
  reply: (run: Run, final: boolean, signal: AbortSignal) => Reply | Promise<Reply>,
): Proposer {
  return {
    name,
    cost: () => 0,
    needsLiveTools: () => true,
    groundwork,
    prepare: async () => 0,
    propose: async (run, { final }, signal) => ({ tokens: NO_TOKENS, reply: await reply(run, final, signal) }),
  };
}
