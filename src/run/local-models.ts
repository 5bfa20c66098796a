import type { Entail, Entailer } from "../encoders/entail.ts";
import { entailOrFallBack, meaningOrFallBack, type User } from "../encoders/fallback.ts";
import type { Meaning, Ranker } from "../encoders/meaning.ts";
import { deadline, researchDeadline } from "./budget.ts";
import type { Run } from "./run.ts";

/** The entailment models, within a run's time. `entailer` is undefined if the user turned them off, which is no gap. */
export function entailWithin(run: Run, entailer: Entailer | undefined): Entail {
  return entailOrFallBack(entailer, asUser(run, entailer ? run.recordGap : run.recordNotice));
}

export function meaningWithin(run: Run, ranker: Ranker): Meaning {
  return meaningOrFallBack(ranker, asUser(run, run.recordNotice));
}

function asUser(run: Run, onFallback: User["onFallback"]): User {
  return {
    onProgress: (progress) => run.emit({ type: "index_progressed", ...progress }),
    onFallback,
    // A first download must leave time for the answer, the repair turn and the judge.
    limit: (stage, work) => run.by((stage === "download" ? researchDeadline : deadline)(run.state.budget), work),
  };
}
