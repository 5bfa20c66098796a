import { type Ranking, rankPassages } from "../evidence/relevance.ts";
import { type Topic, topicIn } from "../evidence/topic.ts";
import { queryOf } from "./queries.ts";
import type { Run } from "./run.ts";

export function topicOf({ state, embedQuestion }: Run): Promise<Topic> {
  return topicIn(state, embedQuestion);
}

/** All that the run has read, ranked against its question. A run's models remember their outputs, so to ask again is cheap. */
export async function rankLedger(run: Run): Promise<Ranking> {
  const { state, rank } = run;
  const results = [...state.calls.values()].flatMap(({ args, ended }) =>
    ended && queryOf(args) ? [state.sources(ended.found)] : [],
  );
  return rankPassages(await topicOf(run), [...state.ledger.values()], results, rank);
}
