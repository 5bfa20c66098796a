import { createHash, randomUUID } from "node:crypto";
import { constants, createReadStream, existsSync, statSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { pipeline } from "node:stream/promises";
import envPaths from "env-paths";
import { digestOf } from "../base/digest.ts";
import { reasonOf } from "../base/errors.ts";
import { proxiedFetch } from "../base/fetch.ts";
import { type Job, PINS } from "./models.ts";

export type OnProgress = (progress: { label: string; done: number; total: number }) => void;

const TOKENIZER = ["tokenizer.json", "tokenizer_config.json"];
const CLASSIFIER = { settings: ["config.json", ...TOKENIZER], weights: ["model.safetensors"] };
/** A model needs all of its `settings`, and one of its `weights`. Quantised ones are a quarter of the size, and quicker. */
const FILES = {
  embed: { settings: TOKENIZER, weights: ["onnx/model_quantized.onnx", "onnx/model.onnx"] },
  embedMultilingual: CLASSIFIER,
  rank: CLASSIFIER,
  entail: CLASSIFIER,
};
const STALL_MS = 30_000;
/** Nobody waits for a download that has shown no progress by then: the machine may be offline. */
export const DOWNLOAD_START_MS = 3000;

/** Where a model's files are, or will be. The cache is shared by all homes. */
export function folderOf(model: string): string {
  if (isAbsolute(model)) return model;
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(model)) {
    throw new Error(`"${model}" is neither a model's name (owner/name) nor a folder (./folder)`);
  }
  return join(envPaths("warrant", { suffix: "" }).cache, "models", model);
}

/** The path of the weights, if the folder holds a complete model. */
export function weightsIn(folder: string, job: Job): string | undefined {
  const has = (file: string) => existsSync(join(folder, file));
  const weights = FILES[job].settings.every(has) && FILES[job].weights.find(has);
  return weights ? join(folder, weights) : undefined;
}

export async function download(model: string, job: Job, onProgress: OnProgress, signal?: AbortSignal): Promise<void> {
  const folder = folderOf(model);
  if (weightsIn(folder, job)) return;
  const { settings, weights } = FILES[job];
  if (folder === model) throw new Error(`${folder} must hold ${settings.join(", ")} and ${weights.join(" or ")}`);
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/(?<!\/)\/+$/, "");
  const pin = PINS[model];
  const report = (done: number, total: number) => onProgress({ label: `Downloading ${model} (MB)`, done, total });
  const get = async (file: string, onMegabytes?: typeof report) => {
    const [url, path] = [`${hub}/${model}/resolve/${pin?.revision ?? "main"}/${file}`, join(folder, file)];
    const sha256 = pin?.sha256[file];
    if (pin) return sha256 !== undefined && (existsSync(path) || save(url, path, { sha256, onMegabytes, signal }));
    return save(url, path, { onMegabytes, signal });
  };
  try {
    for (const file of settings) if (!(await get(file, report))) throw new Error(`it has no ${file}`);
    for (const file of weights) if (await get(file, report)) return;
    throw new Error(`it has no ${weights.join(" or ")}`);
  } catch (error) {
    throw new Error(`Could not download ${model} from ${URL.parse(hub)?.host ?? "HF_ENDPOINT"}: ${reasonOf(error)}`);
  }
}

type SaveOptions = { sha256?: string; onMegabytes?(done: number, total: number): void; signal?: AbortSignal };

/**
 * Downloads a file atomically, going on from where an earlier attempt ended. Returns false on a 404.
 * The partial file is named for its content, so processes that share it write the same bytes and need no lock.
 */
async function save(url: string, path: string, { sha256, onMegabytes, signal }: SaveOptions): Promise<boolean> {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error(`nothing came for ${STALL_MS / 1000} seconds`)), STALL_MS);
  const request = (headers = {}) =>
    proxiedFetch(url, { headers, signal: AbortSignal.any([stalled.signal, ...(signal ? [signal] : [])]) });
  let unresumable: string | undefined;
  try {
    let response = await request();
    const version = sha256 ?? response.headers.get("etag");
    const partial = `${path}.${digestOf(version ?? randomUUID()).slice(0, 16)}.partial`;
    if (!version) unresumable = partial;
    // One byte is asked for again, because a range that starts at a file's end is an error.
    const kept = (statSync(partial, { throwIfNoEntry: false })?.size ?? 0) - 1;
    if (response.ok && kept > 0) {
      await response.body?.cancel();
      response = await request({ range: `bytes=${kept}-` });
    }
    const { ok, status, headers, body } = response;
    if (!ok) await body?.cancel();
    if (status === 404) return false;
    if (!ok || !body) throw new Error(`it answered ${status}`);
    if (headers.get("content-type")?.startsWith("text/html")) throw new Error("a web page came in place of the file");
    const start = status === 206 ? kept : 0;
    const megabytes = (bytes: number) => Math.floor(bytes / 1e6);
    const total = megabytes(start + Number(headers.get("content-length")));
    onMegabytes?.(megabytes(start), total);
    async function* counted(chunks: AsyncIterable<Uint8Array>) {
      let bytes = start;
      for await (const chunk of chunks) {
        timer.refresh();
        const before = megabytes(bytes);
        bytes += chunk.length;
        if (megabytes(bytes) > before) onMegabytes?.(megabytes(bytes), Math.max(total, megabytes(bytes)));
        yield chunk;
      }
    }
    await mkdir(dirname(path), { recursive: true });
    const file = await open(partial, constants.O_WRONLY | constants.O_CREAT);
    await pipeline(counted(body), file.createWriteStream({ start }));
    await accept(partial, path, sha256);
    return true;
  } finally {
    clearTimeout(timer);
    if (unresumable) await rm(unresumable, { force: true });
  }
}

async function accept(partial: string, path: string, sha256?: string): Promise<void> {
  try {
    const hash = createHash("sha256");
    if (sha256) await pipeline(createReadStream(partial), hash);
    if (sha256 && hash.digest("hex") !== sha256)
      throw new Error(`${basename(path)} is not the file that was expected: its SHA-256 differs`);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    // Another process may have finished first.
    if (!existsSync(path)) throw error;
  }
}
