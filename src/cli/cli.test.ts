import { describe, expect, it } from "vitest";
import { cliPath, commandIn } from "../testing/command.ts";
import { call, fromRoot, isAlive, libraryServer } from "../testing/harness.ts";
import { modelEndpoint } from "../testing/model-endpoint.ts";
import { printed } from "../testing/scans.ts";

const ACME = ["--config", fromRoot("examples/acme/warrant.json")];
const NOTES = { "notes/parking.md": "# Parking\n\nVisitors park on level 3 \x1b[2Jof the garage." };
const config = (settings) => ({ "w.json": JSON.stringify(settings) });

it("answers the headline question from documents and Slack, and shows the run afterwards", async () => {
  const warrant = commandIn();
  const asked = await warrant("ask", "What changed in our refund policy, and who discussed it?", ...ACME, "--json");
  const { run, status, answer, sources } = asked.json();
  expect([asked.code, status]).toEqual([0, "answered"]);
  expect(answer).toMatch(/60 days to 45 days.*Priya Nair/s);
  expect(new Set(sources.map(({ tool }) => tool.split("__")[0]))).toEqual(new Set(["docs", "slack"]));
  expect(asked.stderr).toContain("✓ docs__semantic_search");
  expect((await warrant("runs", "--json")).json().runs).toMatchObject([{ run, status }]);
  expect((await warrant("show", run)).stdout).toMatch(
    /c1 docs__semantic_search.*args [0-9a-f]{8} · \d+ ms · [\d.]+ kB.*Sources/s,
  );
});

it("prints sources, and lets no document steer the terminal", async () => {
  const { stdout, code } = await commandIn(NOTES)("ask", "Where do visitors park?", "--docs", "notes");
  expect(code).toBe(0);
  expect(stdout).toMatch(/level 3.*\[S1\]\n\nSources\n\[S1\] Parking\n +notes\/parking.md:3/);
  expect(stdout).not.toContain("\x1b");
});

it("marks a failed claim, shows the sentence relied on, and exports inert Markdown", async () => {
  const { url } = await modelEndpoint([
    { text: "Level 3 is where visitors park [S1]. Visitors park on level 9 [S1]." },
  ]);
  const warrant = commandIn({
    "notes/parking.md": "# Parking\n\nVisitors park on level 3. See ![map](https://x.example/m) <script>.",
  });
  const { stdout, stderr } = await warrant(
    "ask",
    "Where do visitors park?",
    "--docs",
    "notes",
    "--model",
    "chat/m",
    "--base-url",
    url,
  );
  expect(stdout).toMatch(/level 9 \[S1\]\. \[unverified: .*9.*\].*“Visitors park on level 3.”/s);
  const exported = (await warrant("show", /show (\w+)/.exec(stderr)[1], "--markdown")).stdout;
  expect(exported).toMatch(/^# Where do visitors park\?.*\(#s1\).*### S1.*> Visitors park on level 3/s);
  expect(exported).not.toMatch(/!\[|[^\\]<script/);
});

it("verifies rows in order, and reports a malformed one by its line", async () => {
  const source = "Refunds are given within thirty days.";
  const rows = [
    { claim: "Refunds are given in 30 days.", source },
    "oops",
    { claim: "Refunds are given within 60 days.", source },
  ];
  const { stdout, code } = await commandIn({ "rows.jsonl": rows.map((row) => JSON.stringify(row)).join("\r\n") })(
    "verify",
    "rows.jsonl",
  );
  const verdicts = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(verdicts).toMatchObject([
    { verdict: "matched" },
    { verdict: "error", reason: expect.stringMatching(/line 2/i) },
    { verdict: "unmatched" },
  ]);
  expect(code).toBe(2);
});

it("exits with 4 when the documents do not cover the question", async () => {
  const { stdout, code } = await commandIn(NOTES)("ask", "Do visitors get dental insurance?", "--docs", "notes");
  expect([code, stdout]).toEqual([4, expect.stringContaining("No answer was found")]);
});

it("exits with 5 for a partial answer only under --strict", async () => {
  const mock = { command: process.execPath, args: [cliPath(), "mcp", "mock", "--fail", "error"], trustHints: true };
  const warrant = commandIn({ ...NOTES, ...config({ docs: "notes", mcpServers: { mock } }) });
  const ask = (...more) => warrant("ask", "Where do visitors park?", "--config", "w.json", ...more);
  expect(await ask()).toMatchObject({ code: 0, stdout: expect.stringMatching(/Gaps\n- mock__search failed/) });
  expect((await ask("--strict")).code).toBe(5);
});

it("makes an unreadable file a gap only if it may bear on the question, or nothing is found", async () => {
  const warrant = commandIn({ ...NOTES, "notes/payroll.pdf": "no PDF" });
  const ask = async (question) => (await warrant("ask", question, "--docs", "notes", "--json")).json();
  const gaps = [expect.stringContaining("notes/payroll.pdf")];
  const unrelated = await ask("Where do visitors park?");
  expect(unrelated).toMatchObject({ status: "answered", gaps: [] });
  expect(unrelated.notices).toContain("1 file could not be read; `warrant index` lists it.");
  expect(await ask("Where do payroll visitors park?")).toMatchObject({ gaps });
  expect(await ask("Who founded the Byzantine empire?")).toMatchObject({ status: "no_sources", gaps });
  const hitsInVain = await ask("How much salary and pension does the chief executive pay to visitors in Tokyo?");
  expect(hitsInVain).toMatchObject({ status: "no_sources", nearest: [{ title: "Parking" }], gaps });
});

it("reads a picture of text before it answers, and lists what is no document", async () => {
  const sign = await printed("The loading dock closes at 6 pm on weekdays.");
  const warrant = commandIn({ "notes/sign.png": await sign.png().toBuffer(), "notes/song.mp3": "" });
  expect((await warrant("ask", "When does the loading dock close?", "--docs", "notes", "--json")).json()).toMatchObject(
    {
      status: "answered",
      sources: [{ ref: "notes/sign.png", ocr: true }],
    },
  );
  expect((await warrant("index", "--docs", "notes")).stdout).toContain("not read (1): notes/song.mp3");
});

it("indexes and searches with no model, and lists what it could not read", async () => {
  const warrant = commandIn({ ...NOTES, "notes/broken.pdf": "no PDF" });
  expect((await warrant("index", "--docs", "notes")).stdout).toMatch(/Could not read notes\/broken.pdf.*up to date/s);
  expect((await warrant("search", "visitors", "--docs", "notes", "--json")).json().hits).toMatchObject([
    { ref: "notes/parking.md:3", title: "Parking" },
  ]);
  const { hits } = (await warrant("search", "refund window", ...ACME, "--json", "--limit", "2")).json();
  expect(hits.map(({ title }) => title.startsWith("#"))).toEqual([false, true]);
});

it("lists tools as reads or actions", async () => {
  const { tools } = (
    await commandIn(config({ mcpServers: { lib: libraryServer().entry } }))("tools", "--config", "w.json", "--json")
  ).json();
  expect(tools.filter(({ kind }) => kind === "action")).toMatchObject([
    { name: "lib__burn", hints: { destructiveHint: true } },
  ]);
});

it.each(["SIGINT", "SIGKILL"])("leaves no process behind after %s", async (signal) => {
  const lib = libraryServer({ GRANDCHILD: "1" });
  const { url } = await modelEndpoint([{ calls: [call("lib__wait", { ms: 600_000 })] }]);
  const asking = commandIn(config({ model: "chat/m", baseUrl: url, mcpServers: { lib: lib.entry } }))(
    "ask",
    "Wait?",
    "--config",
    "w.json",
  );
  await expect.poll(() => lib.calls("wait")).toHaveLength(1);
  asking.child.kill(signal);
  expect((await asking).code).toBe(signal === "SIGINT" ? 1 : null);
  await expect.poll(() => lib.pids().filter(isAlive)).toEqual([]);
});

describe("bad input gets one clear line", () => {
  it.each([
    ["a missing folder", {}, ["--docs", "nowhere"], /nowhere/],
    ["no source", {}, [], /nothing to search.*--docs/],
    ["a missing config", {}, ["--config", "w.json"], /no such file/],
    ["broken JSON", { "w.json": '{\n"docs": [}' }, ["--config", "w.json"], /w.json:2 is not valid JSON/],
    ["a mistyped key", config({ mcpServer: {} }), ["--config", "w.json"], /Did you mean "mcpServers"/],
    [
      "a duplicate alias",
      { "w.json": '{"mcpServers": {"a": {"command": "x"}, "a": {"command": "y"}}}' },
      ["--config", "w.json"],
      /"a" is a duplicate/,
    ],
    [
      "an unset variable",
      config({ mcpServers: { crm: { command: "x", env: { T: "${CRM_TOKEN}" } } } }),
      ["--config", "w.json"],
      /crm needs the variable CRM_TOKEN/,
    ],
    ["a config that nobody confirmed", { "warrant.json": '{"docs": "."}' }, [], /--config warrant.json/],
    ["an unknown model", NOTES, ["--docs", "notes", "--model", "acme/x"], /Unknown model.*anthropic/],
    ["a missing key", NOTES, ["--docs", "notes", "--model", "openai/x"], /OPENAI_API_KEY/],
    ["a bad number", NOTES, ["--max-steps", "many"], /whole number/],
  ])("%s", async (_, files, options, message) => {
    const { code, stdout, stderr } = await commandIn(files)("ask", "Why?", ...options);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(message)]);
  });

  it("a rejected key", async () => {
    const { url } = await modelEndpoint([{ status: 401, error: "Bad key sk-wrong-wrong-wrong" }]);
    const warrant = commandIn(NOTES, { CHAT_API_KEY: "sk-wrong-wrong-wrong" });
    const { code, stderr } = await warrant(
      "ask",
      "Where do visitors park?",
      "--docs",
      "notes",
      "--model",
      "chat/m",
      "--base-url",
      url,
    );
    expect(code).toBe(1);
    expect(stderr.trimEnd().split("\n").at(-1)).toMatch(/^warrant: .*CHAT_API_KEY/);
    expect(stderr).not.toMatch(/sk-wrong|\n +at /);
  });
});
