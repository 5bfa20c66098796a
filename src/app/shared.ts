import { join } from "node:path";
import { UsageError } from "../base/errors.ts";
import { JsonStore } from "../base/json-store.ts";
import type { CommonSettings, Settings } from "../config/schema.ts";
import { serverSpec } from "../config/servers.ts";
import { Variables } from "../config/variables.ts";
import type { Entailer } from "../encoders/entail.ts";
import type { Ranker } from "../encoders/meaning.ts";
import { chooseModel } from "../llm/choose.ts";
import type { Model } from "../llm/model.ts";
import type { Store } from "../log/store.ts";
import { Toolbox } from "../mcp/toolbox.ts";
import { modelProposer } from "../proposers/model/model-proposer.ts";
import { quote } from "../proposers/quote/quote.ts";
import type { ToolSimilarity } from "../run/menu/ranking.ts";
import type { Proposer } from "../run/proposer.ts";
import { enabledIn, flagHints, SOURCES } from "../sources/registry.ts";
import { BuiltIns } from "./built-ins.ts";
import { entailerFor, rankerFor } from "./local-models.ts";
import { homeOf, openStore } from "./store.ts";

/** The parts that runs share. Each is opened when it is first needed, and all are closed together. */
export class SharedParts {
  readonly home: string;
  /** Undefined if entailment is turned off. */
  readonly entailer?: Entailer;
  /** Undefined if ranking is turned off. */
  readonly ranker?: Ranker;
  private opened: { sources?: Promise<Sources>; proposer?: Promise<Proposer>; store?: Store } = {};
  private readonly closing = new AbortController();

  /** `borrowed` is a store to use in place of the configured one. The caller closes it. */
  constructor(
    readonly settings: Settings,
    private readonly borrowed?: Store,
  ) {
    this.home = homeOf(settings);
    this.entailer = entailerFor(settings);
    this.ranker = rankerFor(settings);
  }

  sources(): Promise<Sources> {
    this.checkOpen();
    this.opened.sources ??= openSources(this.settings, this.home);
    return this.opened.sources;
  }

  async checkSources(): Promise<void> {
    if ((await this.sources()).toolbox.connections.length > 0) return;
    throw new UsageError(
      `There is nothing to search. Give ${flagHints(SOURCES).join(", ")}, or --config with mcpServers.`,
    );
  }

  proposer(): Promise<Proposer> {
    this.opened.proposer ??= openProposer(this.settings);
    return this.opened.proposer;
  }

  store(): Store {
    this.checkOpen();
    if (this.borrowed) return this.borrowed;
    this.opened.store ??= openStore(this.settings);
    return this.opened.store;
  }

  /** Gives undefined when the embedding model is unavailable, and tools are then ranked by keywords. */
  readonly toolSimilarity: ToolSimilarity = async (query, texts) => {
    const embedder = (await this.opened.sources)?.builtIns.embedder();
    const { toolSimilarity } = await import("../search/similarity.ts");
    return embedder && toolSimilarity(embedder, this.home, query, texts, this.closing.signal).catch(() => undefined);
  };

  async close(): Promise<void> {
    this.closing.abort();
    const sources = await this.opened.sources?.catch(() => undefined);
    await sources?.toolbox.close();
    await sources?.builtIns.close();
    await this.entailer?.close();
    await this.ranker?.close();
    await this.opened.store?.close();
  }

  private checkOpen(): void {
    if (this.closing.signal.aborted) throw new UsageError("This Warrant is closed. Create another.");
  }
}

export type Sources = { toolbox: Toolbox; builtIns: BuiltIns };

export async function openSources(settings: Settings, home: string): Promise<Sources> {
  const { mcpServers = {}, root = "." } = settings;
  const enabled = enabledIn(settings);
  const taken = enabled.map(({ source }) => source.alias).find((alias) => alias in mcpServers);
  if (taken)
    throw new UsageError(
      `The alias "${taken}" is used twice: by the built-in source, and under "mcpServers". Rename that server.`,
    );
  const others = await Promise.all(
    Object.entries(mcpServers).map(([alias, server]) => serverSpec(alias, server, root, home)),
  );
  const builtIns = await BuiltIns.open(enabled, settings, home);
  const own = builtIns.opened.map(async ({ source, settings, server }) => {
    const traits = source.traits?.(settings) ?? {};
    const { required, tools, callSeconds, keep = traits.keep }: CommonSettings = settings;
    const entry = { required, tools, callSeconds, keep, server: server.create, trustHints: true, web: !!traits.web };
    const spec = await serverSpec(source.alias, entry, root, home);
    return { ...spec, secrets: builtIns.secrets, isBuiltIn: true, isLocal: traits.isLocal };
  });
  const toolLists = settings.store === "memory" ? undefined : new JsonStore<never>(join(home, "servers"));
  return { toolbox: new Toolbox([...(await Promise.all(own)), ...others], toolLists), builtIns };
}

/** Gives undefined for `quote`, which uses no language model. */
export function openModel({ model, baseUrl, apiKey, price }: Settings): Promise<Model | undefined> {
  const { expand } = new Variables("The model");
  return chooseModel({
    model: typeof model === "string" ? expand(model) : model,
    baseUrl: baseUrl && expand(baseUrl),
    apiKey: apiKey && expand(apiKey),
    price,
  });
}

export async function openProposer(settings: Settings): Promise<Proposer> {
  const chosen = await openModel(settings);
  if (settings.judge && !chosen)
    throw new UsageError("The judge is the run's own language model, and quote is none. Name one with --model.");
  return chosen ? modelProposer(chosen, settings) : quote;
}
