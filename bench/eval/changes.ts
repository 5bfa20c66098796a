// Replays the Basecamp policies as a git history, and asks model-labelled questions about change, the past and people with no key.
// It scores the half that is kept aside. With ROWS=tuning it scores the other half, and prints what was missed.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createWarrant, type Result } from "../../src/index.ts";
import { rowsOf } from "../data.ts";
import LABELLED from "../labelled/changes.json" with { type: "json" };
import { isKeptAside } from "../split.ts";

type Version = { doc: string; commit: string; time: string; subject: string; path: string; text: string };

type Labelled = { question: string; facts: string[] };

export default async function (data: string) {
  const scratch = mkdtempSync(join(tmpdir(), "warrant-"));
  replay(rowsOf<Version>(join(data, "basecamp-policies/versions.jsonl.gz")), join(scratch, "policies"));
  // A copy, so that this repository's history is not the example's.
  cpSync(new URL("../../examples/acme", import.meta.url), join(scratch, "acme"), { recursive: true });
  const sources = {
    policies: { docs: "policies" },
    acme: { docs: "acme/handbook", slack: { export: "acme/slack" } },
  };
  const isAside = process.env.ROWS !== "tuning";
  for (const [name, questions] of Object.entries(LABELLED)) {
    const warrant = createWarrant({ model: "quote", ...sources[name], root: scratch, home: join(scratch, "home") });
    await warrant.index();
    const graded = [];
    for (const row of questions.filter(({ question }) => isKeptAside({ source: question }) === isAside)) {
      let result: Result | undefined;
      for (const question of row.question.split(" | "))
        result = await warrant.ask(question, { follows: result?.run }).result;
      graded.push({ ...row, ...grade(row, result as Result) });
    }
    await warrant.close();
    const answerable = graded.filter(({ facts }) => facts.length > 0);
    const right = (rows: typeof graded) => `${rows.filter(({ isRight }) => isRight).length} of ${rows.length}`;
    const unquoted = graded.reduce((sum, row) => sum + row.unquoted, 0);
    console.log(
      `${name}: ${right(answerable)} right; ${right(graded.filter(({ facts }) => facts.length === 0))} with no answer given none; ${unquoted} claims not quoted`,
    );
    if (!isAside)
      for (const { question, answer } of graded.filter(({ isRight }) => !isRight))
        console.log(`\n${question}\n${answer}`);
  }
  rmSync(scratch, { recursive: true });
}

/** A right answer holds every fact. Where there is none, it shows no change and nobody's words. */
function grade({ facts }: Labelled, { answer, claims }: Result) {
  const isRight =
    facts.length > 0
      ? claims.length > 0 && facts.every((fact) => new RegExp(fact).test(answer))
      : claims.length === 0 || /^I could not find a record of a change\./.test(answer);
  return { isRight, answer, unquoted: claims.filter(({ verdict }) => verdict !== "quoted").length };
}

function replay(versions: Version[], folder: string): void {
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
