import { isAbsolute, resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import type { OnProgress } from "./download.ts";
import { LocalModel } from "./local.ts";
import { EMBEDDING_MODEL, MULTILINGUAL_EMBEDDING_MODEL } from "./models.ts";

export type EmbeddingOptions = {
  /** A name on Hugging Face, or a folder (absolute, or starting with a dot). With `url`, the endpoint's name for it. */
  model?: string;
  /** The base URL of an OpenAI-style API. */
  url?: string;
  apiKey?: string;
};

type Backend = {
  /** True of an endpoint, which needs nothing. */
  isDownloaded(): boolean;
  /** Downloads the model unless it is cached. No other method downloads. */
  prepare(onProgress: OnProgress, signal?: AbortSignal): Promise<void>;
  /** A vector for each text. Rejects if the model is not downloaded, or fails. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
  /** Vectors for the index. A long job goes `inBulk`, which gives the same vectors and never keeps `embed` waiting. */
  embedPassages(texts: string[], signal: AbortSignal, inBulk: boolean): Promise<Float32Array[]>;
  /** Frees what a long job took. */
  endBulk(): void;
  close(): Promise<void>;
};

export type Embedder = Backend & {
  /** The model for documents that are not in English, unless the user chose one. It is closed with this. */
  multilingual?: Embedder;
  /** Identifies the model. Vectors from different models cannot be compared. */
  model: string;
  isLocal: boolean;
  /** Why the endpoint last refused a request, which may yet be retried. Its next reply clears it. */
  problem?: string;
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
  if (url) return endpointEmbedder(url, name, apiKey);
  if (options?.model) return localEmbedder(isAbsolute(name) || name.startsWith(".") ? resolve(name) : name);
  const [english, multilingual] = [localEmbedder(name), localEmbedder(MULTILINGUAL_EMBEDDING_MODEL)];
  return { ...english, multilingual, close: () => multilingual.close().then(english.close) };
}

function localEmbedder(name: string): Embedder {
  const model = new LocalModel(name === MULTILINGUAL_EMBEDDING_MODEL ? "embedMultilingual" : "embed", name);
  const singly = (texts: string[]) => texts.map((text) => [text]);
  const embed: Backend["embed"] = (texts, signal) => model.encode(singly(texts), signal);
  return {
    model: name,
    isLocal: true,
    isDownloaded: () => model.isDownloaded(),
    prepare: (onProgress, signal) => model.prepare(onProgress, signal),
    embed,
    embedPassages: (texts, signal, inBulk) =>
      model[inBulk ? "encodeInBulk" : "encode"](singly(texts), signal, { condensed: name === EMBEDDING_MODEL }),
    endBulk: () => model.endBulk(),
    baseline: name === EMBEDDING_MODEL ? async () => 0 : baselineOf(embed),
    close: () => model.close(),
  };
}

function endpointEmbedder(url: string, name: string, apiKey?: string): Embedder {
  const onProblem = (problem?: string) => {
    embedder.problem = problem;
  };
  const embed: Backend["embed"] = async (texts, signal) =>
    (await import("./endpoint.ts")).endpointModel(url, name, apiKey, onProblem)(texts, signal);
  const embedder: Embedder = {
    model: `${name} at ${new URL(url).host}`,
    isLocal: false,
    isDownloaded: () => true,
    async prepare() {},
    embed,
    embedPassages: embed,
    endBulk() {},
    baseline: baselineOf(embed),
    async close() {},
  };
  return embedder;
}

function baselineOf(embed: Backend["embed"]): Embedder["baseline"] {
  let baseline: number | undefined;
  return async (signal) => {
    baseline ??= meanSimilarity(await embed(UNRELATED, signal));
    return baseline;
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
