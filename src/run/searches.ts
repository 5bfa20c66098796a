import { bestDocuments } from "../evidence/relevance.ts";
import { joined, keywordsOf } from "../evidence/topic.ts";
import { isMessage, isOld } from "../text/passage.ts";
import { onlyReads } from "./calls/traits.ts";
import { rankTools } from "./menu/ranking.ts";
import type { PlannedCall } from "./proposer.ts";
import { queryArgumentOf } from "./queries.ts";
import { rankLedger, topicOf } from "./ranking.ts";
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
    const isWhole = isLocal && !(intent.change || intent.past || intent.people);
    const queries = new Set(questions.map((question) => (isWhole ? question : keywordsOf(question, intent))));
    return [...queries].map((query) => ({
      name: tool.name,
      args: { [queryArgumentOf(tool) as string]: query, ...(isLocal && { limit: LOCAL_HITS }) },
    }));
  });
}

/** The second step: failed searches again, the best threads, and for a question about change, the best documents' history. */
export async function followUpReads(run: Run): Promise<PlannedCall[]> {
  const { state, toolbox, permissions } = run;
  const { topic, passages: relevant } = await rankLedger(run);
  const sources = [...state.ledger.values()];
  const open = (refs: string[], ...verbs: string[]) =>
    [...new Set(refs)].flatMap((ref) => {
      const alias = toolbox.find(sources.find((source) => source.partOf === ref)?.tool ?? "")?.connection.spec.alias;
      return verbs
        .flatMap((verb) => toolbox.find(`${alias}__${verb}`) ?? [])
        .filter((tool) => onlyReads(tool, permissions) && tool.definition.inputSchema.properties?.ref)
        .map(({ name }) => ({ name, args: { ref } }));
    });
  const documents = (old: boolean) =>
    bestDocuments(relevant.filter(({ source }) => !isMessage(source) && isOld(source) === old));
  const retries = (state.turns[0] ?? []).filter(
    ({ ended }) => ended?.outcome === "error" || ended?.outcome === "unavailable",
  );
  return [
    ...retries.map(({ tool, args }) => ({ name: tool, args })),
    ...open(bestDocuments(relevant.filter(({ source }) => isMessage(source))).slice(0, 2), "get_thread"),
    ...(topic.intent.change
      ? open([...documents(false).slice(0, 3), ...documents(true).slice(0, 1)], "get_document", "document_history")
      : []),
    ...(topic.intent.more ? open(documents(false).slice(0, 1), "get_document") : []),
  ];
}
