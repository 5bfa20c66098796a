// What in a folder is no document, and why.
import type { Dirent } from "node:fs";

export const LEFT_OUT = {
  hidden: "Hidden or temporary",
  ignored: "Named in .gitignore or .warrantignore",
  link: "Symbolic links, which are not followed",
  special: "Pipes, sockets and devices",
  installed: "Installed packages, Python environments and caches",
  generated: "Build output, generated code and lock files",
  slack: "Part of a Slack export, which --slack reads",
  config: "Warrant's own config",
  unknown: "Of a kind that is not read",
  textless: "Pictures in which OCR found no text",
};

const HIDDEN = /^(?:\.|~\$|__MACOSX$)/;
const INSTALLED = /^(?:node_modules|bower_components|(?:site|dist)-packages|__pycache__)$|\.(?:egg|dist)-info$/;
/** What marks a folder, whatever its name, as a Python or conda environment, or a tool's cache. */
const INSTALLED_MARKS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const BUILT_FILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$|\.(?:lock|lock\.json|d\.ts|pb\.go)$|_pb2\.py$|\.(?:min|generated)\.\w{1,5}$/;
/** These are ordinary names too, as in a handbook's `vendor`, so they count only beside the manifest that explains them. */
const BUILT_FOLDERS: [manifest: RegExp, folders: string[]][] = [
  [/^package\.json$/, ["dist", "build", "out", "coverage"]],
  [/^(?:pyproject\.toml|setup\.py)$/, ["dist", "build", "htmlcov"]],
  [/^(?:Cargo\.toml|pom\.xml|build\.sbt)$/, ["target"]],
  [/^(?:build\.gradle(?:\.kts)?|CMakeLists\.txt)$/, ["build"]],
  [/^(?:go\.mod|composer\.json|Gemfile)$/, ["vendor"]],
  [/\.(?:cs|fs|vb)proj$/, ["bin", "obj"]],
  [/^Podfile$/, ["Pods"]],
];

/** The reason that a name alone gives. No ignore file overrules it. */
export function reasonByName(name: string): string | undefined {
  if (name === "warrant.json") return LEFT_OUT.config;
  return HIDDEN.test(name) ? LEFT_OUT.hidden : INSTALLED.test(name) ? LEFT_OUT.installed : undefined;
}

/** `entries` are those of the folder itself. */
export function isInstalled(entries: Dirent[]): boolean {
  return entries.some(({ name }) => INSTALLED_MARKS.includes(name));
}

/** `entries` are those of the export's top folder. Its JSON holds private channels too, which only the Slack source keeps out. */
export function isSlackExport(entries: Dirent[]): boolean {
  return ["channels.json", "users.json"].every((mark) => entries.some(({ name }) => name === mark));
}

export function isBuilt(entry: Dirent, siblings: Dirent[]): boolean {
  if (!entry.isDirectory()) return BUILT_FILE.test(entry.name);
  return BUILT_FOLDERS.some(
    ([manifest, folders]) => folders.includes(entry.name) && siblings.some(({ name }) => manifest.test(name)),
  );
}
