// nDCG@10 on SciFact. Each abstract is split as the docs server splits a file, and ranks where its best passage does.
// PostgreSQL is measured too where `.ci/run` has installed it. VECTOR_CACHE names a file that keeps vectors between runs.
import { appendFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bytesOf, type Embedder, openEmbedder } from "../../src/encoders/embedder.ts";
import { type Index, openIndex } from "../../src/search/index.ts";
import { sync } from "../../src/search/sync.ts";
import { POSTGRES, startPostgres } from "../../src/testing/postgres.ts";
import { splitText } from "../../src/text/split.ts";
import { mean, rowsOf } from "../data.ts";

type Abstract = { id: string; title: string; text: string };
type Query = { text: string; relevant: string[]; beir_split: string };

const CACHE = process.env.VECTOR_CACHE;
const known = new Map<string, string>(CACHE && existsSync(CACHE) ? rowsOf<[string, string]>(CACHE) : []);

export default async function retrieval(data: string): Promise<void> {
  const abstracts = rowsOf<Abstract>(join(data, "scifact/corpus.jsonl.gz"));
  const queries = rowsOf<Query>(join(data, "scifact/queries.jsonl"));
  await measure("SQLite", abstracts, queries);
  const program = join(import.meta.dirname, "../../.cache", POSTGRES);
  if (!existsSync(program)) return console.log("PostgreSQL: skipped, since .ci/run has not installed it.");
  const server = await startPostgres(program);
  await measure("PostgreSQL", abstracts, queries, await server.database()).finally(server.stop);
}

async function measure(label: string, abstracts: Abstract[], queries: Query[], database?: string): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "warrant-eval-"));
  const embedder = openEmbedder({}) as Embedder;
  const [keywords, hybrid] = [openIndex({ home, database }), openIndex({ home, database, embedder })];
  const report = async (mode: string, index: Index) => {
    const collection = index.collection("scifact");
    const figures = [];
    for (const split of ["train", "test"]) {
      const gains = [];
      for (const { text, relevant } of queries.filter((query) => query.beir_split === split)) {
        const hits = await index.search([collection], text, { limit: 40 });
        gains.push(ndcgAt10([...new Set(hits.map(({ key }) => key))], relevant.map(String)));
      }
      if (gains.length) figures.push(`${split} ${mean(gains).toFixed(3)} (${gains.length} queries)`);
    }
    console.log(`${label}, ${mode}: nDCG@10 ${figures.join(", ")}`);
  };
  try {
    const sources = abstracts.map(({ id, title, text }) => ({
      key: String(id),
      stamp: "1",
      read: () => ({ passages: splitText(text).map((piece) => ({ title, text: piece.text })) }),
    }));
    await sync(hybrid.collection("scifact"), sources);
    await report("keywords", keywords);
    const made = remember(embedder);
    const started = performance.now();
    const { problem } = await hybrid.embed();
    if (problem) throw new Error(problem);
    const rate = (made.count / (performance.now() - started)) * 1000;
    if (made.count) console.log(`Embedded ${made.count} passages, ${rate.toFixed(1)} a second.`);
    await report("hybrid", hybrid);
  } finally {
    await keywords.close();
    await hybrid.close();
    await embedder.close();
    rmSync(home, { recursive: true });
  }
}

/** Has each text embedded only once for both databases. */
function remember(embedder: Embedder): { count: number } {
  const { embedPassages } = embedder;
  const made = { count: 0 };
  embedder.embedPassages = async (texts, ...rest) => {
    const fresh = texts.filter((text) => !known.has(text));
    for (const [at, vector] of (await embedPassages(fresh, ...rest)).entries()) {
      known.set(fresh[at], bytesOf(vector).toString("base64"));
      if (CACHE) appendFileSync(CACHE, `${JSON.stringify([fresh[at], known.get(fresh[at])])}\n`);
      made.count++;
    }
    return texts.map((text) => new Float32Array(Uint8Array.from(Buffer.from(known.get(text) ?? "", "base64")).buffer));
  };
  return made;
}

function ndcgAt10(ranked: string[], relevant: string[]): number {
  const gain = (keys: string[]) =>
    keys.slice(0, 10).reduce((sum, key, at) => sum + (relevant.includes(key) ? 1 / Math.log2(at + 2) : 0), 0);
  return gain(ranked) / gain([...new Set(relevant)]);
}
