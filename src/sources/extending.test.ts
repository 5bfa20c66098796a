import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { fromRoot } from "../testing/harness.ts";
import { scratch } from "../testing/scratch.ts";

const TERMS = "ARR: the revenue that recurs each year.\nChurn is the share of customers who leave in a month.\n";
const page = readFileSync(fromRoot("docs/extending.md"), "utf8");
const blocks = [...page.matchAll(/```ts\n\/\/ (src\/\S+)\n(.*?)```/gs)];
const sampleUnder = (heading) => page.split(`## ${heading}\n`)[1].split(/```(?:ts)?/)[1];
let copy;

const inCopy = (...args) => execFileSync(process.execPath, args, { cwd: copy, stdio: "inherit" });

beforeAll(() => {
  copy = mkdtempSync(join(tmpdir(), "warrant-extended-"));
  for (const name of ["src", "scripts", ...readdirSync(fromRoot("")).filter((name) => name.endsWith(".json"))])
    cpSync(fromRoot(name), join(copy, name), { recursive: true });
  symlinkSync(fromRoot("node_modules"), join(copy, "node_modules"), "junction");
  for (const [, path, code] of blocks) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    appendFileSync(join(copy, path), code);
  }
  const formats = join(copy, "src/sources/formats/formats.ts");
  writeFileSync(
    formats,
    readFileSync(formats, "utf8").replace(/const FORMATS.*/, (list) => list + sampleUnder("A format")),
  );
  appendFileSync(join(copy, "src/evidence/check.ts"), `${sampleUnder("A checker")}CHECKS.push(guarantees);\n`);
  inCopy("--import=tsx", "scripts/schema.ts");
  inCopy("scripts/build.mjs");
  return () => rmSync(copy, { recursive: true, force: true });
}, 240_000);

function command(files = {}) {
  const cwd = scratch({ "terms.txt": TERMS, ...files });
  const env = { PATH: process.env.PATH, WARRANT_HOME: scratch(), WARRANT_EMBEDDINGS: "off", WARRANT_ENTAILMENT: "off" };
  const cli = join(copy, JSON.parse(readFileSync(join(copy, "package.json"), "utf8")).bin.warrant);
  const warrant = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd, env, encoding: "utf8" });
  return Object.assign(warrant, { cwd, env, cli, json: (...args) => JSON.parse(warrant(...args, "--json").stdout) });
}

it("takes one folder and one line, which compile", () => {
  expect(blocks.map(([, path]) => dirname(path))).toEqual([
    "src/sources/glossary",
    "src/sources/glossary",
    "src/sources",
  ]);
  expect(blocks[2][2].trim().split("\n")).toHaveLength(1);
  appendFileSync(join(copy, "src/config/schema.ts"), 'export const typed: Config = { glossary: "terms.txt" };\n');
  inCopy("node_modules/typescript/bin/tsc");
});

it("answers from the source that a flag names, and records the flag for a later resume", () => {
  const warrant = command();
  const path = join(warrant.cwd, "terms.txt");
  const { run, answer, sources } = warrant.json("ask", "What is churn?", "--glossary", "terms.txt");
  expect(answer).toContain("the share of customers who leave in a month");
  expect(sources).toMatchObject([{ ref: `${path}:2` }]);
  expect(warrant("show", run, "--json").stdout.replace(/\s/g, "")).toContain(
    `"options":{"glossary":${JSON.stringify(path)}}`,
  );
  expect(warrant("ask", "--help").stdout).toMatch(/--glossary <file> +a file of terms/);
});

it.each([["terms.txt"], [{ file: "terms.txt", required: true }]])("searches it from the config %j", (glossary) => {
  const warrant = command({ "w.json": JSON.stringify({ glossary }) });
  expect(warrant.json("search", "revenue", "--config", "w.json").hits).toMatchObject([{ text: TERMS.split("\n")[0] }]);
});

it("names a mistyped setting, and describes the right one to editors", () => {
  const warrant = command({ "w.json": JSON.stringify({ glossary: { file: "terms.txt", fil: 1 } }) });
  expect(warrant("tools", "--config", "w.json").stderr).toMatch(/glossary: there is no setting "fil".*"?file/);
  const { glossary } = JSON.parse(readFileSync(join(copy, "warrant.schema.json"), "utf8")).properties;
  expect(glossary.anyOf).toMatchObject([
    { type: "string" },
    { properties: { file: { description: expect.stringContaining("term") } } },
  ]);
});

it("runs its health check in doctor", () => {
  const check = (file) =>
    command()
      .json("doctor", "--glossary", file)
      .findings.find(({ subject }) => subject === "glossary file");
  expect(check("terms.txt")).toMatchObject({ state: "ok" });
  expect(check("gone.txt")).toMatchObject({ state: "failed", summary: expect.stringContaining("gone.txt") });
});

it("serves it to another host", async () => {
  const warrant = command();
  expect(warrant("mcp", "glossary").stderr).toContain("Give --glossary FILE");
  const { cli, cwd, env } = warrant;
  const client = new Client({ name: "host", version: "1" });
  onTestFinished(() => client.close());
  const args = [cli, "mcp", "glossary", "--glossary", "terms.txt"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  const { structuredContent } = await client.callTool({ name: "search_terms", arguments: { query: "churn" } });
  expect(structuredContent.passages).toMatchObject([{ text: TERMS.split("\n")[1] }]);
});

it("reads the page's sample format", () => {
  const { hits } = command({ "notes/a.memo": "Parking is free on Sundays." }).json(
    "search",
    "parking",
    "--docs",
    "notes",
  );
  expect(hits).toMatchObject([{ ref: "notes/a.memo:1", text: "Parking is free on Sundays." }]);
});

it("runs the page's sample checker", () => {
  const claim = JSON.stringify({
    claim: "Parking is guaranteed free on Sundays.",
    source: "Parking is free on Sundays.",
  });
  expect(command({ "claims.jsonl": claim })("verify", "claims.jsonl").stdout).toContain(
    "the source gives no guarantee",
  );
});
