import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { LIMITS } from "../../../base/limits.ts";

type Git = (args: string[], input?: string[]) => Promise<Buffer>;

/** A file's content at some time, under the name that it had then. */
export type Version = { key: string; blob: string };

/** What one commit did to one file. A side is absent where it was no ordinary file in the folder. */
export type Revision = {
  commit: string;
  date: string;
  author: string;
  note: string;
  before?: Version;
  after?: Version;
};

/** How far back a whole folder is read. */
export const MOST_COMMITS = 5000;

const LOG = "log --first-parent -m -M30% -l300 --raw --no-abbrev --no-ext-diff --no-textconv -z".split(" ");
const FORMAT = "--format=%x00%x00%h%x00%aI%x00%an%x00%s";
const FILE = /:(\d{6}) (\d{6}) (\w{40,64}) (\w{40,64}) (?:([RC])\d+\0([^\0]+)|\w)\0([^\0]+)\0/g;
/** Versions up to this size are read together, up to the total. */
const SMALL = { each: 512 * 1024, total: 32 * 1024 * 1024 };

/** A folder's place in a git repository. Only the main line is read. */
export class Repository {
  private constructor(
    private readonly git: Git,
    private readonly prefix: string,
    /** It changes whenever a commit changes the folder, or a shallow clone is given its history. */
    readonly stamp: string,
  ) {}

  /** Undefined if there is no git, or it has no commit of the folder. */
  static async of(root: string): Promise<Repository | undefined> {
    const git = gitIn(root);
    const found = await git?.(["rev-parse", "--is-shallow-repository", "HEAD:./", "--show-prefix"]).catch(
      () => undefined,
    );
    const [isShallow, tree, ...prefix] = found?.toString().slice(0, -1).split("\n") ?? [];
    return git && found && new Repository(git, prefix.join("\n"), `${isShallow} ${tree}`);
  }

  /** The revisions in the last `most` commits of the folder, or of one file through its renames. Newest first. */
  async log(most: number, key?: string): Promise<{ revisions: Revision[]; isWhole: boolean }> {
    // A shallow clone's first commit seems to add every file, which it did not.
    const real = this.stamp.startsWith("true") ? ["--min-parents=1"] : [];
    const log = await this.git([
      ...LOG,
      FORMAT,
      ...real,
      `-n${most}`,
      ...(key ? ["--follow", "--", key] : ["--", "."]),
    ]);
    const commits = log
      .toString()
      .split(/\0\0(?=\w{4,64}\0\d{4}-)/)
      .slice(1);
    const revisions = commits.flatMap((entry) => {
      const [commit = "", time = "", author = "", note = ""] = entry.split("\0", 4);
      const files = [...`${entry}\0`.matchAll(FILE)];
      return files.map(([, oldMode, mode, oldBlob, blob, moved, oldPath, path]) => ({
        commit,
        date: time.slice(0, 10),
        author,
        note,
        // What a file was copied from is another document.
        before: moved === "C" ? undefined : this.version(oldMode, oldBlob, oldPath ?? path),
        after: this.version(mode, blob, path),
      }));
    });
    return { revisions, isWhole: commits.length < most };
  }

  /** The blob of each file in the last commit. */
  async files(): Promise<Map<string, string>> {
    const listed = (await this.git(["ls-tree", "-r", "-z", "HEAD"])).toString();
    return new Map(
      [...listed.matchAll(/100\d{3} blob (\w{40,64})\t([^\0]+)/g)].map(([, blob = "", key = ""]) => [key, blob]),
    );
  }

  read(blob: string): Promise<Buffer> {
    return this.git(["cat-file", "blob", blob]);
  }

  /** Those of the blobs that are small, the first ones first. */
  async readSmall(blobs: string[]): Promise<Map<string, Buffer>> {
    const headers = (await this.git(["cat-file", "--batch-check"], [...new Set(blobs)])).toString().split("\n");
    let total = 0;
    const small = headers
      .map((header) => ({ header, blob: header.split(" ")[0] ?? "", size: Number(header.split(" ")[2]) }))
      .filter(({ size }) => {
        if (size <= SMALL.each) total += size;
        return size <= SMALL.each && total <= SMALL.total;
      });
    const all = await this.git(
      ["cat-file", "--batch"],
      small.map(({ blob }) => blob),
    );
    let end = -1;
    return new Map(
      small.map(({ header, blob, size }) => {
        end += header.length + size + 2;
        return [blob, all.subarray(end - size, end)];
      }),
    );
  }

  private version(mode = "", blob = "", path = ""): Version | undefined {
    return mode.startsWith("100") && path.startsWith(this.prefix)
      ? { key: path.slice(this.prefix.length), blob }
      : undefined;
  }
}

/** The names that git may give these bytes: by either hash, and with Windows' line ends or without. */
export function blobsOf(bytes: Buffer): string[] {
  const forms = bytes.includes("\r\n")
    ? [bytes, Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")]
    : [bytes];
  return forms.flatMap((form) =>
    ["sha1", "sha256"].map((hash) => createHash(hash).update(`blob ${form.length}\0`).update(form).digest("hex")),
  );
}

/** A repository's own config can name programs to run: a monitor, a signature checker, and merge drivers. */
const SAFE_CONFIG = ["core.fsmonitor=false", "log.showSignature=false", "log.diffMerges=separate"];
/** A partial clone fetches what it lacks, by a command that its config names. Only the environment overrules `protocol.*.allow`. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

/** Runs the installed git on a folder whose files and config are not trusted. Undefined if there is none. */
function gitIn(root: string): Git | undefined {
  // A bare name would be looked up in the working folder too: always on Windows, and elsewhere by a relative PATH entry.
  const program = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder.replaceAll('"', ""), process.platform === "win32" ? "git.exe" : "git"))
    .find((path) => isAbsolute(path) && isProgramOutside(root, path));
  if (!program) return undefined;
  const first = ["-C", root, "--no-pager", "--literal-pathspecs", ...SAFE_CONFIG.flatMap((setting) => ["-c", setting])];
  const options = {
    cwd: dirname(program),
    env: { ...process.env, ...NO_FETCH },
    encoding: "buffer",
    maxBuffer: LIMITS.documentBytes,
    timeout: 20_000,
  } as const;
  return async (args, lines = []) => {
    const running = promisify(execFile)(program, [...first, ...args], options);
    // A git that has already failed takes no input, and its own error says why.
    running.child.stdin?.on("error", () => {}).end(lines.map((line) => `${line}\n`).join(""));
    return (await running).stdout;
  };
}

function isProgramOutside(root: string, path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    const routes = [path, dirname(path)].map((each) => relative(root, realpathSync(each)));
    return statSync(path).isFile() && routes.every((route) => route.split(sep)[0] === ".." || isAbsolute(route));
  } catch {
    return false;
  }
}
