import { z } from "zod";
import { Pending, Result, Status } from "../log/result-schema.ts";
import type * as service from "../service/service.ts";

const RunSummary = z.object({
  run: z.string(),
  started: z.string(),
  status: z.enum([...Status.options, "running", "lapsed"]),
  question: z.string(),
  follows: z.string().optional(),
}) satisfies z.ZodType<service.RunSummary>;

export const RunList = z.object({ runs: z.array(RunSummary) });

export const RunView = RunSummary.extend({
  pending: z.array(Pending),
  result: Result.optional(),
}) satisfies z.ZodType<service.RunView>;

export const SourcesView = z.object({
  model: z.string(),
  servers: z.array(
    z.object({ alias: z.string(), tools: z.number(), reads: z.number(), outage: z.string().optional() }),
  ),
  indexing: z.object({ label: z.string(), done: z.number(), total: z.number() }).optional(),
  gaps: z.array(z.string()),
  skipped: z.array(z.string()),
}) satisfies z.ZodType<service.SourcesView>;

export const Accepted = z.object({ run: z.string() });

export const Failure = z.object({ error: z.string() });
