import { RELEVANT } from "../../evidence/relevance.ts";
import type { Source } from "../../log/result.ts";
import { followUpReads } from "../../run/follow-up.ts";
import type { PlannedCall } from "../../run/proposer.ts";
import { rankLedger } from "../../run/ranking.ts";
import type { Run } from "../../run/run.ts";
import { searches } from "../../run/searches.ts";
import { documentOf, isMessage, isOld } from "../../text/passage.ts";

// A command to act gains nothing from a first search, and a long question makes a poor query.
const ORDER = /^\s*(?:please\s+)?(?:post|send|delete|remove|create|write|update|move|rename|run|fetch|open|add|set)\b/i;
const LONGEST_QUESTION = 500;
/** How far under the best a passage may score, and a message where the question is not about people or change. */
const NEAR = 6;
const RIVALS = 2;

/**
 * Reads to make before the model is first called, so that a simple question takes one call: searches of the local
 * sources, and in a follow-up, the reads behind the last answer.
 */
export async function prefetch(run: Run, searchesFirst = true): Promise<PlannedCall[]> {
  const { state, toolbox } = run;
  if (state.usage.steps > 0) return [];
  const isQuery = searchesFirst && !ORDER.test(state.question) && state.question.length <= LONGEST_QUESTION;
  // Planning a search loads a model, which is wasted if there is nothing local to search.
  const hasLocal = toolbox.connections.some(({ spec }) => spec.isLocal);
  const local = isQuery && hasLocal ? ((await [searches, followUpReads][state.turns.length]?.(run)) ?? []) : [];
  const again = state.turns.length === 0 ? (state.opening?.earlier?.reads ?? []) : [];
  return [
    ...local.filter(({ name }) => toolbox.find(name)?.connection.spec.isLocal),
    ...again.map(({ tool, args }) => ({ name: tool, args })),
  ];
}

/** The prefetched passages that cover the question. The rest would cost tokens, and mislead a small model. */
export async function worthShowingFirst(run: Run): Promise<Source[]> {
  const { state } = run;
  const all = [...state.ledger.values()];
  if (all.length === 0) return [];
  const { topic, passages } = await rankLedger(run);
  const { change, past, people, period } = topic.intent;
  const bestScore = passages[0]?.score ?? 0;
  const near = passages.filter(({ score }) => score >= Math.max(RELEVANT, bestScore - NEAR));
  // Whole threads are shown, since the deciding reply may share no word with the question.
  const threads = near
    .filter(({ source, score }) => isMessage(source) && (people || change || past || score >= bestScore - RIVALS))
    .map(({ source }) => documentOf(source));
  // Each search's first hit stays, since a search by meaning finds passages that share no word with the question.
  const firstHits = state.sources(state.turns[0]?.flatMap(({ ended }) => ended?.found.slice(0, 1) ?? []) ?? []);
  const documents = [...near.map(({ source }) => source), ...firstHits].filter((source) => !isMessage(source));
  const hasCurrent = near.some(({ source }) => !isMessage(source) && !isOld(source));
  const shown = new Set([
    ...documents.filter((source) => !isOld(source) || change || past || period || !hasCurrent),
    ...(bestScore < RELEVANT ? firstHits.filter(isMessage) : []),
    ...all.filter(({ status }) => status === "change" && (change || past)),
  ]);
  return all.filter((source) => shown.has(source) || threads.includes(documentOf(source)));
}
