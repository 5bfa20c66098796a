import type { Menu, OfferedTool } from "../../log/events.ts";
import type { CatalogueTool } from "../../mcp/toolbox.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { CALL_TOOL, FIND_TOOLS, READ_RESULT } from "../calls/own-tools.ts";
import { queryArgumentOf } from "../queries.ts";
import type { Run } from "../run.ts";
import { rankToolsIn } from "./in-run.ts";
import { gist, signatureOf, slimSchema, withPagingUndescribed } from "./slim.ts";

// The menu's sizes in tokens, for a large context. The menu is sent with every model call.
const WHOLE = 2000;
const IN_FULL = 650;
const SIGNATURES = 1000;
const MOST_SEARCHES = 4;
const DESCRIBED = 5;
const MOST_OPENERS = 12;
const OPENS_A_HIT = /(?:get|read|fetch|open).{0,20}(?:thread|repl|doc|page|history|message|file|article|url)|fetch/i;

const sizeOf = (value: unknown) => estimateTokens(typeof value === "string" ? value : JSON.stringify(value));

export function offer({ name, definition }: CatalogueTool, isBrief = false): OfferedTool {
  const description = gist(definition.description ?? "", isBrief ? 240 : Infinity);
  const schema = slimSchema(definition.inputSchema, isBrief ? 70 : Infinity);
  return { name, description, inputSchema: isBrief ? withPagingUndescribed(schema) : schema };
}

export function signatureLine({ name, definition }: CatalogueTool, isDescribed = true): string {
  const description = isDescribed && gist((definition.description ?? "").replace(/\s+/g, " "), 70);
  return `${name}${signatureOf(definition.inputSchema, isDescribed ? 6 : 0).replace(/\s+/g, " ")}${description ? `: ${description}` : ""}`;
}

/**
 * Shows a small catalogue whole. Of a large one, it shows the best few in full, the next as signatures, and the rest through `find_tools`.
 * `share` scales it all down for a small context.
 */
export async function chooseMenu(run: Run, share: number): Promise<Menu> {
  const catalogue = run.toolbox.tools;
  const whole = takeWhile(
    catalogue.map((tool) => () => offer(tool)),
    WHOLE * share,
  );
  const own = [READ_RESULT, FIND_TOOLS, CALL_TOOL];
  if (whole.length === catalogue.length) return { tools: [...whole, ...own], more: "" };

  const ranked = (await rankToolsIn(run, run.state.question)).map(({ tool }) => tool);
  // A question seldom names the tool that answers it, which is most often a search.
  const searches = ranked
    .filter((tool) => queryArgumentOf(tool))
    .sort((a, b) => a.definition.name.length - b.definition.name.length);
  const ofEachServer = [...new Set(ranked.map(({ connection }) => connection))].flatMap(
    (server) => searches.find(({ connection }) => connection === server) ?? [],
  );
  // The tools that open what a search has found are needed next.
  const openers = ranked.filter(({ definition }) => OPENS_A_HIT.test(definition.name)).slice(0, MOST_OPENERS);
  const order = [
    ...new Set([
      ...ranked.slice(0, 1),
      ...ofEachServer.slice(0, MOST_SEARCHES),
      ...ranked.slice(0, 15),
      ...openers,
      ...ranked,
    ]),
  ];
  const fits = (tool: CatalogueTool) => sizeOf(offer(tool, true)) < (IN_FULL * share) / 2;
  const full = takeWhile(
    order
      .slice(0, 12)
      .filter(fits)
      .map((tool) => () => offer(tool, true)),
    IN_FULL * share,
  );
  const rest = order.filter((tool) => !full.some(({ name }) => name === tool.name));
  const lines = takeWhile(
    rest.map((tool, at) => () => signatureLine(tool, at < DESCRIBED)),
    SIGNATURES * share,
  );
  const unlisted = rest.slice(lines.length);
  const servers = [...new Set(unlisted.map(({ connection }) => connection.spec.alias))].slice(0, 40);
  const tail = unlisted.length > 0 ? [`find_tools knows ${unlisted.length} more, from: ${servers.join(", ")}`] : [];
  return { tools: [...full, ...own], more: ["More tools, for call_tool:", ...lines, ...tail].join("\n") };
}

function takeWhile<T>(makers: (() => T)[], tokens: number): T[] {
  const taken: T[] = [];
  let left = tokens;
  for (const make of makers) {
    const made = make();
    left -= sizeOf(made);
    if (left < 0) break;
    taken.push(made);
  }
  return taken;
}
