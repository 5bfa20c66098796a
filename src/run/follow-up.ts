import { recounts } from "../evidence/intent.ts";
import { bestDocuments, type Ranking } from "../evidence/relevance.ts";
import { conversationsOn, documentsNamed, RELEVANT, subjectOf } from "../evidence/subject.ts";
import type { Source } from "../log/result.ts";
import { documentOf, isMessage, isOld } from "../text/passage.ts";
import { onlyReads } from "./calls/traits.ts";
import type { PlannedCall } from "./proposer.ts";
import { HISTORY } from "./queries.ts";
import { rankLedger } from "./ranking.ts";
import type { Run } from "./run.ts";

const MOST_THREADS = 4;
const MOST_DOCUMENTS = 3;
/** A search finds only some of a thread's messages, so a thread is opened on less than it would be quoted on. */
const WORTH_OPENING = RELEVANT - 3;

/** The second step of research: failed searches again, the best threads, and for a question about change, history. */
export async function followUpReads(run: Run): Promise<PlannedCall[]> {
  const ranking = await rankLedger(run);
  const { intent } = ranking.topic;
  const sources = [...run.state.ledger.values()];
  const openAll = (refs: string[], verb: string) =>
    refs.flatMap((ref) =>
      open(
        run,
        sources.find(({ partOf }) => partOf === ref),
        verb,
      ),
    );
  const best = (isWanted: (source: Source) => boolean) =>
    bestDocuments(ranking.passages.filter(({ source }) => isWanted(source)));
  const retries = (run.state.turns[0] ?? [])
    .filter(({ ended }) => ended?.outcome === "error" || ended?.outcome === "unavailable")
    .map(({ tool, args }) => ({ name: tool, args }));
  return [
    ...retries,
    ...openAll(recounts(intent) ? await threadsOn(run, ranking, sources) : best(isMessage).slice(0, 2), "get_thread"),
    ...openAll(intent.more ? best((source) => !isMessage(source) && !isOld(source)).slice(0, 1) : [], "get_document"),
    ...(intent.change || intent.past ? await historyReads(run, ranking, sources) : []),
  ];
}

async function threadsOn({ embedQuestion }: Run, ranking: Ranking, sources: Source[]): Promise<string[]> {
  const { query } = subjectOf(ranking, sources);
  const { threads, scores } = await conversationsOn(
    query,
    query ? sources : [],
    { ...ranking, embedQuestion },
    ranking.topic.intent.people,
  );
  return threads
    .map((thread, at) => ({ thread, score: scores[at] ?? -Infinity }))
    .filter(({ score }) => score >= WORTH_OPENING)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_THREADS)
    .flatMap(({ thread }) => thread.slice(0, 1).map(documentOf));
}

/** The history of the documents that were found, or a search of all history, which also finds what is no longer there. */
async function historyReads(run: Run, ranking: Ranking, sources: Source[]): Promise<PlannedCall[]> {
  const { intent } = ranking.topic;
  const subject = subjectOf(ranking, sources);
  const named = subject.query
    ? await documentsNamed(subject, sources, { ...ranking, embedQuestion: run.embedQuestion })
    : [];
  const written = sources.filter(
    (source) => !isMessage(source) && (named.length === 0 || named.includes(documentOf(source))),
  );
  const documents = (old: boolean) => [
    ...new Map(
      written.filter((source) => isOld(source) === old).map((source) => [documentOf(source), source]),
    ).values(),
  ];
  const found = subject.query ? [...documents(false).slice(0, MOST_DOCUMENTS), ...documents(true).slice(0, 1)] : [];
  // An earlier value is told by a change that came after the time in question.
  const period = intent.change ? intent.period : undefined;
  const query = subject.isDeleted ? "deleted" : subject.query;
  const everywhere = run.toolbox.tools
    .filter(
      (tool) =>
        tool.definition.name === HISTORY &&
        tool.definition.inputSchema.properties?.since &&
        onlyReads(tool, run.permissions),
    )
    .map(({ name }) => ({ name, args: { ...(query && { query }), ...period } }));
  // With no subject to search for, the first search found no changelog.
  const changelogs = run.toolbox.tools
    .filter(
      (tool) =>
        tool.connection.spec.isLocal && tool.definition.name === "semantic_search" && onlyReads(tool, run.permissions),
    )
    .map(({ name }) => ({ name, args: { query: "changelog of recent changes and updates" } }));
  return [
    ...(query ? [] : changelogs),
    ...found.flatMap((source) => [
      ...open(run, source, "get_document"),
      ...(isOld(source) ? [] : open(run, source, HISTORY)),
    ]),
    // Only a folder's history says when a document was added.
    ...(named.length === 0 || /\bwhen\b/i.test(ranking.question) ? everywhere : []),
  ];
}

/** A call for the whole that a passage is part of, if its server has this tool. */
function open({ toolbox, permissions }: Run, source: Source | undefined, verb: string): PlannedCall[] {
  const tool = toolbox.find(`${toolbox.find(source?.tool ?? "")?.connection.spec.alias}__${verb}`);
  const takesRef = tool && onlyReads(tool, permissions) && tool.definition.inputSchema.properties?.ref;
  return takesRef && source?.partOf ? [{ name: tool.name, args: { ref: source.partOf } }] : [];
}
