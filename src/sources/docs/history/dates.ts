import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Collection, Indexable } from "../../../search/collection.ts";
import type { Index } from "../../../search/index.ts";
import { blobsOf, MOST_COMMITS, Repository } from "./git.ts";

type ByBlob = Record<string, string>;

/**
 * The day on which each file's text was committed. Days are kept by content, so a file that was edited since has none, and
 * one that was only renamed keeps its own. They are stored, so git's log is read only after a commit to the folder.
 */
export class CommitDates {
  private readonly stored: Collection<Indexable, ByBlob>;
  private dates?: Promise<ByBlob | undefined>;
  private readonly blobs = new Map<string, { changedAt: number; blobs: string[] }>();

  constructor(
    index: Index,
    private readonly root: string,
  ) {
    this.stored = index.collection(`changes:dates:${root}`, { searched: false });
  }

  /** There may be new commits. */
  expire(): void {
    this.dates = undefined;
  }

  async of(key: string): Promise<string | undefined> {
    this.dates ??= this.load();
    const dates = await this.dates;
    return (
      dates &&
      this.blobsOf(key)
        .map((blob) => dates[blob])
        .find(Boolean)
    );
  }

  private async load(): Promise<ByBlob | undefined> {
    const repository = await Repository.of(this.root);
    if (!repository) return undefined;
    const { stamp } = repository;
    if ((await this.stored.stamps()).get("dates") === stamp) return (await this.stored.metas()).get("dates");
    // A date is an extra, so a damaged repository must not fail a search. `document_history` reports it.
    const { revisions } = await repository.log(MOST_COMMITS).catch(() => ({ revisions: [] }));
    const latest = new Map<string, [string, string]>();
    for (const { before, after, date } of revisions.toReversed())
      if (after && after.blob !== before?.blob) latest.set(after.key, [after.blob, date]);
    const meta = Object.fromEntries(latest.values());
    await this.stored.put([{ key: "dates", stamp, meta, passages: [] }]);
    return meta;
  }

  private blobsOf(key: string): string[] {
    const path = join(this.root, key);
    const changedAt = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
    if (changedAt === undefined) return [];
    if (this.blobs.get(key)?.changedAt !== changedAt)
      this.blobs.set(key, { changedAt, blobs: blobsOf(readFileSync(path)) });
    return this.blobs.get(key)?.blobs ?? [];
  }
}
