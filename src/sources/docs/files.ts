import { type Dirent, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { reasonOf } from "../../base/errors.ts";
import type { Failure } from "../../search/sync.ts";
import { decode } from "../../text/decode.ts";
import { checkSize } from "../formats/content.ts";
import { formatOf } from "../formats/formats.ts";

/** `key` is the path within the folder, with forward slashes. */
export type DocumentFile = { key: string; size: number; stamp: string };

/** One ignore file, and the key of its folder with a trailing slash. */
type IgnoreFile = { prefix: string; patterns: Ignore };

const UNSUPPORTED_DOCUMENT =
  /\.(doc|ppt|pps|xls|xlsb|od[ps]|rtf|epub|rst|adoc|pages|numbers|eml|msg|mht|mhtml|one|wpd|xps|gdoc|gsheet|gslides)$/i;
const SKIPPED = /^(?:\.|~\$|node_modules$|__MACOSX$)/;
/** Patterns in the later file take precedence. */
const IGNORE_FILES = [".gitignore", ".warrantignore"];

/** Refuses a file over the limit before any of it is read. */
export function readBytes(root: string, { key, size }: DocumentFile): Uint8Array {
  checkSize(size);
  return readFileSync(join(root, key));
}

/**
 * The documents under a folder; those in an unsupported format are listed as failures.
 * Symbolic links are never followed. A target inside the folder is found under its own name.
 */
export function listFiles(root: string): { files: DocumentFile[]; failures: Failure[] } {
  const files: DocumentFile[] = [];
  const failures: Failure[] = [];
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
  const addFolder = (prefix: string, outer: IgnoreFile[]) => {
    const entries = readdirSync(join(root, prefix), { withFileTypes: true });
    const ignoreFiles = [...ignoreFilesIn(root, prefix, entries), ...outer];
    for (const entry of entries) {
      const key = prefix + entry.name;
      if (SKIPPED.test(entry.name)) continue;
      if (entry.isDirectory()) {
        if (!isIgnored(`${key}/`, ignoreFiles)) attempt(key, () => addFolder(`${key}/`, ignoreFiles));
      } else if (entry.isFile() && (formatOf(key) || UNSUPPORTED_DOCUMENT.test(key)) && !isIgnored(key, ignoreFiles)) {
        attempt(key, () => addFile(key));
      }
    }
  };
  attempt("", () => addFolder("", []));
  return { files, failures };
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
    if (!formatOf(key) || names.some((name) => SKIPPED.test(name))) return false;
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

/** The innermost ignore file that matches a path decides. */
function isIgnored(key: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { prefix, patterns } of ignoreFiles) {
    const { ignored, unignored } = patterns.test(key.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
