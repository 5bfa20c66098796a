// Replays the Basecamp policies as a git history, and asks the headline question with no key.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createWarrant } from "../../src/index.ts";
import { rowsOf } from "../data.ts";

type Version = { doc: string; commit: string; time: string; subject: string; path: string; text: string };

const REAL_CHANGES = [
  { what: "widened to all products", date: "2020-04-13", words: /any product|our products/ },
  { what: "a cancelled HEY account stays open", date: "2021-05-04", words: /accessible until your paid period ends/ },
];

export default async function (data: string) {
  const scratch = mkdtempSync(join(tmpdir(), "warrant-"));
  const docs = join(scratch, "policies");
  replay(rowsOf<Version>(join(data, "basecamp-policies/versions.jsonl.gz")), docs);
  const warrant = createWarrant({ model: "quote", docs, root: scratch, home: join(scratch, "home") });
  const { answer, claims, status } = await warrant.ask("What changed in our refund policy?").result;
  await warrant.close();
  rmSync(scratch, { recursive: true });
  console.log(`${answer}\n\n${status}, with ${claims.length} claims`);
  for (const { what, date, words } of REAL_CHANGES) {
    console.log(
      `${date}, ${what}: ${claims.some(({ text }) => text.includes(date) && words.test(text)) ? "found" : "MISSED"}`,
    );
  }
}

export function replay(versions: Version[], folder: string): void {
  mkdirSync(folder);
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Replay", "-c", "user.email=replay@example.com", ...args], { cwd: folder });
  git("init", "-q");
  const paths = new Map<string, string>();
  versions.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  versions.forEach(({ doc, commit, time, subject, path, text }, at) => {
    if (paths.has(doc)) rmSync(join(folder, paths.get(doc) ?? ""), { force: true });
    paths.set(doc, path);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    if (versions[at + 1]?.commit === commit) return;
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", subject, "--date", time);
  });
}
