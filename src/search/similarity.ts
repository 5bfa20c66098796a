import { join } from "node:path";
import { JsonStore } from "../base/json-store.ts";
import { BATCH_SIZE, bytesOf, cosine, type Embedder } from "../encoders/embedder.ts";

/**
 * The cosine similarity of each tool's description to the query. It downloads the model if needed.
 * The descriptions' vectors are kept under `home`, and the query's never is.
 */
export async function toolSimilarity(
  embedder: Embedder,
  home: string,
  query: string,
  texts: string[],
  signal: AbortSignal,
): Promise<number[]> {
  await embedder.prepare(() => {}, signal);
  const cache = new JsonStore<string>(join(home, "index", "phrases"));
  const keyOf = (text: string) => `${embedder.model}\n${text}`;
  const vectors = new Map<string, Float32Array>();
  for (const text of texts) {
    const cached = cache.get(keyOf(text));
    if (cached) vectors.set(text, new Float32Array(new Uint8Array(Buffer.from(cached, "base64")).buffer));
  }
  const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
  while (missing.length > 0) {
    const batch = missing.splice(0, BATCH_SIZE);
    for (const [at, vector] of (await embedder.embed(batch, signal)).entries()) {
      const text = batch[at] as string;
      vectors.set(text, vector);
      cache.put(keyOf(text), bytesOf(vector).toString("base64"));
    }
  }
  const [queryVector] = await embedder.embed([query], signal);
  return texts.map((text) => cosine(queryVector as Float32Array, vectors.get(text) as Float32Array));
}
