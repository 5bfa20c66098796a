import type { CatalogueTool } from "../../mcp/toolbox.ts";
import { clip } from "../../text/phrases.ts";
import { rank } from "../../text/rank.ts";
import { needsOf } from "./needs.ts";

/** `matches` is false if the tool was ranked by words alone, and its server has none of the request's. */
export type RankedTool = { tool: CatalogueTool; matches: boolean };

/** How near each text is to a query in meaning, from 0 to 1. Undefined if the embedding model is unavailable. */
export type ToolSimilarity = (query: string, texts: string[]) => Promise<number[] | undefined>;

/** Fewer tools than this are ranked by keywords, with no model loaded. */
const MANY = 60;
// What each signal is worth beside a tool's nearness in meaning, in standard deviations.
const WORDS = 0.4;
const BEST_OF_SERVER = 0.75;
const BEST_STEP = 0.5;
const PLACE_IN_SERVER = 0.6;

/** By words and, in a large catalogue, by meaning. */
export async function rankToolsByMeaning(
  request: string,
  tools: CatalogueTool[],
  similarity: ToolSimilarity,
): Promise<RankedTool[]> {
  if (tools.length < MANY) return rankTools(request, tools);
  const { whole, steps } = needsOf(request);
  const phrases = tools.map(phraseOf);
  const nearness = new Map<string, number[]>();
  for (const need of [whole, ...steps]) {
    const near = await similarity(need, phrases);
    if (!near) return rankTools(request, tools);
    nearness.set(need, near);
  }
  return rankTools(request, tools, nearness);
}

/** Best first. `nearness` has each tool's similarity to each of the request's needs. */
export function rankTools(request: string, tools: CatalogueTool[], nearness?: Map<string, number[]>): RankedTool[] {
  const { whole, steps } = needsOf(request);
  const texts = tools.map(textOf);
  const counts = new Map<unknown, number>();
  const places = tools.map(({ connection }) =>
    counts.set(connection, (counts.get(connection) ?? 0) + 1).get(connection),
  );
  const matching = new Set<unknown>();

  function scoresFor(need: string): number[] {
    const byWords = tools.map(() => 0);
    for (const { item, score } of rank(withSplitNames(need), [...tools.entries()], ([at]) => texts[at] ?? "")) {
      byWords[item[0]] = score;
      if (score > 0) matching.add(item[1].connection);
    }
    const near = nearness?.get(need);
    const byMeaning = near && standardised(near);
    const own = standardised(byWords).map((score, at) => (byMeaning ? WORDS * score + (byMeaning[at] ?? 0) : score));
    // A task takes several tools of one server, and servers list their basic tools first.
    const best = new Map<unknown, number>();
    for (const [at, { connection }] of tools.entries())
      best.set(connection, Math.max(best.get(connection) ?? -Infinity, own[at] ?? 0));
    return tools.map(
      ({ connection }, at) =>
        (own[at] ?? 0) + BEST_OF_SERVER * (best.get(connection) ?? 0) - PLACE_IN_SERVER * Math.log(places[at] ?? 1),
    );
  }

  const [overall = [], ...byStep] = [whole, ...steps].map(scoresFor);
  const bestStep = (at: number) => (byStep.length > 0 ? Math.max(...byStep.map((scores) => scores[at] ?? 0)) : 0);
  return tools
    .map((tool, at) => ({ tool, score: (overall[at] ?? 0) + BEST_STEP * bestStep(at) }))
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => ({ tool, matches: nearness !== undefined || matching.has(tool.connection) }));
}

function standardised(values: number[]): number[] {
  const meanOf = (all: number[]) => all.reduce((sum, value) => sum + value, 0) / all.length;
  const mean = meanOf(values);
  const deviation = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2))) || 1;
  return values.map((value) => (value - mean) / deviation);
}

/** What is embedded. Names match requests better than descriptions do, but a name of one word says too little. */
function phraseOf({ definition: { name, description = "" }, connection }: CatalogueTool): string {
  const phrase = spaced(`${connection.spec.alias} ${name}`);
  return spaced(name).includes(" ") ? phrase : `${phrase}: ${clip(description, 100)}`;
}

function textOf({ definition: { name, description = "", inputSchema }, connection }: CatalogueTool): string {
  const names = `${connection.spec.alias} ${name}`;
  const argumentNames = Object.keys(inputSchema.properties ?? {}).slice(0, 30);
  return `${names} ${spaced([names, ...argumentNames].join(" "))} ${description.slice(0, 1000)}`;
}

function withSplitNames(text: string): string {
  return `${text} ${spaced(text)}`;
}

function spaced(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[-_]/g, " ");
}
