import { isRecord } from "../base/json.ts";
import type { CatalogueTool } from "../mcp/toolbox.ts";

const QUERY_ARGUMENT = /^(q|query|search|search_?(query|term|text|string)|keywords?|question|term)$/i;
// For these tools, the query is code and not words to search for.
const TAKES_CODE = /sql|graphql|cypher|execute|(^|_)(run|read)_query/i;
/** It takes a query too, but finds only what has changed. */
export const HISTORY = "document_history";

/** The argument of a tool that needs only words to search for. */
export function queryArgumentOf({ definition: { name, inputSchema } }: CatalogueTool): string | undefined {
  const { properties, required = [] } = inputSchema;
  const argument = Object.keys(properties ?? {}).find((key) => QUERY_ARGUMENT.test(key));
  return !TAKES_CODE.test(name) &&
    name !== HISTORY &&
    Array.isArray(required) &&
    required.every((key) => key === argument)
    ? argument
    : undefined;
}

/** What a call searches for; empty if it asks for something by name. */
export function queryOf(args: unknown): string {
  const entries = isRecord(args) ? Object.entries(args) : [];
  return entries
    .flatMap(([name, value]) => (QUERY_ARGUMENT.test(name) && typeof value === "string" ? value : []))
    .join(" ");
}
