import { type Dirent, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { reasonOf } from "../../base/errors.ts";
import type { Failure } from "../../search/sync.ts";
import { decode } from "../../text/decode.ts";
import { checkSize } from "../formats/content.ts";
import { formatOf } from "../formats/formats.ts";
import { isBuilt, isInstalled, isSlackExport, LEFT_OUT, reasonByName } from "./left-out.ts";

/** `key` is the path within the folder, with forward slashes. */
export type DocumentFile = { key: string; size: number; stamp: string };

/** One ignore file, and the key of its folder with a trailing slash. */
type IgnoreFile = { prefix: string; patterns: Ignore };

const UNSUPPORTED_DOCUMENT = /\.(ppt|pps|xls|xlsb|od[ps]|pages|numbers|mht|mhtml|one|wpd|xps|gdoc|gsheet|gslides)$/i;
/** Patterns in the later file take precedence. */
const IGNORE_FILES = [".gitignore", ".warrantignore"];

/** Refuses a file over the limit before any of it is read. */
export function readBytes(root: string, { key, size }: DocumentFile): Uint8Array {
  checkSize(size);
  return readFileSync(join(root, key));
}

/**
 * The documents under a folder; those in an unsupported format are listed as failures, and all else as skipped.
 * Symbolic links are never followed. A target inside the folder is found under its own name.
 */
export function listFiles(root: string): { files: DocumentFile[]; failures: Failure[]; skipped: Failure[] } {
  const files: DocumentFile[] = [];
  const failures: Failure[] = [];
  const skipped: Failure[] = [];
  const attempt = (key: string, action: () => void) => {
    try {
      action();
    } catch (error) {
      failures.push({ key, reason: reasonOf(error) });
    }
  };
  const addFile = (key: string) => {
    if (!formatOf(key)) throw new Error("files of this kind are not read; save it as PDF, docx, pptx, xlsx or text");
    // The change time also moves when a copy keeps its modification time, and when permissions change.
    const { size, mtimeMs, ctimeMs } = statSync(`${root}/${key}`);
    files.push({ key, size, stamp: `${size} ${mtimeMs} ${ctimeMs}` });
  };
  const addFolder = (prefix: string, outer: IgnoreFile[], isUnderExport = false) => {
    const entries = readdirSync(join(root, prefix), { withFileTypes: true });
    if (prefix && isInstalled(entries)) return void skipped.push({ key: prefix, reason: LEFT_OUT.installed });
    const ignoreFiles = [...ignoreFilesIn(root, prefix, entries), ...outer];
    const isInExport = isUnderExport || isSlackExport(entries);
    for (const entry of entries) {
      const name = prefix + entry.name;
      const key = entry.isDirectory() ? `${name}/` : name;
      const reason =
        isInExport && key.endsWith(".json") ? LEFT_OUT.slack : reasonToSkip(entry, key, entries, ignoreFiles);
      if (reason) skipped.push({ key, reason });
      else attempt(name, () => (entry.isDirectory() ? addFolder(key, ignoreFiles, isInExport) : addFile(key)));
    }
  };
  attempt("", () => addFolder("", []));
  return { files, failures, skipped };
}

function reasonToSkip(entry: Dirent, key: string, siblings: Dirent[], ignoreFiles: IgnoreFile[]): string | undefined {
  const byName = reasonByName(entry.name);
  if (byName) return byName;
  const ignored = isIgnored(key, ignoreFiles);
  if (ignored) return LEFT_OUT.ignored;
  if (ignored === undefined && isBuilt(entry, siblings)) return LEFT_OUT.generated;
  if (entry.isDirectory()) return undefined;
  if (!entry.isFile()) return entry.isSymbolicLink() ? LEFT_OUT.link : LEFT_OUT.special;
  return formatOf(key) || UNSUPPORTED_DOCUMENT.test(key) ? undefined : LEFT_OUT.unknown;
}

/**
 * Whether a file with this key would be read, if there were one. `former` holds earlier texts of ignore files, by their keys:
 * what was left out while it existed stays out once it is gone.
 */
export function wouldBeRead(root: string, former: [key: string, text: string][]): (key: string) => boolean {
  const earlier = former.map(([key, text]) => ({
    prefix: key.slice(0, key.lastIndexOf("/") + 1),
    patterns: ignore().add(text),
  }));
  const present = new Map<string, IgnoreFile[]>();
  const filesIn = (prefix: string) => {
    const folder = join(root, prefix);
    const isThere = () => lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
    if (!present.has(prefix))
      present.set(prefix, isThere() ? ignoreFilesIn(root, prefix, readdirSync(folder, { withFileTypes: true })) : []);
    return present.get(prefix) ?? [];
  };
  return (key) => {
    const names = key.split("/");
    if (!formatOf(key) || names.some(reasonByName)) return false;
    const prefixes = names.map((_, at) =>
      names
        .slice(0, at)
        .map((name) => `${name}/`)
        .join(""),
    );
    try {
      return [...prefixes.flatMap(filesIn), ...earlier].every(
        (file) => !key.startsWith(file.prefix) || !isIgnored(key, [file]),
      );
    } catch {
      // As in `listFiles`, an ignore file that cannot be read leaves its whole folder out.
      return false;
    }
  };
}

export function isIgnoreFile(key: string): boolean {
  return IGNORE_FILES.includes(key.slice(key.lastIndexOf("/") + 1));
}

/** Throws if an ignore file cannot be read, which leaves its whole folder out. */
function ignoreFilesIn(root: string, prefix: string, entries: Dirent[]): IgnoreFile[] {
  const texts = IGNORE_FILES.filter((name) => entries.some((entry) => entry.name === name))
    .map((name) => join(root, prefix, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => decode(readFileSync(path)));
  return texts.length ? [{ prefix, patterns: ignore().add(texts.join("\n")) }] : [];
}

/** The innermost ignore file that matches a path decides. Undefined if none does. */
function isIgnored(key: string, ignoreFiles: IgnoreFile[]): boolean | undefined {
  for (const { prefix, patterns } of ignoreFiles) {
    const { ignored, unignored } = patterns.test(key.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return undefined;
}
