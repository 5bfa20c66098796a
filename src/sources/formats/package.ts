import { posix } from "node:path";
import { text } from "node:stream/consumers";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { reasonOf } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { checkSize } from "./content.ts";
import { child, type Element, findAll, parseXml, type Visitors } from "./tree.ts";

/** `kind` is the last word of the relationship's type, such as "slide". `target` is as written, and may be an address. */
export type Link = { id: string; kind: string; path: string; target: string };

/** Office wraps a file that has a password in the container of its 1997 formats. */
const COMPOUND_FILE = "d0cf11e0";
/** The limit on the compression ratio applies only above this unpacked size. */
const SMALL_BYTES = 10 * 2 ** 20;
const MISNAMED = "it is damaged, or is not what its name says";

/** An Office or OpenDocument file: a zip of XML parts. */
export class Package {
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;
  #packed = 0;
  #unpacked = 0;

  private constructor(zip: ZipFile, entries: Map<string, Entry>) {
    this.#zip = zip;
    this.#entries = entries;
  }

  static async open(bytes: Uint8Array): Promise<Package> {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (buffer.toString("hex", 0, 4) === COMPOUND_FILE) {
      throw new Error("it is locked with a password, or is in a format older than its name says");
    }
    try {
      const zip = await fromBufferPromise(buffer, { lazyEntries: true, validateEntrySizes: true });
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
      return new Package(zip, entries);
    } catch {
      throw new Error(MISNAMED);
    }
  }

  /** Parses a part. Returns undefined without a path, and throws if the part is missing. */
  async xml(path: string | undefined, visitors?: Visitors): Promise<Element | undefined> {
    return path === undefined ? undefined : parseXml(this.#chunks(this.#entry(path)), visitors);
  }

  /** A part in UTF-8. Throws if it is missing. */
  text(path: string): Promise<string> {
    return text(this.#chunks(this.#entry(path)));
  }

  #entry(path: string): Entry {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) throw new Error(`it is damaged (${path} is missing)`);
    // The declared size can be trusted here, because the stream fails at the first byte beyond it.
    this.#unpacked += entry.uncompressedSize;
    this.#packed += entry.compressedSize;
    checkSize(this.#unpacked, " when unpacked");
    if (this.#unpacked > SMALL_BYTES && this.#unpacked > this.#packed * LIMITS.packingRatio)
      throw new Error(`it unpacks to over the limit of ${LIMITS.packingRatio} times its size`);
    return entry;
  }

  has(path: string): boolean {
    return this.#entries.has(path.toLowerCase());
  }

  /** The parts that a part refers to. */
  async links(from: string): Promise<Link[]> {
    const { dir, base } = posix.parse(from);
    const path = posix.join(dir, "_rels", `${base}.rels`);
    if (!this.has(path)) return [];
    return findAll(await this.xml(path), "Relationship").map(({ attributes: { Id = "", Type = "", Target = "" } }) => ({
      id: Id,
      kind: posix.basename(Type),
      path: posix.resolve("/", dir, Target).slice(1),
      target: Target,
    }));
  }

  /** What the main part refers to. */
  async mainLinks(): Promise<Link[]> {
    return this.links((await this.#mainPath()) ?? "");
  }

  /** The main part, which must have this root element. */
  async main(rootName: string, visitors?: Visitors): Promise<Element> {
    const root = child(await this.xml(await this.#mainPath(), visitors), rootName);
    if (!root) throw new Error(MISNAMED);
    return root;
  }

  async #mainPath(): Promise<string | undefined> {
    return pathOf(await this.links(""), "officeDocument");
  }

  async *#chunks(entry: Entry): AsyncIterable<string> {
    try {
      yield* (await this.#zip.openReadStreamPromise(entry)).setEncoding("utf8");
    } catch (error) {
      throw new Error(`it is damaged (${reasonOf(error)})`);
    }
  }
}

export function addressesOf(links: Link[]): Map<string | undefined, string> {
  return new Map(links.filter(({ kind }) => kind === "hyperlink").map(({ id, target }) => [id, target]));
}

export function pathOf(links: Link[], kind: string): string | undefined {
  return links.find((link) => link.kind === kind)?.path;
}
