import { isRecord, parseJson } from "../../base/json.ts";
import { present } from "../../evidence/ledger.ts";
import { fitting, select } from "../../evidence/select.ts";
import type { Call, OfferedTool } from "../../log/events.ts";
import type { Run } from "../run.ts";
import { failed, type Report } from "./report.ts";

const PAGE_TOKENS = 2000;

export const READ_RESULT: OfferedTool = {
  name: "read_result",
  description: "Read more of a result that was cut: by query, or in order from an offset.",
  inputSchema: {
    type: "object",
    properties: { id: { type: "string" }, query: { type: "string" }, offset: { type: "integer", minimum: 0 } },
    required: ["id"],
  },
};

export const FIND_TOOLS: OfferedTool = {
  name: "find_tools",
  description: "Find more tools, with their schemas, by purpose or name.",
  inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};

export const CALL_TOOL: OfferedTool = {
  name: "call_tool",
  description: "Call a tool that is not in this list, by name.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object", additionalProperties: true } },
    required: ["name", "arguments"],
  },
};

/** The call inside a `call_tool`, so that the check, the gate and the log see only the real tool. */
export function unwrap(tool: string, args: unknown): Pick<Call, "tool" | "args"> {
  if (tool !== CALL_TOOL.name || !isRecord(args) || typeof args.name !== "string") return { tool, args };
  const { name, arguments: inner = {}, ...stray } = args;
  if (Object.keys(stray).length > 0) return { tool, args };
  return { tool: name, args: typeof inner === "string" ? (parseJson(inner) ?? inner) : inner };
}

export async function readResult(run: Run, args: { id: string; query?: string; offset?: number }): Promise<Report> {
  const { state, rank } = run;
  const { id, query, offset = 0 } = args;
  const result =
    state.calls.get(id) ?? [...state.calls.values()].findLast((call) => call.sent && call.ended?.found.includes(id));
  const all = state.sources(result?.ended?.found ?? []);
  if (all.length === 0) return failed("invalid", `No result has the id "${id}". Use the id that a cut result gave.`);
  const unseen = all.slice(offset).filter((source) => !state.shown.has(source.id));
  const page = query ? await select(unseen, query, PAGE_TOKENS, rank) : fitting(unseen, PAGE_TOKENS);
  const left = unseen.length - page.length;
  const text =
    page.length > 0 ? present(page, state.sources([...state.shown])) : "You have seen all of it from there on.";
  const more = left > 0 ? `\n(${left} of its ${all.length} passages are still unread: call again for more.)` : "";
  return { outcome: "ok", text: text + more, shown: page.map((source) => source.id), progress: page.length > 0 };
}
