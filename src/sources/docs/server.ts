import { basename } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { VERSION } from "../../base/version.ts";
import type { Index } from "../../search/index.ts";
import type { Findings } from "../../text/passage.ts";
import { count } from "../../text/phrases.ts";
import { type BuiltIn, callerOf, errorResult, findingsResult, INTERNAL_READ } from "../built-in.ts";
import { isWithin } from "./history/changes.ts";
import { Library, type Listed } from "./library.ts";

const DEFAULT_LIMIT = 8;
const DOCUMENTS_PER_PAGE = 100;
const MOST_CANDIDATES = 20;
// Not a pattern in the schema, which a model would be sent on each turn.
const DAY = z
  .string()
  .refine(
    (day) => /^\d{4}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?$/.test(day),
    "Write a date as YYYY, YYYY-MM or YYYY-MM-DD.",
  );

/** The documents server. Throws a `UsageError` at once if a folder is missing. */
export function docsServer({ folders, index }: { folders: string[]; index: Index }): BuiltIn {
  const library = new Library(folders, index);
  const unread = () => library.folders.flatMap(({ unreadFiles }) => unreadFiles.map(({ gap }) => gap));
  return {
    create: () => serverOver(library),
    async refresh(onProgress, signal) {
      await library.refresh(0, onProgress, signal);
      const notices = library.folders.flatMap((folder) => folder.notices);
      const skipped = library.folders.flatMap((folder) => folder.skipped);
      return {
        gaps: [...library.folders.flatMap(({ gaps }) => gaps), ...unread()],
        unreadParts: library.folders.flatMap(({ unreadParts }) => unreadParts),
        ...(notices.length > 0 && { notices }),
        ...(skipped.length > 0 && { skipped }),
      };
    },
    unread,
    scans: library.scans,
    close: () => library.close(),
  };
}

function serverOver(library: Library): McpServer {
  const server = new McpServer({ name: "warrant-docs", version: VERSION });

  server.registerTool(
    "semantic_search",
    {
      description: `Search the company's documents and policies. "Quoted words" match exactly. Old versions are marked.`,
      inputSchema: z.object({
        query: z.string(),
        limit: z.int().min(1).max(100).optional(),
        collection: z.string().optional().describe("Default: all"),
      }),
      annotations: INTERNAL_READ,
    },
    async ({ query, limit = DEFAULT_LIMIT, collection }, context) => {
      const folders = library.folders.filter(({ name }) => !collection || [name, basename(name)].includes(collection));
      if (folders.length)
        return findingsResult(await library.search(query, limit, folders, Boolean(callerOf(context))));
      const names = library.folders.map(({ name }) => name).join(", ");
      return errorResult(`There is no collection "${collection}". Leave it out, or use one of: ${names}.`);
    },
  );

  server.registerTool(
    "get_document",
    {
      description: "Read a whole document, given its ref, file name or title.",
      inputSchema: z.object({ ref: z.string(), offset: z.int().min(0).optional() }),
      annotations: INTERNAL_READ,
    },
    async ({ ref, offset }) => byRefOrName(library, ref, (ref) => library.read(ref, offset)),
  );

  server.registerTool(
    "document_history",
    {
      description: "List what changed in the documents, and when, deleted ones included.",
      inputSchema: z.object({
        ref: z.string().optional().describe("A document or folder. Default: all"),
        query: z.string().optional(),
        since: DAY.optional().describe("YYYY[-MM[-DD]]"),
        until: DAY.optional(),
      }),
      annotations: INTERNAL_READ,
    },
    async ({ ref = "", ...wanted }) => {
      if (wanted.since && !isWithin(wanted.since, wanted)) return errorResult('"since" is after "until".');
      return byRefOrName(library, ref, (ref) => library.history(ref, wanted));
    },
  );

  server.registerTool(
    "list_documents",
    {
      description: "List the documents.",
      inputSchema: z.object({ folder: z.string().optional(), offset: z.int().min(0).optional() }),
      annotations: INTERNAL_READ,
    },
    async ({ folder, offset = 0 }) => {
      const { documents, total } = await library.documents(folder, offset, DOCUMENTS_PER_PAGE);
      if (folder && !total) return errorResult(`No document is in a folder "${folder}". Leave it out to list all.`);
      const nextOffset = offset + documents.length < total ? offset + documents.length : undefined;
      const summary = `${documents.length} of ${count(total, "document")}.${nextOffset ? ` Offset ${nextOffset} lists more.` : ""}`;
      const text = [...documents.map(lineFor), summary].join("\n");
      return { content: [{ type: "text", text }], structuredContent: { documents, total, nextOffset } };
    },
  );

  server.registerTool(
    "list_collections",
    { description: "List the document collections.", annotations: INTERNAL_READ },
    async () => {
      const collections = await library.list();
      const text = collections.map(({ name, documents }) => `${name}: ${documents} documents`).join("\n");
      return { content: [{ type: "text", text }], structuredContent: { collections } };
    },
  );

  return server;
}

async function byRefOrName(library: Library, ref: string, read: (ref: string) => Promise<Findings | undefined>) {
  const byRef = await read(ref);
  if (byRef) return findingsResult(byRef);
  const { documents, total } = await library.called(ref, MOST_CANDIDATES);
  if (total > 1) {
    return errorResult(
      [`${total} documents are called "${ref}". Give the ref of one:`, ...documents.map(lineFor)].join("\n"),
    );
  }
  const byName = documents[0] && (await read(documents[0].ref));
  return byName
    ? findingsResult(byName)
    : errorResult(`No indexed document has the ref or name "${ref}". Use one from semantic_search or list_documents.`);
}

function lineFor({ ref, title, date, status }: Listed): string {
  return `${title} (${[ref, date, status].filter(Boolean).join(", ")})`;
}
