import type { Report } from "../calls/report.ts";
import type { Run } from "../run.ts";
import { rankToolsIn } from "./in-run.ts";
import { offer, signatureLine } from "./menu.ts";
import { gist } from "./slim.ts";

const IN_FULL = 3;
const AS_SIGNATURES = 10;

export async function findTools(run: Run, { query }: { query: string }): Promise<Report> {
  const named = run.toolbox.find(query.trim());
  const found = named ? [named] : (await rankToolsIn(run, query)).flatMap(({ tool, matches }) => (matches ? tool : []));
  const lines = found.slice(0, IN_FULL + AS_SIGNATURES).map((tool, at) => {
    if (at >= IN_FULL) return signatureLine(tool);
    const { name, description, inputSchema } = offer(tool);
    return `${name}: ${gist(description, named ? 4000 : 600)}\n${JSON.stringify(inputSchema)}`;
  });
  return {
    outcome: "ok",
    text: lines.length > 0 ? `Use these through call_tool:\n${lines.join("\n")}` : "No tool matches. Try other words.",
  };
}
