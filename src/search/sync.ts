import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { reasonOf } from "../base/errors.ts";
import type { Collection, Indexable, Item } from "./collection.ts";

/** With a `stamp`, that one is stored. A stamp alone says that the indexed content is still right. */
type Content<P, M> = (Pick<Item<P, M>, "meta" | "passages"> & { stamp?: string }) | { stamp: string };

/** An item's current state. It is read only if its stamp differs from the indexed one. */
export type SyncEntry<P, M = undefined> = {
  key: string;
  stamp: string;
  read(): Content<P, M> | Promise<Content<P, M>>;
};

export type Failure = { key: string; reason: string };

/** Few enough that another process never waits long to write, and that little is lost to an interruption. */
const PASSAGES_PER_WRITE = 2000;

/** Makes a collection hold exactly these entries. One that cannot be read is left out, so the next sync tries it again. */
export async function sync<P extends Indexable, M>(
  collection: Collection<P, M>,
  entries: SyncEntry<P, M>[],
  onProgress?: (done: number, total: number) => void,
  signal?: AbortSignal,
): Promise<Failure[]> {
  const stamps = await collection.stamps();
  const present = new Set(entries.map(({ key }) => key));
  const changed = entries.filter(({ key, stamp }) => stamps.get(key) !== stamp);
  try {
    const failures = await putAll(collection, changed, onProgress, signal);
    for (const { key } of failures) present.delete(key);
    return failures;
  } finally {
    // Last, so that a renamed item can reuse the vectors of its passages.
    await collection.remove([...stamps.keys()].filter((key) => !present.has(key)));
  }
}

async function putAll<P extends Indexable, M>(
  collection: Collection<P, M>,
  changed: SyncEntry<P, M>[],
  onProgress?: (done: number, total: number) => void,
  signal?: AbortSignal,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  let batch: Item<P, M>[] = [];
  let same: { key: string; stamp: string }[] = [];
  let size = 0;
  if (changed.length) onProgress?.(0, changed.length);
  for (const [index, entry] of changed.entries()) {
    signal?.throwIfAborted();
    const { key, stamp } = entry;
    try {
      const content = await entry.read();
      if ("passages" in content) batch.push({ key, stamp, ...content });
      else same.push({ key, ...content });
      size += "passages" in content ? content.passages.length : 1;
    } catch (error) {
      failures.push({ key, reason: reasonOf(error) });
    }
    if (size < PASSAGES_PER_WRITE && index + 1 < changed.length) continue;
    if (batch.length) await collection.put(batch);
    if (same.length) await collection.restamp(same);
    batch = [];
    same = [];
    size = 0;
    onProgress?.(index + 1, changed.length);
    await yieldToEventLoop();
  }
  return failures;
}
