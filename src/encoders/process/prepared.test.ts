import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { installed } from "../../testing/programs.ts";
import { scratch } from "../../testing/scratch.ts";
import { LocalModel } from "../local.ts";

const ranking = installed("ranking");

test.runIf(ranking && process.platform === "linux")(
  "a model scores the same when it is prepared, loaded from the cache, damaged there, or cannot be kept",
  async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    const scoreWith = async (cache) => {
      vi.stubEnv("XDG_CACHE_HOME", cache);
      const model = new LocalModel("rank", ranking);
      return model.encode([["How long do refunds take?", "Refunds take 30 days."]]).finally(() => model.close());
    };
    const cache = scratch({ file: "" });
    const first = await scoreWith(cache);
    const kept = readdirSync(cache, { recursive: true }).filter((name) => name.endsWith(".onnx"));
    expect(kept).toHaveLength(1);
    expect(await scoreWith(cache)).toEqual(first);
    writeFileSync(join(cache, kept[0]), "damaged");
    expect(await scoreWith(cache)).toEqual(first);
    expect(await scoreWith(join(cache, "file"))).toEqual(first);
  },
);
