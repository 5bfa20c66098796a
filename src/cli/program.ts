import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../base/version.ts";
import { withHeadStart } from "../encoders/head-start.ts";
import { SOURCES, STANDALONE_ONLY } from "../sources/registry.ts";
import {
  amount,
  repeated,
  whole,
  withFlagsOf,
  withGate,
  withJson,
  withModel,
  withResult,
  withSources,
} from "./options.ts";

// Each command's code is loaded when it runs, so that none pays for the others.
export const program = new Command("warrant")
  .description("Answers from your documents, Slack and any MCP server, with every claim checked against its source.")
  .version(VERSION)
  .exitOverride();

const equipped = (name: string) => withGate(withModel(withSources(program.command(name))));
const running = (name: string) => withResult(equipped(name));
const serving = (name: string) => equipped(name).option("--at-once <runs>", "runs at once (default: 200)", whole);
const logged = (name: string) => program.command(name).option("--config <file>", "a config that keeps runs elsewhere");
const reopening = (name: "approve" | "deny" | "resume") =>
  withResult(withSources(program.command(name)))
    .argument("<run>")
    .action(async (run, options) => (await import("./commands/run.ts")).reopen(name, run, options));

running("ask")
  .description("answer a question, with sources")
  .argument("<question...>")
  .action((words, options) =>
    withHeadStart(async () => (await import("./commands/run.ts")).ask(words.join(" "), options)),
  );

running("chat")
  .description("hold a conversation, with follow-ups")
  .action(async (options) => (await import("./commands/run.ts")).chat(options));

running("plan")
  .description("check a written plan, then run it")
  .argument("<file>", 'JSON: [{"tool": "alias__name", "args": {…}}, …]')
  .option("--check", "only check it")
  .addOption(new Option("--on-refusal <what>", "when a step is refused").choices(["stop", "skip"]).default("stop"))
  .action(async (file, options) => (await import("./commands/run.ts")).plan(file, options));

reopening("approve")
  .description("say yes to what a paused run waits for, and continue it")
  .option("--question <id>", "only this question, as it was shown")
  .option("--call <id>", "only this call")
  .option("--input <json>", "the answer to a server's form");

reopening("deny")
  .description("say no to what a paused run waits for, and continue it")
  .option("--question <id>", "only this question, as it was shown")
  .option("--call <id>", "only this call")
  .option("--reason <text>", "why, for the model")
  .option("--cancel", "cancel a server's question, in place of declining it");

reopening("resume").description("continue a run after a crash, a stop or an outage");

withJson(program.command("permissions"))
  .description("list the answers that Warrant remembers")
  .option("--revoke <name>", "forget those for an alias or an alias__tool")
  .action(async (options) => (await import("./commands/access.ts")).permissions(options));

withJson(withSources(program.command("tools")))
  .description("list the tools of every source")
  .option("--for <question>", "rank them for a question")
  .action(async (options) => (await import("./commands/sources.ts")).tools(options));

withJson(withSources(program.command("index")))
  .description("bring the index of documents and Slack up to date")
  .action(async (options) => (await import("./commands/sources.ts")).index(options));

withJson(withSources(program.command("search")))
  .description("search documents and Slack, with no model")
  .argument("<query...>")
  .option("--limit <hits>", "how many, at most 100", whole, 10)
  .action((words, options) =>
    withHeadStart(async () => (await import("./commands/sources.ts")).search(words.join(" "), options)),
  );

withJson(program.command("verify"))
  .description("check claims against their sources, with no language model")
  .option("--config <file>", "a config that names the entailment model")
  .argument("<file>", 'JSON Lines: {"claim": …, "source": …}, or - for stdin')
  .action(async (file, options) => (await import("./commands/verify.ts")).verify(file, options));

program
  .command("init")
  .description("write a warrant.json, with the servers that other hosts already have")
  .option("--docs <folder>", "a folder of documents (repeatable)", repeated)
  .option("--yes", "import all that is found, without asking")
  .action(async (options) => (await import("./commands/init.ts")).init(options));

withJson(withModel(withSources(program.command("doctor"))))
  .description("test each server, the model and the index")
  .action(async (options) => (await import("./commands/sources.ts")).doctor(options));

program
  .command("login")
  .description("sign in to a remote server")
  .argument("<alias>")
  .option("--config <file>", "a config (default: ./warrant.json, once confirmed)")
  .option("--logout", "forget its credentials")
  .action(async (alias, options) => (await import("./commands/access.ts")).login(alias, options));

withJson(logged("runs"))
  .description("list past runs, newest first")
  .option("--limit <runs>", "how many", whole, 20)
  .action(async (options) => (await import("./commands/history.ts")).runs(options));

withJson(logged("show"))
  .description("print a run's trace and answer")
  .option("--markdown", "export the answer with its passages")
  .argument("<run>")
  .action(async (run, options) => (await import("./commands/history.ts")).show(run, options));

logged("forget")
  .description("erase a run")
  .argument("<run>")
  .action(async (run, options) => (await import("./commands/history.ts")).forget(run, options));

serving("serve")
  .description("serve the page, the HTTP API and the MCP endpoint")
  .option("--port <port>", "0 takes any free port", amount, 7420)
  .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
  .option("--public-url <url>", "where people reach it, as through a proxy", origin)
  .option("--no-worker", "leave the runs to `warrant worker`")
  .action(async (options) => (await import("./commands/serve.ts")).serve(options));

serving("worker")
  .description("take runs from a shared PostgreSQL database")
  .action(async (options) => (await import("./commands/serve.ts")).worker(options));

withJson(program.command("people"))
  .description("list, add or remove the people of a shared server")
  .addArgument(new Argument("[verb]").choices(["add", "remove"]))
  .argument("[name]")
  .option("--config <file>", "a config (default: ./warrant.json, once confirmed)")
  .action(async (verb, name, options) => (await import("./commands/access.ts")).people(verb, name, options));

withFlagsOf(STANDALONE_ONLY, serving("mcp"))
  .description("serve a built-in server, or Warrant's own research, to any MCP host")
  .addArgument(
    new Argument("<server>").choices([...SOURCES, ...STANDALONE_ONLY].map(({ alias }) => alias).concat("research")),
  )
  .option("--port <port>", "serve Streamable HTTP on loopback, in place of stdio", amount)
  .action(async (server, options) => (await import("./commands/mcp.ts")).mcp(server, options));

function origin(value: string): URL {
  const url = URL.parse(value);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new InvalidArgumentError("Give an address with no path, such as https://warrant.example.com.");
  return url;
}
