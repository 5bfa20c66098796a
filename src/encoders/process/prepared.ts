// The runtime takes up to a second to quantise and optimise a model, at every start. So its result is kept on disk.
import { hash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import type { InferenceSession } from "onnxruntime-web";
import { digestOf } from "../../base/digest.ts";
import { native, openSession } from "./runtime.ts";

/** As `openSession`, with the same outputs. */
export async function openPrepared(graph: Uint8Array, weights: string): Promise<InferenceSession> {
  if (!native) return openSession(graph, weights);
  const { size, mtimeMs } = statSync(weights);
  const version = digestOf([hash("sha256", graph), size, mtimeMs, native.env.versions, process.arch]).slice(0, 24);
  const folder = join(
    envPaths("warrant", { suffix: "" }).cache,
    "prepared",
    digestOf(realpathSync(weights)).slice(0, 24),
  );
  const path = join(folder, `${version}.onnx`);

  async function prepare(): Promise<InferenceSession> {
    mkdirSync(folder, { recursive: true });
    for (const old of readdirSync(folder)) rmSync(join(folder, old), { force: true });
    const partial = join(folder, randomUUID());
    // The level above this one would tie the file to this processor.
    const session = await openSession(graph, weights, {
      graphOptimizationLevel: "extended",
      optimizedModelFilePath: partial,
    });
    renameSync(partial, path);
    return session;
  }

  try {
    return await openSession(readFileSync(path), weights, { graphOptimizationLevel: "disabled" });
  } catch {
    // A cache that cannot be written costs only time.
    return prepare().catch(() => openSession(graph, weights, { graphOptimizationLevel: "extended" }));
  }
}
