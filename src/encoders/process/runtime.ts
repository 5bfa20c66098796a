// What the encoders share inside their helper process: the ONNX runtime, and a model's files.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { InferenceSession } from "onnxruntime-web";
import { tokenizerOf } from "./tokenizer.ts";

/** Where a model is. `weights` is a file in its `folder`. */
export type ModelFiles = { folder: string; weights: string };

type Runtime = typeof import("onnxruntime-web");

const THREADS = process.argv.includes("--one-thread") ? 1 : Math.min(availableParallelism(), 4);
/** An optional dependency, several times quicker than WebAssembly. */
const NATIVE_RUNTIME = "onnxruntime-node";

// Only the hottest WebAssembly is then optimised, which saves over 150 MB and costs no speed.
setFlagsFromString("--wasm-tiering-budget=100000000");

export const native: Runtime | undefined =
  process.env.WARRANT_RUNTIME === "wasm" ? undefined : await import(NATIVE_RUNTIME).catch(() => undefined);
const runtime = native ?? (await import("onnxruntime-web"));
runtime.env.wasm.numThreads = THREADS;

export const readJson = (folder: string, file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));
export const tokenizerIn = (folder: string) =>
  tokenizerOf(readJson(folder, "tokenizer.json"), readJson(folder, "tokenizer_config.json"));
export const tensor = (values: number[], shape = [values.length]) => {
  const data = new BigInt64Array(values.length);
  // Ids are small and never negative, so the low halves are enough. Converting each to a BigInt is slow.
  const halves = new Uint32Array(data.buffer);
  for (const [at, value] of values.entries()) halves[2 * at] = value;
  return new runtime.Tensor("int64", data, shape);
};

/**
 * `graph` is a model's bytes or its path. `weights` is the file of its external data, which the native runtime maps
 * into memory, and whose bytes WebAssembly needs.
 */
export function openSession(
  graph: Uint8Array | string,
  weights?: string,
  options: InferenceSession.SessionOptions = {},
): Promise<InferenceSession> {
  const session = {
    // Threads that spin as they wait take a third more processor time on a busy machine.
    intra_op: { allow_spinning: "0" },
    ...(native && weights && { model_external_initializers_file_folder_path: dirname(weights) }),
  };
  return runtime.InferenceSession.create(graph as Uint8Array, {
    ...options,
    intraOpNumThreads: THREADS,
    extra: { session },
    ...(!native && weights && { externalData: [{ path: basename(weights), data: readFileSync(weights) }] }),
  });
}
