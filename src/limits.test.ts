import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { cliPath, commandIn } from "./testing/command.ts";
import { askScripted, call, fromRoot, libraryServer } from "./testing/harness.ts";
import { modelEndpoint } from "./testing/model-endpoint.ts";
import { links, office, pdf, zip } from "./testing/office.ts";
import { scratch } from "./testing/scratch.ts";
import { site } from "./testing/site.ts";

const MB = 2 ** 20;
const FACT = "Refunds take 30 days.";
const DOCS = { "docs/refunds.md": FACT };
const ASK = ["ask", "How long do refunds take?", "--docs", "docs"];
const SEARCH = { calls: [call("docs__semantic_search", { query: "refunds" })] };
const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const capped = (files = {}, env = {}) => commandIn(files, { NODE_OPTIONS: "--max-old-space-size=96", ...env });
const modelFlags = ({ url }) => ["--model", "chat/m", "--base-url", url];

function expectToSay({ stdout, stderr }, words) {
  expect(stdout + stderr).toMatch(words);
  expect(stderr).not.toMatch(/^\s+at |FATAL|panicked/m);
}

/** Runs one step of a plan, with this config. */
function step(config, tool, args) {
  const warrant = capped({ "c.json": JSON.stringify(config), "plan.json": JSON.stringify([{ tool, args }]) });
  return warrant("plan", "plan.json", "--config", "c.json");
}

/** Makes the zip's directory say that its last file unpacks to this size. */
function claiming(bytes, archive) {
  archive.writeUInt32LE(bytes, archive.lastIndexOf("PK\x01\x02") + 24);
  return archive;
}

describe("past a limit, in 96 MB of heap, the command names it", () => {
  test("a question", async () => {
    const ended = await capped(DOCS)("ask", "why ".repeat(8200), "--docs", "docs");
    expectToSay(ended, /limit of 32 KB/);
    expect(ended.code).toBe(2);
  });

  test.each([
    ["size", `{}${" ".repeat(MB)}`, /limit of 1 MB/],
    ["depth", `{"rules": ${nested(100_000)}}`, /100 deep/],
  ])("a config's %s", async (_, config, words) => {
    const ended = await capped({ "c.json": config })("ask", "Why?", "--config", "c.json");
    expectToSay(ended, words);
    expect(ended.code).toBe(2);
  });

  test("tools", async () => {
    const server = `require("readline").createInterface(process.stdin).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      const tools = Array.from({ length: 2001 }, (_, at) => ({ name: "t" + at, inputSchema: { type: "object" } }));
      const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "m", version: "1" } };
      const result = { initialize: hello, "tools/list": { tools } }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No" } }) }));
    })`;
    const config = { mcpServers: { many: { command: process.execPath, args: ["many.cjs"] } } };
    const warrant = capped({ "many.cjs": server, "c.json": JSON.stringify(config) });
    expectToSay(await warrant("ask", "Why?", "--config", "c.json"), /limit of 2,000 tools/);
  });

  test("calls in a turn, and the depth of their arguments", async () => {
    const many = Array.from({ length: 65 }, (_, at) => call("docs__semantic_search", { query: `refunds ${at}` }));
    const deep = call("docs__semantic_search", `{"query": ${nested(100_000)}}`);
    const model = await modelEndpoint([{ calls: many }, { calls: [deep] }, { text: `${FACT} [S1]` }]);
    const ended = await capped(DOCS)(...ASK, ...modelFlags(model));
    expectToSay(ended, /limit of 64 calls/);
    expectToSay(ended, /limit of 100 deep/);
    expect(ended.stdout).toContain(FACT);
  });

  test("a result", async () => {
    const config = { mcpServers: { library: libraryServer().entry } };
    expectToSay(await step(config, "library__ledger", { lines: 250_000 }), /limit of 10 MB/);
  });

  test("a page without an end", async () => {
    const { url, host } = await site(async (response) => {
      response.writeHead(200, { "content-type": "text/html" });
      while (!response.destroyed) await new Promise((sent) => response.write("word ".repeat(50_000), sent));
    });
    expectToSay(await step({ web: { allowHosts: [host] } }, "web__fetch_page", { url }), /limit of 10 MB/);
  });

  test("a document, packed or not, and the others are still read", async () => {
    const body = `<w:document>${" ".repeat(20 * MB)}</w:document>`;
    const bomb = (bytes) => claiming(bytes, zip({ "_rels/.rels": links(["officeDocument", "/m.xml"]), "m.xml": body }));
    const files = { "docs/huge.txt": "", "docs/bomb.docx": bomb(4000 * MB), "docs/liar.docx": bomb(1000) };
    const warrant = capped({ ...DOCS, ...files });
    truncateSync(join(warrant.cwd, "docs/huge.txt"), 200 * MB + 1);
    const { gaps } = (await warrant("index", "--docs", "docs", "--json")).json();
    const { answer } = (await warrant(...ASK, "--json")).json();
    expect(gaps.join("\n")).toMatch(/huge.txt: it is over the limit of 200 MB/);
    expect(gaps.join("\n")).toMatch(/bomb.docx: it is over the limit of 200 MB when unpacked/);
    expect(gaps.join("\n")).toMatch(/liar.docx: it is damaged/);
    expect(answer).toContain(FACT);
  });

  test("a Slack export that unpacks hugely", async () => {
    const bomb = claiming(4000 * MB, zip({ "channels.json": "[]", "general/2026-01-01.json": " ".repeat(MB) }));
    expectToSay(await capped({ "s.zip": bomb })("ask", "Why?", "--slack", "s.zip"), /limit of 200 MB/);
  });

  test("a PDF that would take hours, and the next one is still read", async () => {
    // Each form draws the next one twenty times.
    const stream = (head, ink) => `<<${head}/Length ${ink.length}>>\nstream\n${ink}\nendstream`;
    const uses = (next) => `/Resources<</Font<</F 3 0 R>>/XObject<</X ${next} 0 R>>>>`;
    const forms = Array.from({ length: 9 }, (_, at) =>
      stream(`/Subtype/Form/BBox[0 0 9 9]${uses(7 + at)}`, `BT /F 9 Tf (a) Tj ET ${at < 8 ? "/X Do ".repeat(20) : ""}`),
    );
    const slow = `${pdf([[["a) Tj ET /X Do BT (b"]]])}`
      .replace("/Resources<</Font<</F 3 0 R>>>>", uses(6))
      .replace("trailer", `${forms.map((form, at) => `${6 + at} 0 obj\n${form}\nendobj\n`).join("")}trailer`);
    const warrant = commandIn({ "docs/a.pdf": slow, "docs/b.pdf": pdf([[[FACT]]]) });
    expectToSay(await warrant("index", "--docs", "docs"), /a.pdf.*limit of 10 seconds/);
    const { answer } = (await warrant(...ASK, "--json")).json();
    expect(answer).toContain(FACT);
  });
});

describe("a run keeps its ceiling", () => {
  const wire = { command: process.execPath, args: [fromRoot("src/testing/servers/wire.mjs")], trustHints: true };
  const FINISH = { text: "I could not find it." };

  test("over a document line that only looks like a list of citations", async () => {
    const warrant = commandIn({ "docs/refunds.md": `Refunds take 30 days (S1${" -".repeat(40)} at most.` });
    expect((await warrant(...ASK)).stdout).toContain("Refunds take 30 days");
  });

  test("over a reply that only looks like a table's rule", async () => {
    const model = await modelEndpoint([SEARCH, { text: `${FACT} [S1]\n\n|${"-".repeat(600_000)}x` }]);
    expect((await commandIn(DOCS)(...ASK, ...modelFlags(model), "--json")).json().answer).toContain(FACT);
  });

  test("over many tools whose patterns never end", async () => {
    const calls = Array.from({ length: 30 }, (_, at) => call(`wire__slow${at}`, { code: `${"a".repeat(60)}!` }));
    // Half a second for each would use up the time for research, and then none would be sent.
    const { outcomes } = await askScripted([{ calls }, FINISH], { mcpServers: { wire }, budget: { seconds: 19 } });
    expect(outcomes).toEqual(Array(30).fill("ok"));
  });

  test("over a result of 150,000 objects, and says what it left unread", async () => {
    const calls = [call("wire__objects", { count: 150_000 })];
    const { result, events } = await askScripted([{ calls }, FINISH], { mcpServers: { wire } });
    expect(result.gaps).toEqual([expect.stringMatching(/wire__objects is over the limit of 20,000 passages/)]);
    expect(events.find(({ type }) => type === "call_ended").found).toHaveLength(20_000);
  });

  test("an action whose result is too large has an unknown outcome, and its server lives on", async () => {
    const turns = ["pid", "huge_action", "pid"].map((tool) => ({ calls: [call(`wire__${tool}`)] }));
    const { outcomes, told } = await askScripted([...turns, FINISH], { mcpServers: { wire } }, { approve: () => true });
    expect(outcomes).toEqual(["ok", "unknown", "ok"]);
    expect(told).toContain("limit of 10 MB");
    expect(told.match(/This is process \d+/g)).toHaveLength(1);
  });

  test("a file that would exhaust memory costs only itself", async () => {
    const paragraph = "word ".repeat(2_100_000);
    // Text that does not pack, so that the other limits are reached first.
    const noise = `<!--${randomBytes(200_000).toString("hex")}-->`;
    const word = (body) => office(`<w:document>${body}</w:document>`);
    const sheet = (body) => office('<workbook><sheet name="A" r:id="r0"/></workbook>', [["worksheet", body]]);
    const slide = (body) =>
      office('<presentation><sldIdLst><sldId r:id="r0"/></sldIdLst></presentation>', [["slide", body]]);
    const refused = {
      "packed.docx": [word(`<w:p><w:t>${paragraph}</w:t></w:p>`), "200 times its size"],
      "long.docx": [word(`${noise}<w:p><w:t>${paragraph}</w:t></w:p>`), "in one paragraph"],
      "runs.docx": [
        word(`${noise}<w:p>${`<w:t>${"word ".repeat(1000)}</w:t>`.repeat(2100)}</w:p>`),
        "in one paragraph",
      ],
      "long.odt": [zip({ "content.xml": `<text>${noise}<p>${paragraph}</p></text>` }), "in one paragraph"],
      "long.xlsx": [sheet(`${noise}<row><c t="str"><v>${paragraph}</v></c></row>`), "in one paragraph"],
      "many.pptx": [slide(`<sld>${"<a/>".repeat(2_000_001)}</sld>`), "2,000,000 elements"],
      "many.html": ["<br>".repeat(2_000_001), "2,000,000 elements"],
      "long.html": [paragraph, "in one paragraph"],
      "long.csv": [paragraph, "in one paragraph"],
      "long.txt": [paragraph, "in one paragraph"],
      "many.txt": ["a\n".repeat(2_000_001), "2,000,000 lines"],
      "many.md": ["# a\n".repeat(300_000), "250,000 passages"],
    };
    const files = Object.fromEntries(Object.entries(refused).map(([name, [bytes]]) => [`docs/${name}`, bytes]));
    const warrant = commandIn({ ...DOCS, ...files }, { NODE_OPTIONS: "--max-old-space-size=768" });
    const { stdout, stderr } = await warrant("index", "--docs", "docs");
    for (const [name, [, limit]] of Object.entries(refused))
      expect(stdout + stderr).toMatch(RegExp(`${name}: .*${limit}`));
    expect((await warrant(...ASK)).stdout).toContain(FACT);
  });
});

describe("on a machine in trouble", () => {
  /** From now on the process can write to no file. */
  const fillDisk = ({ pid }) => execFileSync("prlimit", [`--pid=${pid}`, "--fsize=1"]);
  const onLinux = test.runIf(process.platform === "linux");

  onLinux("an answer that cannot be saved is still printed", async () => {
    const model = await modelEndpoint((_, at) => {
      if (at === 0) return SEARCH;
      fillDisk(asking.child);
      return { text: `${FACT} [S1]` };
    });
    const asking = capped(DOCS)(...ASK, ...modelFlags(model), "--json");
    const ended = await asking;
    expect(ended.json()).toMatchObject({ answer: `${FACT} [S1]`, status: "partial" });
    expectToSay(ended, /was not saved. Cannot write to .*runs.db.*disk has room/);
  });

  onLinux("a run that fills the disk sends no more calls, and can be resumed", async () => {
    const model = await modelEndpoint((_, at) => {
      if (at === 0) fillDisk(asking.child);
      return at < 2 ? SEARCH : { text: `${FACT} [S1]` };
    });
    const warrant = capped(DOCS);
    const asking = warrant(...ASK, ...modelFlags(model));
    const ended = await asking;
    expectToSay(ended, /Cannot write to .*runs.db/);
    expect([ended.code, model.requests.length]).toEqual([1, 1]);
    expect((await warrant("resume", /warrant resume (\S+)`/.exec(ended.stderr)[1])).stdout).toContain(FACT);
  });

  onLinux("an index that does not fit is named, and finished later", async () => {
    const warrant = capped({ ...DOCS, "docs/long.md": "Pears are kept in crates.\n\n".repeat(20_000) });
    const args = ["--fsize=200000", process.execPath, cliPath(), ...ASK];
    const child = spawn("prlimit", args, { cwd: warrant.cwd, env: plainEnv(warrant.home) });
    expectToSay({ stdout: "", stderr: await text(child.stderr) }, /Cannot use the index .*disk has room/);
    expect((await warrant(...ASK)).stdout).toContain(FACT);
  });

  onLinux("a read-only home is named before the model is paid", async () => {
    const model = await modelEndpoint([SEARCH]);
    const [cwd, home] = [scratch(DOCS), scratch()];
    chmodSync(home, 0o555);
    // Root may write anywhere, unless it gives that right up.
    const stepDown = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const [program, ...args] = [...stepDown, process.execPath, cliPath(), ...ASK, ...modelFlags(model)];
    const child = spawn(program, args, { cwd, env: plainEnv(home) });
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expectToSay({ stdout: "", stderr }, /permission denied.*WARRANT_HOME/);
    expect([code, model.requests.length]).toEqual([2, 0]);
  });

  test.each([0, 4096])("an index that is damaged from byte %d is named, and rebuilt once deleted", async (from) => {
    const warrant = capped(DOCS);
    await warrant(...ASK);
    const folder = join(warrant.home, "index");
    const holders = readdirSync(folder)
      .map((name) => join(folder, name))
      .filter((path) => readFileSync(path).includes(FACT));
    for (const path of holders) writeFileSync(path, readFileSync(path).fill(7, from));
    const ended = await warrant(...ASK);
    expectToSay(ended, /Delete that file, and it will be rebuilt/);
    rmSync(/\S+\.db/.exec(ended.stderr)[0]);
    expect((await warrant(...ASK)).stdout).toContain(FACT);
    expect((await warrant("runs")).stdout.match(/answered/g)).toHaveLength(2);
  });

  test.each(["stdout", "stderr"])("a closed %s loses no run", async (stream) => {
    const warrant = capped(DOCS);
    const child = spawn(process.execPath, [cliPath(), ...ASK], { cwd: warrant.cwd, env: plainEnv(warrant.home) });
    child[stream].destroy();
    const other = stream === "stdout" ? child.stderr : child.stdout;
    const [said, [code]] = await Promise.all([text(other), once(child, "close")]);
    expectToSay({ stdout: "", stderr: said }, stream === "stdout" ? /warrant show/ : FACT);
    expect(code).toBe(0);
    expect((await warrant("runs")).stdout).toContain("answered");
  });

  test("with no network, the first ask answers by keywords", async () => {
    const hub = await site(() => {});
    const env = { WARRANT_EMBEDDINGS: "on", HF_ENDPOINT: hub.url, XDG_CACHE_HOME: scratch(), HOME: scratch() };
    const { status, notices } = (await capped(DOCS, env)(...ASK, "--json")).json();
    expect(status).toBe("answered");
    expect(notices).toContainEqual(expect.stringMatching(/^The search went by words alone.*did not respond/));
  });
});

function plainEnv(home) {
  return { PATH: process.env.PATH, WARRANT_HOME: home, WARRANT_EMBEDDINGS: "off", WARRANT_ENTAILMENT: "off" };
}
