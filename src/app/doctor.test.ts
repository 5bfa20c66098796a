import { expect, it } from "vitest";
import { commandIn } from "../testing/command.ts";
import { handshakeServer, libraryServer } from "../testing/harness.ts";
import { modelEndpoint } from "../testing/model-endpoint.ts";
import { slackApi } from "../testing/slack-api.ts";

it("reports every part, and lets no fault hide another", async () => {
  const { url } = await modelEndpoint([{ status: 401 }]);
  const { apiUrl } = await slackApi({ channels: [], messages: [] });
  const mcpServers = {
    modern: libraryServer().entry,
    old: handshakeServer(),
    broken: handshakeServer("broken", { env: { API_TOKEN: "hunter2-hunter2" } }),
    unset: { command: "x", env: { TOKEN: "${CRM_TOKEN}" } },
  };
  const rules = [
    { tool: "modern__brun", then: "allow" },
    { tool: "modern__burn", then: "deny" },
  ];
  const config = {
    model: "chat/m",
    baseUrl: url,
    docs: "notes",
    slack: { token: "xoxp-revoked", apiUrl },
    mcpServers,
    rules,
  };
  const { code, stdout } = await commandIn({ "w.json": JSON.stringify(config), "notes/a.pdf": "no PDF" })(
    "doctor",
    "--config",
    "w.json",
  );
  expect(code).toBe(1);
  for (const finding of [
    /✓ modern\n {2}MCP 2026-07-28 \(stateless\), started in [\d.]+ s; 7 tools \(6 reads\), \d+ tokens/,
    /✓ old\n {2}MCP 2025-06-18 \(handshake\)/,
    /✗ broken\n.*code 3.*\n {2}│ Error: the token \[secret\] was refused\n.*\n {2}- Run its command/,
    /✗ unset\n.*CRM_TOKEN/,
    /! index\n.*\n.*notes\/a.pdf/,
    /✗ Slack token\n.*revoked/,
    /✗ model\n.*CHAT_API_KEY/,
    /! rules\n {2}1 rule for no tool\n.*modern__brun/,
  ]) {
    expect(stdout).toMatch(finding);
  }
});

it("passes a set-up that works", async () => {
  const { url } = await modelEndpoint([{ text: "OK" }]);
  const { code, json } = await commandIn({ "notes/a.md": "Hello." })(
    "doctor",
    "--docs",
    "notes",
    "--model",
    "ollama/m",
    "--base-url",
    url,
    "--json",
  );
  expect([code, json().findings.map(({ subject, state }) => `${subject} ${state}`)]).toEqual([
    0,
    ["docs ok", "index ok", "model ok", "ranking ok", "entailment ok"],
  ]);
});
