import { hash } from "node:crypto";
import { posix } from "node:path";
import type { Collection } from "../../search/collection.ts";
import type { Index } from "../../search/index.ts";
import { isCredentialList } from "../credentials/values.ts";
import { WITHHELD, withhold } from "../credentials/withhold.ts";
import type { Recognise, Recognised } from "../formats/ocr/scans.ts";
import { type DocumentMeta, readDocument } from "./read.ts";

/** `id` is the page's number, after the digest of its attachment if it is in one. */
type KeptPage = Recognised & { title: ""; id: string; withheld: string[] };

/** Raise it, with `READER_VERSION`, when the same page would give other text: every scan is then recognised again. */
const OCR_VERSION = "1";

/** The pages that OCR has recognised in a folder's files. They are kept by the file's digest, so they outlast a rename. */
export class KeptScans {
  readonly #stored: Collection<KeptPage>;

  constructor(index: Index, root: string) {
    this.#stored = index.collection(`scans:${root}`, { searched: false });
  }

  /** Reads a document with the pages that are kept, and those that `recognise` gives. Its `meta` counts the rest. */
  async read(key: string, bytes: Uint8Array, digest: string, recognise?: Recognise) {
    const item = itemOf(digest);
    let kept: KeptPage[] | undefined;
    const waiting = new Set<string>();
    const document = await readDocument(key, bytes, async (scan) => {
      kept ??= (await this.#stored.passages(item)) ?? [];
      const id = `${scan.bytes === bytes ? "" : hash("sha256", scan.bytes, "base64url")}#${scan.page}`;
      const known = kept.find((page) => page.id === id);
      if (known) return known;
      const found = await recognise?.(scan);
      if (!found) return void waiting.add(id);
      const page = { ...found, ...(await withoutCredentials(key, found.text)), title: "" as const, id };
      kept.push(page);
      await this.#stored.put([{ key: item, stamp: OCR_VERSION, passages: kept }]);
      return page;
    });
    if (!kept) return document;
    const withheld = [...new Set([...(document.meta?.withheld ?? []), ...kept.flatMap((page) => page.withheld)])];
    const meta: DocumentMeta = {
      ...document.meta,
      ...(withheld.length > 0 && { withheld }),
      ...(waiting.size > 0 && { waiting: waiting.size }),
      ...(document.passages.length === 0 && { isTextless: true }),
    };
    return { ...document, meta };
  }

  /** Erases the pages of files that are gone. `digests` gives those of the files that are indexed. */
  async prune(digests: () => Promise<string[]>): Promise<void> {
    const items = [...(await this.#stored.stamps()).keys()];
    if (items.length === 0) return;
    const wanted = new Set((await digests()).map(itemOf));
    const stale = items.filter((item) => !wanted.has(item));
    if (stale.length > 0) await this.#stored.remove(stale);
  }
}

function itemOf(digest: string): string {
  return `${OCR_VERSION} ${digest}`;
}

async function withoutCredentials(key: string, text: string): Promise<{ text: string; withheld: string[] }> {
  if (text && isCredentialList(posix.parse(key).name, text)) return { text: WITHHELD, withheld: ["a whole page"] };
  const safe = await withhold(text);
  return { text: safe.text, withheld: safe.kinds };
}
