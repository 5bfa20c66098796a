import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { digestOf } from "../src/base/digest.ts";
import { bytesOf } from "../src/encoders/embedder.ts";
import { LocalModel } from "../src/encoders/local.ts";
import { rowsOf } from "./data.ts";

const CACHE = ".cache/rankings.jsonl";

/** Keeps the rankers' logits and the sentences' vectors on disk, since a pass over the sets takes minutes. */
export function cacheRankings(): void {
  const known = new Map(existsSync(CACHE) ? rowsOf<[string, unknown]>(CACHE) : []);
  const { encode } = LocalModel.prototype;
  mkdirSync(".cache", { recursive: true });
  LocalModel.prototype.encode = async function (inputs, signal) {
    const keyOf = (input: string[]) => digestOf([this.name, input]).slice(0, 20);
    const fresh = inputs.filter((input) => !known.has(keyOf(input)));
    for (const [at, output] of (fresh.length > 0 ? await encode.call(this, fresh, signal) : []).entries()) {
      const kept = output instanceof Float32Array ? bytesOf(output).toString("base64") : output;
      known.set(keyOf(fresh[at]), kept);
      appendFileSync(CACHE, `${JSON.stringify([keyOf(fresh[at]), kept])}\n`);
    }
    return inputs
      .map((input) => known.get(keyOf(input)))
      .map((kept) =>
        typeof kept === "string" ? new Float32Array(new Uint8Array(Buffer.from(kept, "base64")).buffer) : kept,
      );
  };
}
