import { McpServer } from "@modelcontextprotocol/server";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { slimSchema } from "../../run/menu/slim.ts";
import { deskServer } from "../../testing/desk.ts";
import { askScripted, call, openWarrant, toldIn } from "../../testing/harness.ts";
import { installed } from "../../testing/programs.ts";
import { scratch } from "../../testing/scratch.ts";

const model = installed("model");
const size = (request) => JSON.stringify(request).length / 4;
const search = { calls: [call("desk__search", { query: "refund" })] };
const POLICY = "Refunds are given within 30 days of delivery.";
const desk = () => ({ desk: deskServer({ finds: POLICY }).entry() });

function warehouse(tools) {
  const server = new McpServer({ name: "warehouse", version: "1" });
  const register = (name, description, text) => {
    const inputSchema = z.object({
      id: z
        .string()
        .regex(/^\d+$/)
        .describe(`Which one. ${"It is the id. ".repeat(30)}`),
    });
    server.registerTool(
      name,
      {
        description: `${description} ${"More words follow. ".repeat(40)}`,
        inputSchema,
        annotations: { readOnlyHint: true },
      },
      () => ({ content: [{ type: "text", text }] }),
    );
  };
  for (let at = 1; at < tools; at++) register(`count_crates_${at}`, "Count crates.", "Nine crates.");
  register("getForecast", "Tell the weather.", "It will snow.");
  return { w: { server, trustHints: true, web: false } };
}

describe("the menu", () => {
  it("costs about the same for 500 tools as for 47, and finds what it leaves out", async () => {
    const script = [
      { calls: [call("find_tools", { query: "weather forecast" })] },
      { calls: [call("call_tool", { name: "w__getForecast", arguments: { id: "1" } })] },
      { text: "It will snow [S1]." },
    ];
    const [few, many] = await Promise.all(
      [47, 500].map((tools) => askScripted(script, { mcpServers: warehouse(tools) })),
    );
    expect(size(many.requests[0])).toBeLessThan(size(few.requests[0]) + 1500);
    expect(JSON.stringify(many.requests[0])).not.toContain("getForecast");
    expect(toldIn(many.requests[1])).toMatch(/call_tool:\nw__getForecast: .*\n.*"pattern"/);
    expect(many.result.status).toBe("answered");
    expect(many.requests[2].tools).toEqual(many.requests[0].tools);
  });

  it("offers the tool that the question is about, and ranks it first", async () => {
    const question = "What is the weather forecast?";
    const { requests } = await askScripted([{ text: "No." }], { mcpServers: warehouse(500) }, { question });
    expect(requests[0].tools[0].function.name).toBe("w__getForecast");
    expect((await openWarrant({ mcpServers: warehouse(500) }).tools({ for: question })).tools[0].name).toBe(
      "w__getForecast",
    );
  });

  it.runIf(model)("offers a tool that shares no word with the question, in a large catalogue", async () => {
    const config = { mcpServers: warehouse(80), embeddings: { model }, ranking: false };
    const { requests } = await askScripted([{ text: "No." }], config, { question: "Will it rain tomorrow?" });
    expect(requests[0].tools[0].function.name).toBe("w__getForecast");
  });

  it("says so if it had to go by words", async () => {
    const config = { mcpServers: warehouse(80), embeddings: { model: scratch() } };
    const { result } = await askScripted([{ text: "No." }], config);
    expect(result.notices).toContainEqual(expect.stringContaining("Tools were ranked by words alone"));
  });

  it("gives an invalid call the full schema", async () => {
    const { told } = await askScripted([{ calls: [call("w__count_crates_1", { id: "x" })] }, { text: "No." }], {
      mcpServers: warehouse(47),
    });
    expect(told).toContain("It is the id. ".repeat(30).trim());
  });

  it("slims keywords, and not arguments that are named like them", () => {
    const schema = {
      $schema: "x",
      title: "T",
      properties: { title: { title: "Title", default: { title: 1 } }, a: { $ref: "#/$defs/A" } },
      $defs: { A: { enum: [1] } },
    };
    expect(slimSchema(schema)).toEqual({
      properties: { title: { default: { title: 1 } }, a: { $ref: "#/$defs/A" } },
      $defs: schema.$defs,
    });
  });
});

describe("passages", () => {
  it("are sent once, whichever server or call gives them", async () => {
    const finds = `${POLICY} Gift cards and fuel are excluded.`;
    const mcpServers = { desk: deskServer({ finds }).entry(), copy: deskServer({ finds }).entry() };
    const { told } = await askScripted(
      [
        search,
        { calls: [call("desk__search", { query: "days" }), call("copy__search", { query: "a" })] },
        { text: `${POLICY} [S2]` },
      ],
      { mcpServers },
    );
    expect(told.split(POLICY)).toHaveLength(2);
    expect(told).toMatch(/Already shown: S1.*the same text as S1/s);
  });

  it("stay citable when a small context starts afresh", async () => {
    const server = new McpServer({ name: "book", version: "1" });
    server.registerTool(
      "page",
      { inputSchema: z.object({ number: z.number() }), annotations: { readOnlyHint: true } },
      ({ number }) => ({
        content: [{ type: "text", text: number ? `Chapter ${number} is about gardens. `.repeat(60) : POLICY }],
      }),
    );
    const script = (_, index) =>
      index < 9 ? { calls: [call("book__page", { number: index })] } : { text: `${POLICY} [S1]` };
    const config = { contextTokens: 3000, mcpServers: { book: { server, trustHints: true } } };
    const { requests, result, told, events } = await askScripted(script, config, {
      question: "When are refunds given?",
    });
    for (const request of requests) expect(size(request) + request.max_tokens).toBeLessThanOrEqual(3000);
    expect(events.filter(({ type }) => type === "transcript_started").length).toBeGreaterThan(1);
    expect([told.includes(POLICY), result.status]).toEqual([true, "answered"]);
  });

  it("from local sources are there for the first call, unless that is turned off", async () => {
    const config = { docs: scratch({ "refunds.md": `# Refunds\n\n${POLICY}` }), mcpServers: desk() };
    const ask = (prefetch) =>
      askScripted([{ text: `${POLICY} [S1]` }], { ...config, prefetch }, { question: "When are refunds given?" });
    expect((await ask()).result).toMatchObject({ status: "answered", usage: { steps: 1, toolCalls: 1 } });
    expect((await ask(false)).result.status).toBe("no_sources");
  });

  it("leave out old versions, unless the question is about the past", async () => {
    const old = "Refunds are given within 90 days of delivery.";
    const docs = scratch({
      "refunds.md": `# Refunds\n\n${POLICY}`,
      "archive/refunds.md": `---\neffective: 2023-02-01\n---\n# Refunds\n\n${old}`,
    });
    const toldFor = async (question) => (await askScripted([{ text: `${POLICY} [S1]` }], { docs }, { question })).told;
    expect(await toldFor("When are refunds given?")).toSatisfy((told) => told.includes(POLICY) && !told.includes(old));
    expect(await toldFor("Refunds in 2023")).toContain(old);
    expect(await toldFor("When were refunds given before?")).toContain(old);
  });
});

describe("a hard failure", () => {
  const wrong = { text: "Refunds are given within 60 days [S1]." };

  it("is pointed to the passage that bears it out, and not to an old one that is more like it", async () => {
    const docs = scratch({
      "prices.md": "| Service | Price |\n|---|---|\n| Express delivery | $18 |",
      "old.md": "---\nstatus: superseded\n---\nExpress delivery costs $15.",
    });
    const script = [{ text: "Express delivery costs $18 [S9]." }];
    const { told } = await askScripted(script, { docs }, { question: "What did express delivery cost?" });
    expect(told).toMatch(/Nearest is \[S\d\]:\W+.*Express delivery.*\$18/);
  });

  it("earns one repair turn", async () => {
    const { result, told } = await askScripted([search, wrong, { text: `${POLICY} [S1]` }], { mcpServers: desk() });
    expect(told).toMatch(/failed the check.*60/s);
    expect(result).toMatchObject({ status: "answered", usage: { steps: 3 } });
  });

  it.each([
    ["is not mended", [search, wrong], {}, 3],
    ["gets no answer", [search, wrong, { text: "" }], {}, 3],
    ["has no step left", [search, wrong], { steps: 2 }, 2],
  ])("that %s stays, marked", async (_, script, budget, steps) => {
    const { result } = await askScripted(script, { mcpServers: desk(), budget });
    expect(result).toMatchObject({
      status: "partial",
      answer: expect.stringMatching(/60 days \[S1\]\. \[unverified: /),
      usage: { steps },
    });
  });
});
