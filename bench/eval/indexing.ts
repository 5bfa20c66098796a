// The time of `warrant index` on SciFact's first abstracts, beside Transformers.js embedding the same files.
// Each is a whole process, with its model already downloaded. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rowsOf } from "../data.ts";
import { installPeers } from "../speed/rig.ts";

type Abstract = { id: string; title: string; text: string };

const ABSTRACTS = 600;

export default async function indexing(data: string): Promise<void> {
  installPeers();
  const scratch = mkdtempSync(join(tmpdir(), "warrant-eval-"));
  const abstracts = rowsOf<Abstract>(join(data, "scifact/corpus.jsonl.gz"));
  const folderOf = (count: number) => {
    const folder = join(scratch, String(count));
    mkdirSync(folder);
    for (const { id, title, text } of abstracts.slice(0, count))
      writeFileSync(join(folder, `${id}.md`), `# ${title}\n\n${text}\n`);
    return folder;
  };
  const seconds = (...args: string[]) => {
    const started = performance.now();
    const env = { ...process.env, WARRANT_HOME: join(scratch, "home"), ORT_DISABLE_TELEMETRY: "1" };
    execFileSync(process.execPath, args, { env, stdio: "pipe" });
    return (performance.now() - started) / 1000;
  };
  const warrant = (folder: string) => seconds("dist/cli.js", "index", "--docs", folder);
  const peer = (folder: string, batchSize: number) => seconds("bench/peers/transformers.mjs", folder, `${batchSize}`);
  try {
    const [warming, folder] = [folderOf(1), folderOf(ABSTRACTS)];
    warrant(warming);
    peer(warming, 1);
    const first = warrant(folder);
    for (const file of readdirSync(folder)) utimesSync(join(folder, file), new Date(), new Date());
    console.log(`Warrant: ${first.toFixed(1)} s, and ${warrant(folder).toFixed(1)} s after touching every file`);
    for (const batchSize of [32, 1]) {
      const theirs = peer(folder, batchSize);
      console.log(
        `Transformers.js, ${batchSize} at a time: ${theirs.toFixed(1)} s. Ratio: ${(first / theirs).toFixed(2)}`,
      );
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
