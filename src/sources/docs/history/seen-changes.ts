import { posix } from "node:path";
import { digestOf } from "../../../base/digest.ts";
import type { Collection } from "../../../search/collection.ts";
import type { Index } from "../../../search/index.ts";
import { editsIn, writeEdit } from "../../../text/edits.ts";
import { mentionsCredentials } from "../../credentials/labels.ts";
import { isCredentialList } from "../../credentials/values.ts";
import { withhold, withholdLoose } from "../../credentials/withhold.ts";
import { isWithheld } from "../read.ts";
import { type Change, differences } from "./changes.ts";

type Texts = { text: string }[];
type Stored = Change & { title: string; text: string };

const MOST_KEPT = 30;
/** The `meta` of an item that holds no credentials. Those written by Warrant 0.1 have none. */
const SCRUBBED = "scrubbed";

/** The changes that indexing has seen in a folder's files. They move with a renamed file. Of a deleted one, only its name and the day are kept. */
export class SeenChanges {
  private readonly stored: Collection<Stored, typeof SCRUBBED>;
  /** Items with no passages, whose stamp is the day. */
  private readonly deleted: Collection<Stored>;

  constructor(index: Index, root: string) {
    this.stored = index.collection(`changes:${root}`, { searched: false });
    this.deleted = index.collection(`changes:deleted:${root}`, { searched: false });
  }

  /** The files that have a change. */
  async keys(): Promise<string[]> {
    return [...(await this.stored.stamps()).keys()];
  }

  /** The day on which each deleted file was found missing. */
  deletions(): Promise<Map<string, string>> {
    return this.deleted.stamps();
  }

  /** `missing` has the stamps of the files that have just gone, and `added` those of the new ones. A stamp ends with a digest. */
  async recordDeletions(missing: [string, string][], added: [string, string][]): Promise<void> {
    const digests = new Set(added.map(([, stamp]) => stamp.split(" ").at(-1)));
    const gone = missing.filter(([, stamp]) => !digests.has(stamp.split(" ").at(-1)));
    const stamp = new Date().toLocaleDateString("sv");
    if (gone.length > 0) await this.deleted.put(gone.map(([key]) => ({ key, stamp, passages: [] })));
    const earlier = await this.deletions();
    const back = added.flatMap(([key]) => (earlier.has(key) ? key : []));
    if (back.length > 0) await this.deleted.remove(back);
  }

  /** Newest first. */
  async of(key: string): Promise<Change[]> {
    return (await this.stored.passages(key)) ?? [];
  }

  async record(key: string, before: Texts, after: Texts, date: string): Promise<void> {
    const earlier = (await this.stored.passages(key)) ?? [];
    const texts = differences(before, after);
    const stamp = contentDigest(after);
    // Two processes may see the same edit.
    const isNew = texts.length > 0 && digestOf(texts) !== digestOf(earlier[0]?.texts);
    const passages = isNew ? [{ title: "", text: "", date, texts }, ...earlier].slice(0, MOST_KEPT) : earlier;
    // When a file becomes a list of credentials, its history is deleted too.
    if (isWithheld(after)) await this.stored.remove([key]);
    else if (passages.length > 0) await this.stored.put([{ key, stamp, meta: SCRUBBED, passages }]);
  }

  /** Withholds the credentials in changes that were stored with them. `indexed` gives a document's passages. */
  async scrub(indexed: (key: string) => Promise<{ title: string; text: string }[] | undefined>): Promise<void> {
    const scrubbed = await this.stored.metas();
    for (const [key, stamp] of await this.stored.stamps()) {
      if (scrubbed.has(key)) continue;
      const passages = (await this.stored.passages(key)) ?? [];
      const all = passages.flatMap(({ texts }) => texts).join("\n");
      const document = (await indexed(key))?.map(({ title, text }) => `${title}\n${text}`).join("\n");
      // A stored edit lacks the heading or label that marked a value as a credential.
      const clean = mentionsCredentials(`${document}\n${all}`) ? withholdLoose : withhold;
      const cleanEdit = async ({ was = "", now = "" }) =>
        writeEdit({ was: (await clean(was)).text, now: (await clean(now)).text });
      const cleanText = async (text: string) =>
        (await Promise.all(editsIn({ text, status: "change" }).map(cleanEdit))).join("\n") || text;
      for (const change of passages) change.texts = await Promise.all(change.texts.map(cleanText));
      const isList = isCredentialList(posix.parse(key).name, document ?? all);
      await this.stored.put([{ key, stamp, meta: SCRUBBED, passages: isList ? [] : passages }]);
    }
  }

  /** Moves or deletes the history of files that are gone. A rename is found by content among `newFiles`. */
  async followRenames(present: Set<string>, newFiles: () => Promise<Map<string, Texts>>): Promise<void> {
    const gone = [...(await this.stored.stamps())].filter(([key]) => !present.has(key));
    if (gone.length === 0) return;
    const byContent = new Map([...(await newFiles())].map(([key, texts]) => [contentDigest(texts), key]));
    for (const [key, stamp] of gone) {
      const renamed = byContent.get(stamp);
      const passages = renamed && (await this.stored.passages(key));
      if (renamed && passages) await this.stored.put([{ key: renamed, stamp, meta: SCRUBBED, passages }]);
    }
    await this.stored.remove(gone.map(([key]) => key));
  }
}

function contentDigest(texts: Texts): string {
  return digestOf(texts.map(({ text }) => text));
}
