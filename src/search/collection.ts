/** The fields that a passage needs to be indexed. Any others are stored as JSON and returned with it. */
export type Indexable = {
  title: string;
  text: string;
  /** Extra search terms, weighted like the title: an author, a path, tags. */
  keywords?: string;
};

/** The unit that is indexed and replaced: a file, or a Slack channel. */
export type Item<P, M = undefined> = {
  key: string;
  /** Changes whenever the content may have. */
  stamp: string;
  /** Metadata for the whole item. */
  meta?: M;
  passages: P[];
};

/** A query's vector, and the model that made it. */
export type QueryEmbedding = { model: string; vector: Float32Array };

/** A passage that may answer a query, with the terms of each of its fields. */
export type Candidate<P> = {
  key: string;
  /** Its place among its item's passages. */
  position: number;
  passage: P;
  titleTerms: string[];
  textTerms: string[];
  /** The cosine between its vector and the query's, if both have one. */
  similarity?: number;
};

/** What ranking needs to know of a collection. */
export type Matches<P> = {
  /** By key, then position. */
  candidates: Candidate<P>[];
  /** Each query term's document frequency: how many passages contain it. */
  holders: Map<string, number>;
  passageCount: number;
  termCount: number;
};

/** A collection's vectors. They are keyed by model and text digest, and deleted once no passage has that text. */
export type Vectors = {
  exist(model: string): Promise<boolean>;
  countMissing(model: string): Promise<number>;
  /** Passages without a vector, in id order, starting after the id `after`. */
  missing(model: string, after: number, limit: number): Promise<{ id: number; digest: string; json: string }[]>;
  /** Passages in the order of their digests, so that the same texts give the same sample. */
  sample(count: number): Promise<Indexable[]>;
  /** Skips any digest whose passages were deleted meanwhile. */
  put(model: string, byDigest: Map<string, Float32Array>): Promise<void>;
};

/** The index of one folder or export. Collections share nothing, so one never affects a search of another. */
export type Collection<P extends Indexable, M = undefined> = {
  /** Adds or replaces these items, all or none. */
  put(items: Item<P, M>[]): Promise<void>;
  remove(keys: string[]): Promise<void>;
  /** Gives new stamps to items whose content is the same. */
  restamp(items: Pick<Item<P, M>, "key" | "stamp">[]): Promise<void>;
  /** Each item's stamp, by its key. */
  stamps(): Promise<Map<string, string>>;
  /** The `meta` of each item that has one, by its key. */
  metas(): Promise<Map<string, M>>;
  /** An item's passages in order, or undefined if it is not indexed. */
  passages(key: string): Promise<P[] | undefined>;
  /**
   * Retrieves the top `limit` keyword matches and the nearest vectors, each with its adjacent passages, from items
   * whose key starts with `keyPrefix`.
   */
  match(terms: string[], limit: number, keyPrefix?: string, embedding?: QueryEmbedding): Promise<Matches<P>>;
  /** The first `limit` indexed terms that start with `prefix`, in order. */
  vocabulary(prefix: string, limit: number): Promise<string[]>;
  vectors: Vectors;
  close(): Promise<void>;
};
