import { until } from "../../base/wait.ts";
import { researchDeadline } from "../budget.ts";
import type { Run } from "../run.ts";
import { type RankedTool, rankToolsByMeaning } from "./ranking.ts";

/** The longest wait for the model's download and the tools' vectors. They are still made, for next time. */
const MEANING_WAIT_MS = 20_000;

/** A run's tools, best first. The wait for meaning takes at most half of the time that is left for research. */
export function rankToolsIn(run: Run, request: string): Promise<RankedTool[]> {
  const now = run.clock.now();
  const due = now + Math.min(MEANING_WAIT_MS, (researchDeadline(run.state.budget) - now) / 2);
  return rankToolsByMeaning(request, run.toolbox.tools, async (query, texts) => {
    const near = await run.by(due, (signal) => until(signal, run.toolSimilarity(query, texts)));
    // A run with no ranker goes by words because its config says so.
    if (!near && run.rank)
      await run.recordNotice("Tools were ranked by words alone: the embedding model was not ready.");
    return near;
  });
}
