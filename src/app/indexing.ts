import { reasonOf } from "../base/errors.ts";
import { until, within } from "../base/wait.ts";
import type { Progress } from "../sources/built-in.ts";
import type { BuiltIns } from "./built-ins.ts";
import type { SharedParts } from "./shared.ts";

/** How long `doctor` gives the vectors. */
export const BRIEF_WAIT_MS = 2000;

export type Indexed = {
  /** What could not be read. */
  gaps: string[];
  /** Which credentials were withheld. */
  notices?: string[];
  /** Undefined if the wait ended before embedding did. Keyword search works without vectors. */
  vectors?: { missing: number; problem?: string };
};

/** Brings keyword search up to date. */
export async function refreshSources(
  { opened, index }: BuiltIns,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Indexed & { unreadParts: string[] }> {
  await until(signal, Promise.resolve(index?.warm()));
  const refreshed = await until(signal, Promise.all(opened.map(({ server }) => server.refresh?.(onProgress, signal))));
  const gaps = refreshed?.flatMap((outcome) => outcome?.gaps ?? []) ?? [];
  const unreadParts = refreshed?.flatMap((outcome) => outcome?.unreadParts ?? []) ?? [];
  const notices = refreshed?.flatMap((outcome) => outcome?.notices ?? []) ?? [];
  return { gaps, unreadParts, notices };
}

/** Brings keyword search up to date, then waits for all the vectors, or at most `vectorsMs`. */
export async function refreshIndex(
  builtIns: BuiltIns,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
  vectorsMs?: number,
): Promise<Indexed & { unreadParts: string[] }> {
  const refreshed = await refreshSources(builtIns, onProgress, signal);
  if (!builtIns.index || signal.aborted) return refreshed;
  const embedding = builtIns.index.embed(onProgress, signal);
  return { ...refreshed, vectors: await (vectorsMs === undefined ? embedding : within(vectorsMs, embedding)) };
}

/** Downloads the other models that questions will need, and gives what went wrong. */
export async function prefetchModels(
  parts: SharedParts,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const { entailer, ranker, settings } = parts;
  // A language model that cannot be opened is no reason to fail an index.
  const hasLanguageModel = Boolean((await parts.proposer().catch(() => undefined))?.model);
  const wanted = {
    ranking: ranker?.english,
    entailment:
      entailer && (settings.entailment || hasLanguageModel)
        ? { prepare: () => entailer.prepare("english", onProgress, signal) }
        : undefined,
  };
  const problems: string[] = [];
  for (const [kind, model] of Object.entries(wanted)) {
    try {
      if (model && !(await model.prepare(onProgress, signal)))
        problems.push(`The ${kind} model's download was stopped. Run this again to finish it.`);
    } catch (error) {
      problems.push(reasonOf(error));
    }
  }
  return problems;
}
