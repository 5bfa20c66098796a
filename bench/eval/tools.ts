// LiveMCPBench: the share of the tools that a task needs which rank in the top 20 for its question.
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/server";
import { createWarrant } from "../../src/index.ts";
import { qualifiedName } from "../../src/mcp/names.ts";
import { mean, rowsOf } from "../data.ts";
import { isKeptAside } from "../split.ts";

type Tool = { id: string; server: string; name: string; description: string; inputSchema: { type: "object" } };
type Task = { id: string; question: string; needs: { any_of: string[] }[] };

/** The real catalogue, as real servers in this process. */
export function liveServers(data: string) {
  const tools = rowsOf<Tool>(join(data, "livemcpbench/tools.jsonl"));
  const serve = (alias: string) => () => {
    const server = new Server({ name: alias, version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: tools.filter((tool) => tool.server === alias) }));
    return server;
  };
  return { tools, mcpServers: Object.fromEntries(tools.map(({ server }) => [server, serve(server)])) };
}

export default async function (data: string) {
  await measure(data, "Words alone", false);
  await measure(data, "Words and meaning", {});
}

async function measure(data: string, label: string, embeddings: false | object) {
  const { tools, mcpServers } = liveServers(data);
  const names = new Map(tools.map(({ id, server, name }) => [id, qualifiedName(server, name)]));
  const warrant = createWarrant({ mcpServers, embeddings });
  const halves = { "kept aside": [] as number[][], tuning: [] as number[][] };
  for (const { id, question, needs } of rowsOf<Task>(join(data, "livemcpbench/tasks.jsonl")).filter(
    ({ needs }) => needs.length > 0,
  )) {
    const ranked = (await warrant.tools({ for: question })).tools.map(({ name }) => name);
    halves[isKeptAside({ source: id }) ? "kept aside" : "tuning"].push(
      needs.map(({ any_of }) => Math.min(...any_of.map((id) => ranked.indexOf(names.get(id) ?? "") >>> 0))),
    );
  }
  await warrant.close();
  for (const [half, places] of Object.entries(halves)) {
    const recall = (top: number) => mean(places.map((task) => mean(task.map((place) => Number(place < top)))));
    console.log(
      `${label}, ${places.length} tasks, ${half}: recall@5 ${recall(5).toFixed(3)}, recall@20 ${recall(20).toFixed(3)}`,
    );
  }
}
