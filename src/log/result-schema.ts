// A result is declared here once: its types, the OpenAPI document and the MCP tool's schema all follow from this.
import { z } from "zod";
import type { Passage } from "../text/passage.ts";

export const OUTCOMES = [
  "ok",
  /** The server reported an error. An action may still have done part of its work. */
  "error",
  "timeout",
  /** The server could not be reached, or went away. */
  "unavailable",
  /** The server turned an action away before its tool ran. */
  "rejected",
  /** An action was sent, and nothing proves whether it ran. */
  "unknown",
  /** The server asked a question, and it was not accepted. */
  "declined",
  /** The same, but the server then gave a result and no error. Only that result says what it did. */
  "finished",
  // The rest were never sent.
  "invalid",
  "repeat",
  "refused",
  "skipped",
] as const;

export const Status = z.enum(["answered", "partial", "no_sources", "paused", "stopped", "failed"]);

const Span = z.object({ start: z.number(), end: z.number() });

export const Claim = z.object({
  text: z.string(),
  sources: z.array(z.string()),
  verdict: z.enum(["quoted", "matched", "unmatched", "uncited"]).describe("Only quoted and matched passed the check."),
  doubt: z
    .enum(["contradicted", "unsupported", "unchecked"])
    .optional()
    .describe(
      "Why it did not pass: its sources say otherwise, they do not say it, or nothing could tell. An unchecked claim may be true.",
    ),
  reason: z.string().optional(),
  support: z
    .array(
      z.object({
        source: z.string(),
        sentence: z.string(),
        span: Span.optional(),
        ref: z.string().optional().describe("In a table, the reference to the row itself."),
      }),
    )
    .optional(),
  span: Span.optional().describe("Where the claim is in the answer."),
});

const Source = z.object({
  id: z.string(),
  tool: z.string(),
  ref: z.string(),
  title: z.string(),
  text: z.string(),
  date: z.string().optional(),
  author: z.string().optional(),
  status: z.enum(["superseded", "archived", "draft", "rejected", "hidden", "snippet", "change"]).optional(),
  ocr: z.literal(true).optional().describe("Its text was recognised in a picture, and may hold misread characters."),
  kind: z.literal("message").optional(),
  partOf: z.string().optional(),
  places: z.string().optional().describe("In a table, the line or cell that each line of its text is from."),
}) satisfies z.ZodType<Passage>;

export const Form = z.discriminatedUnion("mode", [
  z.object({ mode: z.literal("form"), message: z.string(), requestedSchema: z.record(z.string(), z.unknown()) }),
  z.object({ mode: z.literal("url"), message: z.string(), url: z.string() }),
]);

export const Pending = z.object({
  questionId: z.string().describe("Give it with a decision, so that the decision is for this question alone."),
  call: z.string(),
  tool: z.string(),
  args: z.unknown(),
  reason: z.string(),
  form: Form.optional(),
});

export const Action = z.object({
  call: z.string(),
  tool: z.string(),
  args: z.unknown(),
  outcome: z.enum([...OUTCOMES, "waiting"]),
  reason: z.string().optional(),
});

export const Report = z.object({
  run: z.string(),
  status: Status,
  answer: z.string().describe("Markdown that cites as [S3]."),
  claims: z.array(Claim),
  sources: z.array(Source).describe("Those cited."),
  nearest: z
    .array(Source)
    .optional()
    .describe("With no_sources: the passages that came closest. They are not an answer."),
  gaps: z.array(z.string()).describe("What could not be read or finished, and why."),
  notices: z.array(z.string()).describe("What a person should know that did not weaken the answer."),
  actions: z.array(Action).describe("Each action that was proposed, and what became of it."),
});

export const Result = Report.extend({
  pending: z.array(Pending),
  usage: z.object({
    steps: z.number(),
    toolCalls: z.number(),
    inputTokens: z.number(),
    cachedTokens: z.number(),
    outputTokens: z.number(),
    usd: z.number().nullable().describe("Null when the model's price is unknown."),
    seconds: z.number(),
  }),
});
