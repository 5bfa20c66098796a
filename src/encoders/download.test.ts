import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../testing/embeddings.ts";
import { scratch } from "../testing/scratch.ts";
import { download, folderOf } from "./download.ts";
import { PINS, RANKING_MODELS } from "./models.ts";

const RANKING_MODEL = RANKING_MODELS.english;

const WEIGHTS = "0123456789".repeat(10);
const fetchTiny = (signal) => download("acme/tiny", "rank", () => {}, signal);
const filesOf = (model) => readdirSync(folderOf(model));
const weights = () => readFileSync(join(folderOf("acme/tiny"), "model.safetensors"), "utf8");

async function hub(sendWeights) {
  const urls = [];
  const url = await serve((request, response) => {
    urls.push(request.url);
    if (request.url.endsWith(".json")) response.end("{}");
    else sendWeights(response.setHeader("etag", "one"), Number(request.headers.range?.match(/\d+/)[0] ?? 0));
  });
  vi.stubEnv("HF_ENDPOINT", url);
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  onTestFinished(() => vi.unstubAllEnvs());
  return urls;
}

/** Stops a download once 40 bytes are on disk, and starts another. */
async function interrupted(sendRest) {
  let isFirst = true;
  await hub((response, start) => (isFirst ? response.write(WEIGHTS.slice(0, 40)) : sendRest(response, start)));
  const stop = new AbortController();
  const first = fetchTiny(stop.signal);
  const partial = () => filesOf("acme/tiny").find((file) => /safetensors.*partial/.test(file));
  await expect.poll(() => readFileSync(join(folderOf("acme/tiny"), partial()))).toHaveLength(40);
  stop.abort();
  await expect(first).rejects.toThrow(/^Could not download/);
  isFirst = false;
  await fetchTiny();
  expect(partial()).toBeUndefined();
}

describe.runIf(process.platform === "linux")("a model's download", () => {
  test("goes on from where it was stopped", async () => {
    const starts = [];
    await interrupted((response, start) => {
      starts.push(start);
      response.writeHead(start ? 206 : 200).end(WEIGHTS.slice(start));
    });
    expect([starts.at(-1), weights()]).toEqual([39, WEIGHTS]);
  });

  test("starts again where the server ignores ranges", async () => {
    await interrupted((response) => response.end(WEIGHTS));
    expect(weights()).toBe(WEIGHTS);
  });

  test("can be made twice at once", async () => {
    await hub((response) => response.end(WEIGHTS));
    await Promise.all([fetchTiny(), fetchTiny()]);
    expect(weights()).toBe(WEIGHTS);
  });

  test("asks for the pinned revision, and keeps no file whose hash differs", async () => {
    const urls = await hub();
    await expect(download(RANKING_MODEL, "rank", () => {})).rejects.toThrow(/config.json .* SHA-256 differs/);
    expect(urls).toEqual([`/${RANKING_MODEL}/resolve/${PINS[RANKING_MODEL].revision}/config.json`]);
    expect(filesOf(RANKING_MODEL)).toEqual([]);
  });
});
