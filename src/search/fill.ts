import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { reasonOf } from "../base/errors.ts";
import { until } from "../base/wait.ts";
import type { OnProgress } from "../encoders/download.ts";
import { BATCH_SIZE, type Embedder } from "../encoders/embedder.ts";
import type { Vectors } from "./collection.ts";
import { embeddedText } from "./rows.ts";

/** How many passages still have no vector, and the error if there was one. An abort is not an error. */
export type Filled = { missing: number; problem?: string };

export const EMBEDDING = "Embedding passages";

export async function countMissing(stores: Vectors[], { model }: Embedder): Promise<number> {
  const counts = await Promise.all(stores.map((store) => store.countMissing(model)));
  return counts.reduce((sum, count) => sum + count, 0);
}

export async function hasVectors(stores: Vectors[], { model }: Embedder): Promise<boolean> {
  return (await Promise.all(stores.map((store) => store.exist(model)))).includes(true);
}

/** Embeds the passages that have no vector, and any that are added meanwhile, and saves each batch. */
export async function fill(
  stores: Vectors[],
  embedder: Embedder,
  onProgress: OnProgress,
  signal: AbortSignal,
): Promise<Filled> {
  const { model } = embedder;
  let total = 0;
  let done = 0;
  const report = () => onProgress({ label: EMBEDDING, done: Math.min(done, total), total });

  async function* unembedded() {
    for (const store of stores) {
      for (let after = 0; !signal.aborted; await yieldToEventLoop()) {
        const rows = await store.missing(model, after, BATCH_SIZE);
        if (!rows.length) break;
        after = rows.at(-1)?.id ?? after;
        yield { store, rows };
      }
    }
  }

  async function work(batches: ReturnType<typeof unembedded>, inBulk: boolean): Promise<void> {
    for await (const { store, rows } of batches) {
      const texts = new Map(rows.map(({ digest, json }) => [digest, embeddedText(JSON.parse(json))]));
      const made = await until(signal, embedder.embedPassages([...texts.values()], signal, inBulk));
      if (!made) return;
      await store.put(model, new Map([...texts.keys()].map((digest, at) => [digest, made[at] as Float32Array])));
      done += rows.length;
      if (done < total) report();
    }
  }

  try {
    total = await countMissing(stores, embedder);
    // Queries need the model even if no vector is missing, as when they were made on another machine.
    if (total || (await hasVectors(stores, embedder))) await embedder.prepare(onProgress, signal);
    if (total) report();
    while (done < total && !signal.aborted) {
      const inBulk = embedder.isLocal && total - done > BATCH_SIZE;
      const batches = unembedded();
      // With two batches under way, the model works on one while the other is saved.
      await Promise.all(Array.from({ length: inBulk ? 2 : 1 }, () => work(batches, inBulk)));
      const missing = await countMissing(stores, embedder);
      total = Math.max(total, missing);
      done = total - missing;
      report();
    }
    return { missing: total - done };
  } catch (error) {
    return { missing: Math.max(total - done, 0), ...(!signal.aborted && { problem: reasonOf(error) }) };
  } finally {
    embedder.endBulk();
  }
}
