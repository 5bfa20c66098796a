import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { z } from "zod";
import { VERSION } from "../base/version.ts";
import { describeAction } from "../log/actions.ts";
import { answerWithDoubts, DOUBTS } from "../log/doubt.ts";
import type { RunEvent } from "../log/events.ts";
import { NEAREST } from "../log/nearest.ts";
import type { Pending, Source } from "../log/result.ts";
import { Report } from "../log/result-schema.ts";
import type { Service } from "../service/service.ts";

/** Warrant as an MCP server with one tool, for one person. */
export function researchServer(service: Service, person: string): McpServer {
  const server = new McpServer({ name: "warrant", version: VERSION });
  server.registerTool(
    "research",
    {
      title: "Research a question",
      description:
        "Research a question in the company's sources. Returns an answer whose claims are each checked against the " +
        "passages that they cite, with those passages and what could not be read. Where there is no answer, it gives the " +
        "nearest passages, unchecked. It takes no actions, and may take minutes.",
      inputSchema: z.object({ question: z.string().describe("The whole question, with all that it refers to.") }),
      outputSchema: Report,
      // Its sources may include the web.
      annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
    },
    async ({ question }, { mcpReq }) => resultOf(await research(service, person, question, mcpReq)),
  );
  return server;
}

async function research(service: Service, person: string, question: string, call: ServerContext["mcpReq"]) {
  const run = await service.start(person, { question, readOnly: true });
  const progressToken = call._meta?.progressToken;
  let progress = 0;
  try {
    for await (const event of service.watch(person, run, -1, call.signal)) {
      if (event.type === "run_ended") return Report.parse(event.result);
      if (event.type === "run_paused") return pausedReport(run, (await service.read(person, run)).pending);
      const message = progressOf(event);
      if (!message || progressToken === undefined) continue;
      progress += 1;
      await call.notify({ method: "notifications/progress", params: { progressToken, progress, message } });
    }
    throw new Error(`Run ${run} was stopped before it had an answer.`);
  } finally {
    if (call.signal.aborted) await service.cancel(person, run);
  }
}

/** Empty for an event that the host is not told about. */
function progressOf(event: RunEvent): string {
  if (event.type === "index_progressed") return `${event.label}: ${event.done} of ${event.total}`;
  if (event.type === "call_started") return `Calling ${event.tool}`;
  return event.type === "run_started" ? "Started" : event.type === "model_started" ? "Thinking" : "";
}

function pausedReport(run: string, pending: Pending[]): z.infer<typeof Report> {
  const answer = `There is no answer yet. Run ${run} is paused until a person decides, on Warrant's page or command line.`;
  const gaps = pending.map(({ tool, reason }) => `${tool}: ${reason}`);
  return { run, status: "paused", answer, claims: [], sources: [], gaps, notices: [], actions: [] };
}

/** The report as structured content, and as text for hosts that read only text. */
function resultOf(report: z.infer<typeof Report>): CallToolResult {
  const { run, status, claims, sources, nearest = [], gaps, notices, actions } = report;
  const section = (title: string, lines: string[]) => (lines.length > 0 ? [`${title}:\n${lines.join("\n")}`] : []);
  const verdicts = claims.map(
    ({ text, verdict, doubt, reason }) =>
      `- ${doubt ? DOUBTS[doubt] : verdict}${reason ? ` (${reason})` : ""}: ${text}`,
  );
  const passage = ({ title, ref, text }: Source) => `${title} (${ref})\n${text.replace(/^/gm, "> ")}`;
  const passages = sources.map((source) => `[${source.id}] ${passage(source)}`);
  const listed = (lines: string[]) => lines.map((line) => `- ${line}`);
  const text = [
    answerWithDoubts(report),
    ...section("Claims", verdicts),
    ...section("Sources", passages),
    ...section(NEAREST, nearest.map(passage)),
    ...section("Actions", listed(actions.map(describeAction))),
    ...section("Gaps", listed(gaps)),
    ...section("Notices", listed(notices)),
    `Warrant run ${run}: ${status}.`,
  ].join("\n\n");
  const isError = status === "failed" || status === "stopped";
  return { content: [{ type: "text", text }], structuredContent: report, isError };
}
