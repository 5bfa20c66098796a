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
  /** What is no document, by the reason. The path of a folder ends in a slash. */
  skipped?: { reason: string; paths: string[] }[];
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
  const byReason = new Map<string, Set<string>>();
  for (const { path, reason } of refreshed?.flatMap((outcome) => outcome?.skipped ?? []) ?? [])
    byReason.set(reason, (byReason.get(reason) ?? new Set<string>()).add(path));
  const skipped = [...byReason].map(([reason, paths]) => ({ reason, paths: [...paths].sort() }));
  return { gaps, unreadParts, notices, ...(skipped.length > 0 && { skipped }) };
}

/** Waits for as much of OCR and of the vectors as a question should. An abort ends only the wait. */
export async function catchUp(
  { opened, index }: BuiltIns,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<void> {
  for (const { server } of opened) await server.scans?.readFew(onProgress, signal);
  await index?.catchUp(onProgress, signal);
}

/** Brings keyword search up to date, then waits for all the vectors and scans, or only for the vectors and at most `vectorsMs`. */
export async function refreshIndex(
  builtIns: BuiltIns,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
  vectorsMs?: number,
): Promise<Indexed & { unreadParts: string[] }> {
  const refreshed = await refreshSources(builtIns, onProgress, signal);
  if (!builtIns.index || signal.aborted) return refreshed;
  const embedding = builtIns.index.embed(onProgress, signal);
  if (vectorsMs !== undefined) return { ...refreshed, vectors: await within(vectorsMs, embedding) };
  // Scans come last, since they take the longest.
  const vectors = await embedding;
  const read = await Promise.all(builtIns.opened.map(({ server }) => server.scans?.readAll(onProgress, signal)));
  if (!read.includes(true) || signal.aborted) return { ...refreshed, vectors };
  const finished = await refreshSources(builtIns, onProgress, signal);
  return { ...finished, vectors: await builtIns.index.embed(onProgress, signal) };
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
