import { recounts } from "../evidence/intent.ts";
import { joined, keywordsOf } from "../evidence/topic.ts";
import { onlyReads } from "./calls/traits.ts";
import { rankTools } from "./menu/ranking.ts";
import type { PlannedCall } from "./proposer.ts";
import { queryArgumentOf } from "./queries.ts";
import { topicOf } from "./ranking.ts";
import type { Run } from "./run.ts";

const MOST_SEARCHES = 32;
const LOCAL_HITS = 14;

/**
 * The first step of any research: a search with each tool that only reads, and needs only a query. A follow-up is searched for
 * both with and without the question before it.
 */
export async function searches(run: Run): Promise<PlannedCall[]> {
  const { toolbox, permissions } = run;
  const topic = await topicOf(run);
  const { intent } = topic;
  const questions = [...new Set([joined(topic), topic.question])];
  const isMany = toolbox.tools.filter(queryArgumentOf).length > MOST_SEARCHES;
  const tools = (isMany ? rankTools(joined(topic), toolbox.tools).map(({ tool }) => tool) : toolbox.tools)
    .filter((tool) => onlyReads(tool, permissions) && queryArgumentOf(tool))
    .slice(0, MOST_SEARCHES);
  return tools.flatMap((tool) => {
    const { isLocal } = tool.connection.spec;
    // The local index searches by meaning too, and a whole question says more than its keywords.
    const isWhole = isLocal && !recounts(intent);
    const queries = new Set(questions.map((question) => (isWhole ? question : keywordsOf(question, intent))));
    return [...queries].map((query) => ({
      name: tool.name,
      args: { [queryArgumentOf(tool) as string]: query, ...(isLocal && { limit: LOCAL_HITS }) },
    }));
  });
}
