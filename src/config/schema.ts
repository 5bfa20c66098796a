import type { LanguageModelV3, LanguageModelV4 } from "@ai-sdk/provider";
import { z } from "zod";
import type { Rule as ApprovalRule } from "../approval/rules.ts";
import { UsageError } from "../base/errors.ts";
import { isRecord, LongNumber } from "../base/json.ts";
import type { InProcessServer, OAuthSettings } from "../mcp/server-spec.ts";
import type * as list from "../sources/list.ts";
import { SOURCES } from "../sources/registry.ts";
import { type Source, text } from "../sources/source.ts";
import { didYouMean } from "../text/phrases.ts";
import { isDisabled, translateEntry } from "./hosts/entry.ts";

/** An object in which a mistyped key is an error, with a suggestion. */
function strict<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => `there is no setting "${key}".${hintFor(key, Object.keys(shape))}`).join(" ")
        : undefined,
  });
}

function hintFor(key: string, known: string[]): string {
  return known.includes("mcpServers") && (key === "command" || key === "url")
    ? ' A server goes under a name: {"mcpServers": {"NAME": {…}}}.'
    : didYouMean(key, known);
}

const seconds = z.number().positive();
const rate = z.number().nonnegative();
const flag = z.boolean().optional();
const optionalText = text.optional();
const patterns = z.array(text).optional();
const scalar = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
const strings = z.record(z.string(), scalar).optional();
const apiKey = optionalText.describe("The service's key. Give it as a variable.");
const url = optionalText.describe("The service's address.");

const RuleValue = z.preprocess((value: z.util.JSONType, context) => withLongNumbersAsText(value, context), z.json());

const Rule = strict({
  tool: text.describe("The tool's name. * matches anything."),
  args: z
    .record(z.string(), RuleValue)
    .optional()
    .describe(
      "The arguments that the call must have. An allow rule covers no optional argument that it does not name.",
    ),
  then: z.enum(["allow", "ask", "deny"]).describe("What happens to a call that matches."),
  afterWeb: flag.describe("Let the rule hold after the run has read the web."),
}) satisfies z.ZodType<ApprovalRule>;

/** The keys that every server has, built in or not. */
const common = {
  rules: z.array(Rule).optional().describe("Which calls are allowed, asked about or denied."),
  keep: flag.describe("false erases its text when the run ends."),
  required: flag.describe("No run without it."),
  tools: patterns.describe("The tools that are shown and callable. * matches anything."),
  startSeconds: seconds.optional().describe("How long a run waits for it to start."),
  callSeconds: seconds.optional().describe("How long a call may be silent."),
};

const OAuth = strict({
  clientId: optionalText.describe("The ID of a pre-registered client."),
  clientSecret: optionalText.describe("The client's secret. Give it as a variable."),
  clientMetadataUrl: optionalText.describe("The address of a client metadata document."),
  scope: optionalText.describe("The scopes to ask for, with spaces between."),
  redirectUrl: optionalText.describe("A fixed loopback address for the browser to come back to."),
  grant: z
    .enum(["authorization_code", "client_credentials"])
    .optional()
    .describe("client_credentials signs in with no person."),
  issuer: optionalText.describe("The authorization server that the client belongs to."),
  privateKey: optionalText.describe("A PEM key for private_key_jwt. Give it as a variable."),
  algorithm: optionalText.describe("The private key's signing algorithm."),
}) satisfies z.ZodType<OAuthSettings>;

type OrFactory<T> = T | (() => T | Promise<T>);

// A program may bring its own copy of either SDK, so these two input types ask only for the outline.
type AnyMcpServer = OrFactory<{ connect(transport: never): Promise<void> }>;
type AnyLanguageModel = Pick<LanguageModelV3 | LanguageModelV4, "specificationVersion" | "provider" | "modelId"> & {
  doStream(options: never): PromiseLike<unknown>;
};
const ServerObject: z.ZodType<OrFactory<InProcessServer>, AnyMcpServer> = z.custom(isInProcess);
const ModelObject: z.ZodType<LanguageModelV3 | LanguageModelV4, AnyLanguageModel> = z.custom<
  LanguageModelV3 | LanguageModelV4
>(isRecord);

export const Server = strict({
  command: optionalText.describe("The program of a stdio server."),
  args: z.array(scalar, 'expected a list, such as ["-y", "package"]').optional().describe("The program's arguments."),
  env: strings.describe("The program's environment."),
  envFile: optionalText.describe("A file of NAME=value lines for the program's environment."),
  cwd: optionalText.describe("The folder that the program starts in."),
  url,
  headers: strings.describe("HTTP headers for each request."),
  type: z
    .enum(["stdio", "http", "sse"])
    .optional()
    .describe("The transport. Only sse, the older one, has to be named."),
  oauth: OAuth.optional().describe("How to sign in, where discovery is not enough."),
  server: ServerObject.optional(),
  trustHints: flag.describe("Believe the server's readOnlyHint."),
  web: flag.describe("true: it reaches the public web. false: it is internal."),
  readOnly: patterns.describe("Your own word that these tools only read."),
  excludeTools: patterns.describe("The tools that are neither shown nor callable."),
  ...common,
}).refine(
  ({ command, url, server }) => [command, url, server].filter(Boolean).length === 1,
  'give either "command" or "url".',
);

/** A server's entry as another host spells it. */
type HostEntry = Omit<ServerConfig, "type" | "oauth"> &
  ({ command: string } | { url: string } | { httpUrl: string }) &
  Record<string, unknown>;

const Servers = z.preprocess(
  (servers: Record<string, ServerConfig | HostEntry | AnyMcpServer>) => translateServers(servers),
  z.record(text, Server),
);

/** A built-in source's key in the config: its short form, or an object of its own keys and the common ones. */
function sourceKey({ description, settings, shortForm }: Source) {
  const expand = (value: unknown, context: z.core.$RefinementCtx) => {
    if (!shortForm || value === undefined || isRecord(value)) return value;
    const { data, error } = shortForm.safeParse(value);
    for (const { message } of error?.issues ?? []) context.addIssue(message);
    return data;
  };
  return z
    .preprocess(expand, strict({ ...settings.shape, ...common }).optional())
    .optional()
    .describe(description);
}

type SourceKey<Definition> =
  Definition extends Source<infer Own, infer Short>
    ? z.ZodOptional<z.ZodType<z.output<Own> & CommonSettings, (z.input<Own> & CommonSettings) | z.input<Short>>>
    : never;

type SourceKeys = { -readonly [Alias in keyof typeof list]: SourceKey<(typeof list)[Alias]> };

const sourceKeys: z.ZodRawShape = Object.fromEntries(SOURCES.map((source) => [source.alias, sourceKey(source)]));

const Price = strict({
  input: rate.describe("The price of input tokens."),
  output: rate.describe("The price of output tokens."),
  cached: rate.optional().describe("The price of tokens read from the cache."),
  cacheWrite: rate.optional().describe("The price of tokens written to the cache."),
});

const Embeddings = strict({ model: optionalText.describe("The embedding model's name."), url, apiKey });

const Entailment = strict({
  model: optionalText.describe("The model for English: a name on Hugging Face, or a folder."),
  multilingual: optionalText.describe("The model for other languages, and for translations."),
});

const Ranking = strict({
  model: optionalText.describe("The cross-encoder for English: a name on Hugging Face, or a folder."),
  multilingual: optionalText.describe("The cross-encoder for other languages."),
});

const Budget = strict({
  steps: z.int().positive().optional().describe("Model calls."),
  seconds: seconds.optional().describe("Seconds."),
  tokens: z.int().positive().optional().describe("Input tokens, cached ones included."),
  usd: rate.optional().describe("Dollars."),
});

export const ConfigSchema = strict({
  $schema: z.string().optional().describe("This schema, for editors."),
  model: z
    .union([text, ModelObject], 'expected a name such as "quote"')
    .optional()
    .describe("PROVIDER/NAME, or quote for no language model."),
  baseUrl: optionalText.describe("The address of the model's API."),
  apiKey,
  price: Price.optional().describe("The model's price, in dollars per million tokens."),
  contextTokens: z.int().min(2000).optional().describe("How many tokens a prompt may hold."),
  prefetch: flag.describe("Search the local sources before the first model call."),
  judge: flag.describe("By default the model rules on doubtful claims. true: on every paraphrase too. false: on none."),
  ...(sourceKeys as SourceKeys),
  database: optionalText.describe("A Postgres URL, in place of the local database."),
  embeddings: z
    .union([z.literal(false), Embeddings])
    .optional()
    .describe("The model for search by meaning, or false for keywords alone."),
  ranking: z
    .union([z.literal(false), Ranking])
    .optional()
    .describe("The models that rank passages and tools by meaning, or false to rank by words alone."),
  entailment: z
    .union([z.literal(false), Entailment])
    .optional()
    .describe("The models that check claims by meaning, or false to check by words alone."),
  mcpServers: Servers.optional().describe("MCP servers by alias. Another host's entry works as it is."),
  rules: common.rules,
  readOnly: flag.describe("Deny every action."),
  budget: Budget.optional().describe("The ceiling of each run."),
  root: optionalText.describe("The folder that relative paths start from."),
  home: optionalText.describe("The folder for runs, indexes and credentials."),
  store: z.enum(["sqlite", "memory"]).optional().describe("Where runs are kept."),
});

/** What `createWarrant` takes: `warrant.json`, and what only a program can give. */
export type Config = z.input<typeof ConfigSchema>;
export type ServerConfig = z.input<typeof Server>;
export type Rule = z.input<typeof Rule>;

/** A config after parsing, with its short forms written out. */
export type Settings = z.output<typeof ConfigSchema>;
export type ServerSettings = z.output<typeof Server>;
export type CommonSettings = z.output<z.ZodObject<typeof common>>;

export function parseConfig(config: unknown, origin = "the config"): Settings {
  const parsed = ConfigSchema.safeParse(config);
  if (parsed.success) return withoutRulesOfDisabled(parsed.data, config);
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join("."), message.replace(/^Invalid input: /, "")].filter(Boolean).join(": "));
  throw new UsageError(`In ${origin}, ${problems.join("; ")}`);
}

/** Stores a number too long for a double as text, so that it keeps its digits. Rules still compare it as a number. */
function withLongNumbersAsText(value: unknown, context: z.core.$RefinementCtx): unknown {
  if (value instanceof LongNumber) return value.digits;
  if (Number.isInteger(value) && !Number.isSafeInteger(value))
    context.addIssue("a number this long loses digits. Write it in quotes.");
  const convert = (inner: unknown) => withLongNumbersAsText(inner, context);
  if (Array.isArray(value)) return value.map(convert);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, convert(inner)]));
}

/** Drops the rules for disabled servers, which would otherwise be reported as misspelt. */
function withoutRulesOfDisabled(settings: Settings, config: unknown): Settings {
  const { rules, mcpServers = {} } = settings;
  const written = Object.keys(Object(isRecord(config) && config.mcpServers));
  const live = [...Object.keys(mcpServers), ...SOURCES.map(({ alias }) => alias)];
  const isForAny = (aliases: string[], tool: string) => aliases.some((alias) => tool.startsWith(`${alias}__`));
  const kept = rules?.filter(({ tool }) => isForAny(live, tool) || !isForAny(written, tool));
  return kept ? { ...settings, rules: kept } : settings;
}

function translateServers(servers: unknown): unknown {
  if (!isRecord(servers)) return servers;
  const translate = (entry: unknown) =>
    isInProcess(entry) ? { server: entry } : isRecord(entry) ? translateEntry(entry) : entry;
  const enabled = Object.entries(servers).filter(([, entry]) => isInProcess(entry) || !isDisabled(entry));
  return Object.fromEntries(enabled.map(([alias, entry]) => [alias, translate(entry)]));
}

function isInProcess(entry: unknown): boolean {
  return typeof entry === "function" || (isRecord(entry) && typeof entry.connect === "function");
}
