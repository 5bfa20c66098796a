import type { OnProgress } from "../encoders/download.ts";
import type { Embedder } from "../encoders/embedder.ts";
import type { Collection, Indexable, Vectors } from "./collection.ts";
import type { Filled } from "./fill.ts";
import { isMultilingual } from "./language.ts";
import { Meaning } from "./meaning.ts";
import { openPostgresIndex } from "./postgres.ts";
import { type Hit, type SearchOptions, search } from "./search.ts";
import { openCollection } from "./sqlite.ts";
import { corrected } from "./typos.ts";

export type IndexOptions = {
  home: string;
  /** A PostgreSQL URL. Without one, the index is in SQLite files under `home`. */
  database?: string;
  /** Without one, search is by keyword only. The caller closes it, after the index. */
  embedder?: Embedder;
};

export type Index = {
  /** With `searched: false`, passages are only stored: they get no terms and no vectors. */
  collection<P extends Indexable, M = undefined>(name: string, options?: { searched?: boolean }): Collection<P, M>;
  /**
   * Searches by keywords and meaning, or else by keywords alone, and then tells `onNotice` why.
   * Scores run from 0 to 1 before they are weighted.
   */
  search<P extends Indexable, M>(
    collections: Collection<P, M>[],
    query: string,
    options: SearchOptions<P, Collection<P, M>>,
  ): Promise<Hit<P, Collection<P, M>>[]>;
  /** Fills in the vectors of every collection opened so far. It never rejects, and an abort keeps what is done. */
  embed(onProgress?: OnProgress, signal?: AbortSignal): Promise<Filled>;
  /** Starts the same work, and waits for as much of it as a question should. An abort ends only the wait. */
  catchUp(onProgress: OnProgress, signal: AbortSignal): Promise<void>;
  /** Has the model load while the sources are refreshed. */
  warm(): Promise<void>;
  /** Undefined when embeddings are off. */
  embedder?: Embedder;
  /** Stops embedding, and closes every collection. */
  close(): Promise<void>;
};

export function openIndex({ home, database, embedder }: IndexOptions): Index {
  const postgres = database === undefined ? undefined : openPostgresIndex(database);
  const opened: Pick<Collection<Indexable>, "close">[] = [];
  const stores: Vectors[] = [];
  const closing = new AbortController();
  const [usual, multilingual] = [embedder, embedder?.multilingual].map(
    (each) => each && new Meaning(each, stores, closing.signal),
  );
  const meaning = async () => (multilingual && (await isMultilingual(stores)) ? multilingual : usual);

  return {
    embedder,
    collection<P extends Indexable, M>(name: string, { searched = true } = {}) {
      const collection = postgres?.collection<P, M>(name, searched) ?? openCollection<P, M>(home, name, searched);
      opened.push(collection);
      if (searched) stores.push(collection.vectors);
      return collection;
    },
    async search(collections, typed, options) {
      const query = await corrected(collections, typed, options.onNotice);
      const searched = collections.map(({ vectors }) => vectors);
      const { embedding, notice } = (query.trim() && (await (await meaning())?.of(query, searched))) || {};
      if (notice) options.onNotice?.(notice);
      return search(collections, query, options, embedding);
    },
    embed: async (onProgress = () => {}, signal) => (await meaning())?.fill(onProgress, signal) ?? { missing: 0 },
    catchUp: async (onProgress, signal) => (await meaning())?.catchUp(onProgress, signal),
    warm: async () => (await meaning())?.warm(),
    async close() {
      closing.abort();
      await Promise.all([usual?.idle(), multilingual?.idle()]);
      for (const collection of opened) await collection.close();
      await postgres?.close();
    },
  };
}
