import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { cliPath, commandIn } from "../testing/command.ts";
import { call } from "../testing/harness.ts";
import { deskFor, FACT, served } from "../testing/served.ts";

const RESEARCH = { name: "research", arguments: { question: "When does the library open?" } };
const SEARCH = call("library__search", { query: "hours" });
const PATIENT = { timeout: 20_000 };

const argsOf = ({ config }) => [cliPath(), "mcp", "research", "--config", config];
const overHttp = ({ url, token }) =>
  new StreamableHTTPClientTransport(new URL("/mcp", url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
const TRANSPORTS = {
  stdio: (desk) => new StdioClientTransport({ command: process.execPath, args: argsOf(desk), env: desk.env }),
  port: async (desk) => overHttp(await served(desk, "mcp", "research")),
  serve: async (desk) => overHttp(await served(desk, "serve")),
};

async function clientOf(desk, way, era = "legacy") {
  const mode = era === "modern" ? "auto" : era;
  const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode } });
  await client.connect(await TRANSPORTS[way](desk));
  onTestFinished(() => client.close());
  expect(client.getProtocolEra()).toBe(era);
  return client;
}

function amend({ config }, change) {
  const settings = JSON.parse(readFileSync(config, "utf8"));
  writeFileSync(config, JSON.stringify({ ...settings, ...change(settings) }));
}

test.each([
  ["stdio", "legacy"],
  ["stdio", "modern"],
  ["port", "modern"],
  ["serve", "legacy"],
  ["serve", "modern"],
])("by %s, a %s client gets progress, checked claims and sources", async (way, era) => {
  const client = await clientOf(await deskFor([{ calls: [SEARCH] }, { text: `${FACT} [S1]` }]), way, era);
  expect((await client.listTools()).tools).toMatchObject([{ name: "research", annotations: { readOnlyHint: true } }]);
  const progress = [];
  const result = await client.callTool(RESEARCH, { onprogress: ({ message }) => progress.push(message) });
  expect(result.structuredContent).toMatchObject({
    status: "answered",
    claims: [{ sources: ["S1"], verdict: expect.stringMatching(/^(quoted|matched)$/) }],
    sources: [{ id: "S1", text: FACT }],
  });
  expect(result.content[0].text).toContain(`> ${FACT}`);
  expect(progress).toContain("Calling library__search");
});

test("it names each claim's doubt, as text and as data", async () => {
  const text = `${FACT.replace(/\d+/, "11")} [S1]\n\nPenguins run the cafeteria.`;
  const client = await clientOf(await deskFor([{ calls: [SEARCH] }, { text }]), "stdio");
  const { structuredContent, content } = await client.callTool(RESEARCH);
  expect(structuredContent.claims).toMatchObject([{ doubt: "contradicted" }, { doubt: "unsupported" }]);
  expect(content[0].text).toMatch(/\[unverified: contradicted; .*\n- contradicted \(.*\n- unsupported \(/s);
});

test("it takes no action, though a rule allows one", async () => {
  const desk = await deskFor([{ calls: [call("library__burn", { book: "Emma" })] }, { text: "Done." }]);
  amend(desk, () => ({ rules: [{ tool: "*", then: "allow" }] }));
  const { structuredContent } = await (await clientOf(desk, "stdio")).callTool(RESEARCH);
  expect(structuredContent.status).toBe("no_sources");
  expect(desk.library.calls("burn")).toEqual([]);
});

test("a run that pauses is reported, and left for a person", async () => {
  const desk = await deskFor([{ calls: [SEARCH] }]);
  amend(desk, () => ({ rules: [{ tool: "library__search", then: "ask" }] }));
  const { structuredContent } = await (await clientOf(desk, "stdio")).callTool(RESEARCH);
  expect(structuredContent).toMatchObject({ status: "paused", gaps: [expect.stringContaining("library__search")] });
  expect(desk.library.calls("search")).toEqual([]);
});

test.each([
  ["stdio", "legacy", "cancelling"],
  ["serve", "modern", "cancelling"],
  ["serve", "legacy", "closing"],
])("by %s, a %s client stops the run by %s", async (way, era, how) => {
  const desk = await deskFor([{ calls: [call("library__wait", { ms: 60_000 })] }]);
  const client = await clientOf(desk, way, era);
  const cancelling = new AbortController();
  const called = client.callTool(RESEARCH, { signal: cancelling.signal }).catch(() => {});
  await expect.poll(() => desk.library.calls("wait"), PATIENT).toHaveLength(1);
  await (how === "closing" ? client.close() : cancelling.abort());
  await called;
  await expect.poll(desk.library.journal, PATIENT).toContain("cancelled");
  expect((await commandIn({}, desk.env)("runs", "--json")).stdout).toContain('"stopped"');
});

test("a Warrant that is its own server does not start itself without end", async () => {
  const desk = await deskFor([{ calls: [SEARCH] }, { text: `${FACT} [S1]` }]);
  const self = { command: process.execPath, args: argsOf(desk), env: desk.env };
  amend(desk, ({ mcpServers }) => ({ mcpServers: { ...mcpServers, self } }));
  const { structuredContent } = await (await clientOf(desk, "stdio")).callTool(RESEARCH);
  expect(structuredContent.gaps.join()).toContain("a server of itself");
  expect(desk.library.pids()).toHaveLength(1);
});

test("a server that lists its own endpoint asks itself no deeper than its limit of runs", async () => {
  const desk = await deskFor(({ messages }) =>
    messages.some(({ role }) => role === "tool")
      ? { text: "Done." }
      : { calls: [call("self__research", RESEARCH.arguments)] },
  );
  // A first start finds a free port, and makes the token.
  const { url, token, child } = await served(desk, "serve");
  child.kill();
  await once(child, "exit");
  const self = { url: `${url}/mcp`, headers: { authorization: `Bearer ${token}` }, trustHints: true };
  amend(desk, () => ({ mcpServers: { self } }));
  const { send } = await served({ ...desk, port: new URL(url).port }, "serve", "--at-once", "3");
  const { run } = (await send("/api/runs", { body: RESEARCH.arguments })).body;
  await send(`/api/runs/${run}/events`);
  const { runs } = (await send("/api/runs")).body;
  expect(runs.map(({ status }) => status === "running")).toEqual([false, false, false]);
});

test("with no answer, a client gets the nearest passages, headed as no answer", async () => {
  const client = await clientOf(await deskFor([{ calls: [SEARCH] }, { text: "I could not find it." }]), "serve");
  const { structuredContent, content } = await client.callTool(RESEARCH);
  expect(structuredContent).toMatchObject({ status: "no_sources", sources: [], nearest: [{ text: FACT }] });
  expect(content[0].text).toMatch(/Nearest passages \(not an answer\):\n.*\n> /);
});
