// Times the index at scale: npm run bench:search -- [FILES] [POSTGRES_URL]. Each file has ten passages.
// The text is synthetic, with words drawn by Zipf's law, and so are the vectors: only their cost is measured.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Embedder, openEmbedder } from "../src/encoders/embedder.ts";
import { openIndex } from "../src/search/index.ts";
import { sync } from "../src/search/sync.ts";
import { splitText } from "../src/text/split.ts";
import { median } from "./data.ts";

const [files = "10000", database] = process.argv.slice(2);
const VOCABULARY = 50_000;
/** The commonest words of a language are stop words, which are never indexed. */
const STOP_WORDS = 30;

let seed = 1;
function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const word = () => `w${Math.floor(STOP_WORDS * (VOCABULARY / STOP_WORDS) ** random()).toString(36)}x`;
const phrase = (length: number) => Array.from({ length }, word).join(" ");
const noise = () => Float32Array.from({ length: 384 }, () => random() - 0.5);
const topics = Array.from({ length: 500 }, noise);
const vector = () => (topics[Math.floor(random() * topics.length)] ?? noise()).map((value) => value + random() - 0.5);

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const home = mkdtempSync(join(tmpdir(), "warrant-bench-"));
const folder = join(home, "docs");
mkdirSync(folder);
for (let file = 0; file < Number(files); file++) {
  const sections = Array.from({ length: 10 }, () => `## ${phrase(3)}\n\n${phrase(80)}.\n`);
  writeFileSync(join(folder, `${file}.md`), sections.join("\n"));
}

const embed = async (texts: string[]) => texts.map(vector);
const synthetic: Partial<Embedder> = {
  multilingual: undefined,
  isDownloaded: () => true,
  prepare: async () => {},
  embed,
  embedPassages: embed,
};
const index = openIndex({ home, database, embedder: Object.assign(openEmbedder({}) as Embedder, synthetic) });
const collection = index.collection(folder);

function refresh() {
  const sources = readdirSync(folder).map((key) => {
    const path = join(folder, key);
    const pieces = () => splitText(readFileSync(path, "utf8"));
    const read = () => ({ passages: pieces().map(({ headings, text }) => ({ title: headings.join(" "), text })) });
    return { key, stamp: `${statSync(path).mtimeMs}`, read };
  });
  return sync(collection, sources);
}

async function timeSearches(mode: string): Promise<void> {
  const times = [];
  for (let query = 0; query < 200; query++) {
    times.push(await milliseconds(() => index.search([collection], phrase(2 + (query % 7)), { limit: 40 })));
  }
  const [first, middle, slow] = [times[0], median(times), times.toSorted((a, b) => a - b)[190]].map((ms) =>
    ms?.toFixed(1),
  );
  console.log(`Search, ${mode}: median ${middle} ms, 95th percentile ${slow} ms, first ${first} ms`);
}

try {
  console.log(`Indexing ${Number(files) * 10} passages: ${(await milliseconds(refresh)).toFixed()} ms`);
  await timeSearches("keywords");
  const storing = await milliseconds(async () => {
    const { problem } = await index.embed();
    if (problem) throw new Error(problem);
  });
  console.log(`Storing their vectors: ${storing.toFixed()} ms`);
  console.log(`Peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed()} MB`);
  console.log(`Refreshing ${files} unchanged files: ${(await milliseconds(refresh)).toFixed()} ms`);
  await timeSearches("hybrid, given the query's vector");
} finally {
  await index.close();
  rmSync(home, { recursive: true });
}
