import type { CallToolResult, McpServer, ServerContext, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { CALLER, type Caller } from "../base/caller.ts";
import { type Findings, factsAbout, type Passage } from "../text/passage.ts";

export type Progress = { label: string; done: number; total: number };

/** One of Warrant's own MCP servers. */
export type BuiltIn = {
  /** A fresh instance for each connection, over shared state. */
  create(): McpServer;
  /**
   * Brings its index up to date. `gaps` says what could not be read, a sentence each, `unreadParts` what only in part, and
   * `notices` what was withheld. `skipped` is what was no document.
   */
  refresh?(
    onProgress: (progress: Progress) => void,
    signal?: AbortSignal,
  ): Promise<{
    gaps: string[];
    unreadParts?: string[];
    notices?: string[];
    skipped?: { path: string; reason: string }[];
  }>;
  /** The gaps that concern single files. Its searches give those that bear on their query, and a run that finds nothing gives all. */
  unread?(): string[];
  /** OCR of the pages that a refresh left waiting: all of them, telling whether there were any, or as many as a question waits for. */
  scans?: {
    readAll(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<boolean>;
    readFew(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<void>;
  };
  close(): Promise<void>;
};

/** The annotations of a tool that changes nothing and reaches nothing outside the company. */
export const INTERNAL_READ = { readOnlyHint: true, openWorldHint: false } satisfies ToolAnnotations;

const CallerSchema = z.object({ name: z.string(), email: z.string().optional(), groups: z.array(z.string()) });

/**
 * Who a tool call is for, from the context that its handler is given. Undefined outside a run.
 * Under `warrant mcp NAME` it is only what the other host claims.
 */
export function callerOf({ mcpReq }: ServerContext): Caller | undefined {
  return CallerSchema.optional().parse(mcpReq._meta?.[CALLER]);
}

/** Findings as data for Warrant, and as text for hosts that read only that. */
export function findingsResult({ passages, gaps = [], notices = [] }: Findings): CallToolResult {
  const found = passages.length ? passages.map(describe) : ["Nothing was found."];
  return {
    content: [{ type: "text", text: [...found, ...gaps.map((gap) => `Gap: ${gap}`), ...notices].join("\n\n") }],
    structuredContent: { passages, ...(gaps.length > 0 && { gaps }), ...(notices.length > 0 && { notices }) },
  };
}

/** A failure, in a sentence that the model can act on. */
export function errorResult(advice: string): CallToolResult {
  return { content: [{ type: "text", text: advice }], isError: true };
}

function describe({ ref, title, text, ...facts }: Passage): string {
  return `${title} (${[ref, ...factsAbout(facts)].filter(Boolean).join(", ")})\n${text}`;
}
