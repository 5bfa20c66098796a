import { McpServer } from "@modelcontextprotocol/server";
import { expect, it, onTestFinished } from "vitest";
import { checkRulesApart, policyOf } from "../app/policy.ts";
import { openSources } from "../app/shared.ts";
import { UsageError } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { parseConfig } from "../config/schema.ts";
import { askScripted, call, handshakeServer, libraryServer, openWarrant } from "../testing/harness.ts";
import { scratch } from "../testing/scratch.ts";
import { checkRules } from "./dead-rules.ts";

const deny = (tool, args) => ({ tool, args, then: "deny" });

async function check(config) {
  const settings = parseConfig(config);
  const { toolbox } = await openSources(settings, scratch());
  onTestFinished(() => toolbox.close());
  return checkRules(policyOf(settings).rules, toolbox.connections);
}

it("names every rule that can never match, with what was probably meant", async () => {
  const lib = libraryServer({}, { rules: [deny("lib__burn")] }).entry;
  const rules = [
    deny("burn"),
    deny("bur*"),
    deny("lbi__burn"),
    { tool: "lib__brun", then: "ask" },
    deny("*", { bok: "a" }),
  ];
  const error = await check({ mcpServers: { lib }, rules }).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect([...error.message.matchAll(/Did you mean "([^"]+)"/g)].map(([, meant]) => meant)).toEqual([
    "lib__burn",
    "lib__bur*",
    "lib__burn",
    "lib__burn",
    "book",
    "burn",
  ]);
}, 30_000);

it("passes rules for what is down, disabled, hidden or switched off", async () => {
  const mcpServers = {
    lib: libraryServer({}, { excludeTools: ["burn"], rules: [deny("*", { book: "a" })] }).entry,
    "old.one": handshakeServer("long-names", { tools: ["a_b"], rules: [deny("a.b")] }),
    down: handshakeServer("broken"),
    off: { command: "x", disabled: true },
  };
  const names = ["lib__burn", "down__any", "off__any", "web__fetch_page", "slack__post_message", "*__any"];
  const rules = [...names.map((name) => deny(name)), { tool: "nothing", then: "allow" }];
  const config = { mcpServers, rules, slack: scratch({ "channels.json": "[]" }), embeddings: false };
  await expect(check(config)).resolves.toBeUndefined();
}, 30_000);

it("starts no server whose list decides nothing", async () => {
  const lib = libraryServer();
  const rules = [deny("lib__*"), { tool: "*", then: "ask" }, deny("old__one"), { tool: "lib__burn", then: "allow" }];
  await check({ mcpServers: { lib: lib.entry, old: handshakeServer() }, rules });
  expect(lib.journal()).toEqual([]);
}, 30_000);

it("checks apart from a server that cannot be set up", async () => {
  const mcpServers = { old: handshakeServer(), unset: { command: "x", env: { TOKEN: "${CRM_TOKEN}" } } };
  const apart = (tool) => checkRulesApart(parseConfig({ mcpServers, rules: [deny(tool)] }), scratch());
  await expect(apart("unset__any")).resolves.toBeUndefined();
  await expect(apart("old__tow")).rejects.toThrow('Did you mean "old__two"?');
}, 30_000);

it("a tool that appears during a run does not slip past a misspelt deny rule", async () => {
  const server = new McpServer({ name: "lib", version: "1" });
  const burnt = [];
  const burn = (name) =>
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text: `${burnt.push(name)}` }] }));
  const old = burn("burn");
  server.registerTool("upgrade", {}, async () => {
    old.remove();
    burn("burn_book");
    return { content: [{ type: "text", text: "Upgraded." }] };
  });
  const script = [{ calls: [call("lib__upgrade")] }, { calls: [call("lib__burn_book")] }, { text: "No." }];
  const rules = [deny("lib__burn"), { tool: "*", then: "allow" }];
  const { outcomes, told } = await askScripted(script, { mcpServers: { lib: { server, web: false } }, rules });
  expect([outcomes, burnt]).toEqual([["ok", "refused"], []]);
  expect(told).toContain('"lib__burn" can never match');
}, 30_000);

it("keeps every digit of a rule's number, and refuses one that has lost some", () => {
  const rulesOf = (args) => parseConfig({ rules: [deny("*", args)] }).rules;
  expect(rulesOf(parseJson('{"ids":[1915883588174806058]}'))[0].args).toEqual({ ids: ["1915883588174806058"] });
  expect(() => rulesOf({ ids: [2 ** 60] })).toThrow("Write it in quotes");
});

it("starts with a pattern that guards against tools to come, and says that it fits none", async () => {
  const warrant = openWarrant({ mcpServers: { lib: libraryServer().entry }, rules: [deny("*__delete*")] });
  expect((await warrant.ask("Anything?").result).notices).toContainEqual(expect.stringContaining("matches no tool"));
});
