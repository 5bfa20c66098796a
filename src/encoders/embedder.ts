import { isAbsolute, resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import type { OnProgress } from "./download.ts";
import { LocalModel } from "./local.ts";
import { EMBEDDING_MODEL } from "./models.ts";

export type EmbeddingOptions = {
  /** A name on Hugging Face, or a folder (absolute, or starting with a dot). With `url`, the endpoint's name for it. */
  model?: string;
  /** The base URL of an OpenAI-style API. */
  url?: string;
  apiKey?: string;
};

export type Embed = (texts: string[], signal?: AbortSignal) => Promise<Float32Array[]>;

type Backend = {
  /** Downloads the model unless it is cached. No other method downloads. */
  prepare(onProgress: OnProgress, signal?: AbortSignal): Promise<void>;
  /** A vector for each text. Rejects if the model is not downloaded, or fails. */
  embed: Embed;
  /** For a long job: the same vectors, without keeping `embed` waiting. `end` frees what the job took. */
  bulk?: { embed: Embed; end(): void };
  close(): Promise<void>;
};

export type Embedder = Omit<Backend, "bulk"> & {
  bulk(): Promise<Backend["bulk"]>;
  /** Identifies the model. Vectors from different models cannot be compared. */
  model: string;
  isLocal: boolean;
  /** True of an endpoint, which needs nothing. */
  isDownloaded(): boolean;
  /** Why the endpoint last refused a request, which may yet be retried. Its next reply clears it. */
  problem?: string;
  notice?: string;
  /** The cosine of unrelated texts, which is near 0 for some models and 0.7 for others. */
  baseline(signal?: AbortSignal): Promise<number>;
};

/** How many texts to embed at once, so that a batch takes a few seconds at most. */
export const BATCH_SIZE = 64;

const UNRELATED = [
  "How long should rye dough rise?",
  "The tenant pays for water and heating.",
  "Saturn has more moons than Jupiter.",
  "Restart the router, then sign in again.",
];

/** Loads nothing until it is used. Undefined when embeddings are off. */
export function openEmbedder(options?: false | EmbeddingOptions): Embedder | undefined {
  if (options === false || (!options && process.env.WARRANT_EMBEDDINGS === "off")) return undefined;
  const { model: name = EMBEDDING_MODEL, url, apiKey } = options ?? {};
  if (url && !options?.model) throw new UsageError('An embeddings "url" needs a "model" too.');
  if (url && !/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new UsageError('The embeddings "url" must start with http:// or https://.');
  }
  const local = isAbsolute(name) || name.startsWith(".") ? resolve(name) : name;
  const model = new LocalModel("embed", local);
  let backend: Promise<Backend> | undefined;
  const onProblem = (problem?: string) => {
    embedder.problem = problem;
  };
  const load = () => {
    backend ??= url
      ? import("./endpoint.ts").then(({ endpointModel }) => endpointModel(url, name, apiKey, onProblem))
      : Promise.resolve(localBackend(model));
    return backend;
  };
  const embed: Embed = async (texts, signal) => (await load()).embed(texts, signal);
  let baseline = name === EMBEDDING_MODEL ? 0 : undefined;

  const embedder: Embedder = {
    model: url ? `${name} at ${new URL(url).host}` : local,
    isLocal: !url,
    isDownloaded: () => !!url || model.isDownloaded(),
    embed,
    bulk: async () => (await load()).bulk,
    prepare: async (onProgress, signal) => (await load()).prepare(onProgress, signal),
    async baseline(signal) {
      baseline ??= meanSimilarity(await embed(UNRELATED, signal));
      return baseline;
    },
    close: async () => (await backend)?.close(),
  };
  return embedder;
}

function localBackend(model: LocalModel<"embed">): Backend {
  const singly = (texts: string[]) => texts.map((text) => [text]);
  return {
    prepare: (onProgress, signal) => model.prepare(onProgress, signal),
    embed: (texts, signal) => model.encode(singly(texts), signal),
    bulk: { embed: (texts, signal) => model.encodeInBulk(singly(texts), signal), end: () => model.endBulk() },
    close: () => model.close(),
  };
}

export function bytesOf({ buffer, byteOffset, byteLength }: Float32Array | Int32Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** The cosine of two vectors of one model: 1 for the same meaning. */
export function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

/** Rescales a cosine so that unrelated texts score 0 with every model. */
export function aboveBaseline(cosine: number, baseline: number): number {
  return Math.max(0, (cosine - baseline) / (1 - baseline));
}

function meanSimilarity(vectors: Float32Array[]): number {
  const pairs = vectors.flatMap((a, at) => vectors.slice(at + 1).map((b) => cosine(a, b)));
  return pairs.reduce((sum, value) => sum + value, 0) / pairs.length;
}
