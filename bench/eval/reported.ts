// Small files of kinds that are often misread. `quote`'s answer, with its passages, must hold some texts and not others.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createWarrant } from "../../src/index.ts";

type Case = { question?: string; must: string[]; mustNot: string[] };

export default async function measure(data: string): Promise<void> {
  const root = join(data, "reported-files");
  const home = mkdtempSync(join(tmpdir(), "warrant-eval-"));
  const open = [];
  const outcomes: boolean[] = [];
  for (const name of readdirSync(root).filter((name) => !name.endsWith(".md"))) {
    const { question, must, mustNot }: Case = JSON.parse(readFileSync(join(root, name, "case.json"), "utf8"));
    if (!question) continue;
    const source = { [name.startsWith("slack-") ? "slack" : "docs"]: join(root, name, "docs") };
    // All stay open, so that the models stay loaded.
    open.push(createWarrant({ ...source, home, model: "quote" }));
    const { answer, claims, sources, gaps } = await open[open.length - 1].ask(question).result;
    const all = [answer, ...sources.map(({ text }) => text)].join("\n");
    const isRight =
      must.every((text) => all.includes(text) && claims.length > 0) &&
      !mustNot.some((text) => all.includes(text)) &&
      claims.every(({ verdict }) => verdict === "quoted");
    outcomes.push(isRight);
    if (!isRight || process.env.SHOW)
      console.log(`${isRight ? "right" : "WRONG"} ${name}: ${question}\n${[answer, ...gaps].join("\n")}\n`);
  }
  await Promise.all(open.map((warrant) => warrant.close()));
  rmSync(home, { recursive: true });
  console.log(`${outcomes.filter(Boolean).length} of ${outcomes.length} cases with a question are right.`);
}
