import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { digestOf } from "../src/base/digest.ts";
import { LocalModel } from "../src/encoders/local.ts";
import { rowsOf } from "./data.ts";

const CACHE = ".cache/rankings.jsonl";

/** Keeps the rankers' and the reader's outputs on disk, since a pass over the sets takes minutes. */
export function cacheRankings(): void {
  const known = new Map(existsSync(CACHE) ? rowsOf<[string, unknown]>(CACHE) : []);
  const { encode } = LocalModel.prototype;
  mkdirSync(".cache", { recursive: true });
  LocalModel.prototype.encode = async function (inputs, signal) {
    if (this.job === "embed") return encode.call(this, inputs, signal);
    const keyOf = (input: string[]) => digestOf([this.name, input]).slice(0, 20);
    const fresh = inputs.filter((input) => !known.has(keyOf(input)));
    for (const [at, output] of (fresh.length > 0 ? await encode.call(this, fresh, signal) : []).entries()) {
      known.set(keyOf(fresh[at]), output);
      appendFileSync(CACHE, `${JSON.stringify([keyOf(fresh[at]), output])}\n`);
    }
    return inputs.map((input) => known.get(keyOf(input)));
  };
}
