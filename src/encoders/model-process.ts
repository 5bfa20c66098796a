// The helper process that runs the encoders: it receives one text or pair, and replies with a vector or logits.
import { answerParent } from "../base/helper.ts";
import type { Job, Reading } from "./models.ts";
import { loadEntailer, loadRanker } from "./process/classifier.ts";
import { loadEmbedder, loadMultilingualEmbedder } from "./process/embedding.ts";
import { type ModelFiles, native } from "./process/runtime.ts";

export type Request = ModelFiles & Reading & { job: Job; texts: string[] };

type Encoder = (texts: string[], reading: Reading) => Promise<unknown>;

const LOADERS = {
  embed: loadEmbedder,
  embedMultilingual: loadMultilingualEmbedder,
  rank: loadRanker,
  entail: loadEntailer,
};
const loaded = new Map<string, Encoder>();

answerParent(async (request: Request | "runtime") => {
  if (request === "runtime") return native ? "native" : "WebAssembly";
  const key = `${request.job} ${request.weights}`;
  const encoder = loaded.get(key) ?? (await LOADERS[request.job](request));
  loaded.set(key, encoder);
  return encoder(request.texts, request);
});
