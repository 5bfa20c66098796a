import { posix } from "node:path";
import type { Passage } from "../../text/passage.ts";
import { words } from "../../text/words.ts";
import type { Metadata } from "./metadata.ts";

/** A document that says it supersedes others, which it names by id or by path. */
export type Successor = { names: string[]; paths: string[]; ownNames?: string[]; date?: string };

const ARCHIVE_FOLDER = /(?:^|\/)[_\d -]*(?:archive[ds]?|old|obsolete|deprecated|superseded)\//i;
const DRAFT = /^(?:draft|propos(?:ed|al)|(?:in|under)[ _-]review|wip\b)/;
const REJECTED = /^(?:rejected|declined|abandoned|not[ _-](?:approved|accepted|adopted))/;

/** The status from a document's own metadata or folder, before successors are considered. */
export function ownStatus(key: string, { status = "" }: Metadata): Passage["status"] {
  if (/^(superseded|replaced)/.test(status)) return "superseded";
  if (/^(archived|deprecated|obsolete|retired|withdrawn|expired)/.test(status)) return "archived";
  if (REJECTED.test(status)) return "rejected";
  if (ARCHIVE_FOLDER.test(key)) return "archived";
  return DRAFT.test(status) ? "draft" : undefined;
}

/** The names by which a successor may refer to this document. */
export function namesOf({ id, version }: Metadata): string[] | undefined {
  return id ? [id, ...(version ? [`${id} v${version.replace(/^v/i, "")}`] : [])].map(plainName) : undefined;
}

export function successorOf(key: string, metadata: Metadata): Successor | undefined {
  const { supersedes, status = "", date } = metadata;
  if (!supersedes.length || [DRAFT, REJECTED, /^withdrawn/].some((kind) => kind.test(status))) return undefined;
  const paths = supersedes.flatMap((path) => [posix.normalize(path), posix.join(posix.dirname(key), path)]);
  return { names: supersedes.map(plainName), paths, ownNames: namesOf(metadata), date };
}

/** Whether a successor that is in force replaces this document. `key` is given where the two share a folder. */
export function replaces(successor: Successor, old: { key?: string; names?: string[]; date?: string }): boolean {
  const { names, paths, ownNames, date } = successor;
  if (date && date > new Date().toISOString().slice(0, 10)) return false;
  if (old.key && paths.includes(old.key)) return true;
  const named = old.names?.filter((name) => names.includes(name)) ?? [];
  // Versions often share one id, and then only their dates tell which is the old one.
  return named.some((name) => !ownNames?.includes(name) || (date && old.date && old.date < date));
}

function plainName(name: string): string {
  return words(name).join(" ");
}
