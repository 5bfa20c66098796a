import { isAbsolute } from "node:path";
import type { Rule } from "../approval/rules.ts";
import { reasonOf } from "../base/errors.ts";
import { matchesGlob } from "../base/glob.ts";
import type { Settings } from "../config/schema.ts";
import { serverSpec } from "../config/servers.ts";
import type { Job } from "../encoders/models.ts";
import type { OnDemand } from "../encoders/on-demand.ts";
import { unknownPriceNotice } from "../llm/prices.ts";
import type { Connection } from "../mcp/connection.ts";
import { Toolbox } from "../mcp/toolbox.ts";
import { Permissions } from "../run/calls/permissions.ts";
import { asSentence, count } from "../text/phrases.ts";
import type { BuiltIns } from "./built-ins.ts";
import { catalogueOf } from "./catalogue.ts";
import { BRIEF_WAIT_MS, refreshIndex } from "./indexing.ts";
import { entailerFor, rankerFor } from "./local-models.ts";
import { checkRulesApart, policyOf } from "./policy.ts";
import { readBuiltIn } from "./search.ts";
import { openModel, openSources, type Sources } from "./shared.ts";

/** `notes` say what to do. */
export type Finding = {
  subject: string;
  state: "ok" | "warning" | "failed";
  summary: string;
  notes: string[];
  stderr?: string;
};

function finding(subject: string, state: Finding["state"], summary: string, ...notes: string[]): Finding {
  return { subject, state, summary, notes };
}

/** Long enough for `npx` or `uvx` to download a server. */
const FIRST_START_SECONDS = 120;
const MODEL_MS = 60_000;
const SLOW_RUNTIME =
  "The native runtime is several times quicker. To get it, install Warrant again with ONNXRUNTIME_NODE_INSTALL=skip set.";

/** Tests each part on its own, so that one fault hides no other. */
export async function examine(settings: Settings, home: string, signal: AbortSignal): Promise<Finding[]> {
  await checkRulesApart(settings, home, signal);
  const names: string[] = [];
  const servers = Object.entries(settings.mcpServers ?? {}).map(([alias, server]) =>
    attempt(alias, async () => {
      const spec = await serverSpec(alias, server, settings.root ?? ".", home);
      const toolbox = new Toolbox([{ ...spec, startSeconds: server.startSeconds ?? FIRST_START_SECONDS }]);
      signal.addEventListener("abort", () => toolbox.close());
      return examineServers(toolbox, home, names, spec.startSeconds).finally(() => toolbox.close());
    }),
  );
  const builtIns = attempt("built-in sources", async () => {
    const { toolbox, builtIns } = await openSources({ ...settings, mcpServers: {} }, home);
    try {
      const servers = await examineServers(toolbox, home, names);
      const checks = await runHealthChecks({ toolbox, builtIns }, signal);
      return [...servers, ...(await examineIndex(builtIns, checks, signal)), ...checks];
    } finally {
      await toolbox.close();
      await builtIns.close();
    }
  });
  const findings = (
    await Promise.all([...servers, builtIns, attempt("model", () => examineModel(settings, signal))])
  ).flat();
  const idle = policyOf(settings).rules.filter((rule) => !names.some((name) => matchesGlob(rule.tool, name)));
  const unknownTool = ({ tool }: Rule) => `"${tool}" fits no name that \`warrant tools\` lists.`;
  if (idle.length > 0)
    findings.push(finding("rules", "warning", `${count(idle.length, "rule")} for no tool`, ...idle.map(unknownTool)));
  if (findings.length === 1)
    findings.push(finding("sources", "warning", "none", "Run `warrant init`, or give --docs FOLDER."));
  return [
    ...findings,
    ...(await attempt("ranking", () => examineRanking(settings, signal))),
    ...(await attempt("entailment", () => examineEntailment(settings, signal))),
  ];
}

async function attempt(subject: string, test: () => Promise<Finding[]>): Promise<Finding[]> {
  return test().catch((error) => [finding(subject, "failed", reasonOf(error))]);
}

async function examineServers(
  toolbox: Toolbox,
  home: string,
  names: string[],
  usualSeconds = Infinity,
): Promise<Finding[]> {
  const started = performance.now();
  await toolbox.start();
  const seconds = (performance.now() - started) / 1000;
  return toolbox.connections.map((connection) => {
    const { spec, outage, listing, stderr } = connection;
    if (outage) return { ...finding(spec.alias, "failed", asSentence(outage), adviceOn(connection)), stderr };
    const { tools } = catalogueOf(toolbox, toolbox.toolsOf(connection), new Permissions(home));
    names.push(...tools.map(({ name }) => name), ...listing.tools.map(({ name }) => `${spec.alias}__${name}`));
    const reads = tools.filter(({ kind }) => kind === "read").length;
    const doubted = tools.filter(({ kind, hints }) => kind === "action" && hints.readOnlyHint).length;
    const era =
      spec.launch.kind === "in-process"
        ? "built in"
        : `MCP ${connection.protocol} (${connection.isModern ? "stateless" : "handshake"}), started in ${seconds.toFixed(1)} s`;
    const warnings = [
      ...listing.warnings.map((warning) => `Note that ${warning}.`),
      ...(seconds > usualSeconds
        ? [`A run waits only ${usualSeconds} s for it. If it is always this slow, raise "startSeconds".`]
        : []),
      ...(toolbox.toolsOf(connection).length === 0 ? ['It offers no tool. Check its "tools" setting.'] : []),
    ];
    const hint = `${count(doubted, "tool")} claim to only read. They ask until you review them at a terminal, or set "trustHints".`;
    const size = tools.reduce((sum, { tokens }) => sum + tokens, 0);
    const summary = `${era}; ${count(tools.length, "tool")} (${count(reads, "read")}), ${count(size, "token")}`;
    const notes = doubted > 0 ? [...warnings, hint] : warnings;
    return finding(spec.alias, warnings.length > 0 ? "warning" : "ok", summary, ...notes);
  });
}

function adviceOn({ spec: { launch, alias } }: Connection): string {
  if (launch.kind === "http")
    return `Check its "url" and "headers", and that it is up. If it wants a sign-in: warrant login ${alias}`;
  return 'Run its command in a terminal. If it works there, give what it needs in "env": a server inherits few variables.';
}

async function runHealthChecks({ toolbox, builtIns }: Sources, signal: AbortSignal): Promise<Finding[]> {
  const checks = builtIns.opened.map(({ source, settings, server }) =>
    attempt(source.alias, async () => {
      const call = async (name: string, args: Record<string, unknown>) => {
        const tool = toolbox.find(`${source.alias}__${name}`);
        const read = tool && (await readBuiltIn(tool, args, signal));
        return read && ("error" in read ? read : {});
      };
      const health = await source.check?.(settings, { server, signal, call });
      return health ? [finding(health.subject, health.ok ? "ok" : "failed", health.summary)] : [];
    }),
  );
  return (await Promise.all(checks)).flat();
}

/** Leaves out the gaps that a health check has already `reported`. */
async function examineIndex(builtIns: BuiltIns, reported: Finding[], signal: AbortSignal): Promise<Finding[]> {
  if (!builtIns.index) return [];
  const { gaps, vectors } = await refreshIndex(builtIns, () => {}, signal, BRIEF_WAIT_MS);
  const unfinished = !vectors || vectors.missing > 0 || vectors.problem;
  const notes = [
    ...gaps.filter((gap) => !reported.some(({ summary }) => summary === gap)).slice(0, 10),
    ...(unfinished ? [vectors?.problem ?? "Vectors are still missing. Run `warrant index`."] : []),
  ];
  return [finding("index", notes.length > 0 ? "warning" : "ok", "keyword search is up to date", ...notes)];
}

async function examineModel(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  const model = await openModel(settings);
  const advice = "For a language model, set a provider's key or give --model.";
  if (!model) return [finding("model", "ok", "quote, which needs no key", advice)];
  const started = performance.now();
  const outcome = await model.complete({
    system: "This is a test of the connection.",
    messages: [{ role: "user", text: "Reply with OK." }],
    tools: [],
    toolsOff: true,
    maxOutputTokens: 64,
    signal: AbortSignal.any([signal, AbortSignal.timeout(MODEL_MS)]),
    mayRetry: () => false,
    onText() {},
    onRetry() {},
  });
  if ("failure" in outcome) return [finding("model", "failed", outcome.failure.message)];
  const notes = model.cost(outcome.tokens) === null ? [unknownPriceNotice(model.name)] : [];
  const summary = `${model.name} answered in ${((performance.now() - started) / 1000).toFixed(1)} s`;
  return [finding("model", notes.length > 0 ? "warning" : "ok", summary, ...notes)];
}

async function examineRanking(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  const ranker = rankerFor(settings);
  if (!ranker) return [finding("ranking", "ok", "turned off, so passages are ranked by words alone")];
  return examineLocal("ranking", ranker.english, signal).finally(ranker.close);
}

async function examineEntailment(settings: Settings, signal: AbortSignal): Promise<Finding[]> {
  const entailer = entailerFor(settings);
  if (!entailer) return [finding("entailment", "ok", "turned off, so claims are checked by words alone")];
  const read = () => entailer.entail([{ premise: "It is a test.", hypothesis: "It is a test." }], "english", signal);
  return examineLocal("entailment", entailer.english, signal, read).finally(entailer.close);
}

async function examineLocal<Task extends Job>(
  subject: string,
  model: OnDemand<Task>,
  signal: AbortSignal,
  read: () => Promise<unknown> = () => model.encode([["A test", "A test"]], signal),
): Promise<Finding[]> {
  const local = await model.local();
  if (!isAbsolute(model.name) && !local.isDownloaded())
    return [finding(subject, "ok", `${model.name} will be downloaded when it is first needed`)];
  await model.prepare(() => {}, signal);
  await read();
  const runtime = await local.runtime();
  const notes = runtime === "native" ? [] : [SLOW_RUNTIME];
  return [finding(subject, notes.length > 0 ? "warning" : "ok", `${model.name} runs (${runtime})`, ...notes)];
}
