// Writes messages and their attachments as one document, each part under its own sender and date.
import { AsyncLocalStorage } from "node:async_hooks";
import { parse } from "node:path/posix";
import { reasonOf } from "../../../base/errors.ts";
import { LIMITS } from "../../../base/limits.ts";
import { isFence } from "../../../text/markup.ts";
import { isCredentialList } from "../../credentials/values.ts";
import { WITHHELD } from "../../credentials/withhold.ts";
import { type Content, checkLines, checkParts, checkSize, contentOf, type Line, oneLine } from "../content.ts";
import { voicesOf } from "./body.ts";
import type { Message } from "./message.ts";
import { asDeclared, parseMime, splitMailbox } from "./mime.ts";

/** Reads an attachment, or throws the reason why not. */
type Reader = (name: string, bytes: Uint8Array) => Promise<Content>;
type Traits = ReturnType<NonNullable<Content["traitsAt"]>>;

/** A picture in the body that is smaller than this is a logo or an icon. */
const LOGO_BYTES = 20_000;
const SIGNATURE = /\.(?:p7s|pgp-signature)$|^signature\.asc$/i;
const MOST_NAMED = 10;
/** How many messages the one being read is attached within. */
const nesting = new AsyncLocalStorage<number>();

export async function readEml(bytes: Uint8Array, read: Reader): Promise<Content> {
  return single(await parseMime(asDeclared(bytes)), read);
}

export async function readMsg(bytes: Uint8Array, read: Reader): Promise<Content> {
  return single((await import("./outlook.ts")).parseOutlook(bytes), read);
}

export async function readMbox(bytes: Uint8Array, read: Reader): Promise<Content> {
  const writer = new MailWriter(read);
  for (const [at, message] of splitMailbox(asDeclared(bytes)).entries()) {
    const parsed = await parseMime(asDeclared(message)).catch((error) => writer.skip(`message ${at + 1}`, error));
    if (parsed) await writer.add(parsed, [`message=${at + 1}`]);
  }
  return { ...writer.content(), untitled: true };
}

async function single(message: Message, read: Reader): Promise<Content> {
  const writer = new MailWriter(read);
  await writer.add(message, []);
  return { ...writer.content(), date: message.date, untitled: !message.subject };
}

class MailWriter {
  readonly #lines: (Line & { traits: Traits })[] = [];
  readonly #unread: string[] = [];
  readonly #withheld = new Set<string>();
  readonly #read: Reader;
  #size = 0;

  constructor(read: Reader) {
    this.#read = read;
  }

  /** `place`: the parts of its anchor. */
  async add(message: Message, place: string[]): Promise<void> {
    const { subject, from, to, date, attachments } = message;
    const status = message.isDraft ? ({ status: "draft" } as const) : {};
    const [own, ...quoted] = await voicesOf(message);
    const files = attachments.filter(
      ({ name, bytes, isInline }) => !SIGNATURE.test(name) && !(isInline && bytes.length < LOGO_BYTES),
    );
    const fields = { From: from, To: listed(to), Attached: listed(files.map(({ name }) => name)) };
    const header = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []));
    const traits = { author: from || undefined, date, ...status };
    this.#write([titled(1, subject || "(no subject)"), ...header, "", ...(own?.lines ?? [])], () => [place, traits]);
    for (const { lines, author, date } of quoted.filter(({ lines }) => lines.some((line) => line.trim())))
      this.#write([titled(2, `Quoted from ${author ?? "an earlier message"}`), ...lines], () => [
        place,
        { author, date },
      ]);
    for (const { name, bytes } of files)
      await this.#attach(name, bytes, place, { date, ...status }).catch((error) =>
        this.skip(attachmentName(name, place), error),
      );
  }

  skip(part: string, error: unknown): undefined {
    this.#unread.push(`${part} (${reasonOf(error)})`);
  }

  content(): Content {
    return {
      ...contentOf(this.#lines),
      traitsAt: (line) => this.#lines[line - 1]?.traits,
      unread: listed(this.#unread) || undefined,
      withheld: [...this.#withheld],
    };
  }

  async #attach(name: string, bytes: Uint8Array, place: string[], traits: Traits): Promise<void> {
    const depth = nesting.getStore() ?? 0;
    if (depth >= LIMITS.attachmentDepth) throw new Error(`it is attached over ${LIMITS.attachmentDepth} messages deep`);
    checkSize(this.#size, " when unpacked");
    const content = await nesting.run(depth + 1, () => this.#read(name, bytes));
    const unread = content.leftOut ? "it is no document" : content.unread;
    if (unread) this.skip(attachmentName(name, place), new Error(unread));
    if (!content.markdown.trim()) return;
    const isList = isCredentialList(parse(name).name, checkLines(content.markdown));
    for (const kind of isList ? [attachmentName(name, place)] : (content.withheld ?? [])) this.#withheld.add(kind);
    const lines = isList ? [WITHHELD] : content.markdown.split(/\r\n?|\n/);
    this.#write([titled(2, `Attachment ${name}`), ...lines], (line) => {
      const inner = content.anchorAt?.(Math.max(line, 1)).replace(/^:/, "line=").replace(/^#/, "");
      const parts = [
        ...place,
        `attachment=${oneLine(name).replace(/[ %&#:@()[\]]/g, percentEncoded)}`,
        ...(inner ? [inner] : []),
      ];
      return [parts, { ...traits, ...content.traitsAt?.(Math.max(line, 1)) }];
    });
  }

  /** Adds a part whose first line is its heading. Its other headings go below that one, and its code ends with it. */
  #write(lines: string[], about: (line: number) => [place: string[], traits: Traits]): void {
    let isCode = false;
    const push = (text: string, at: number) => {
      const [place, traits] = about(at);
      this.#size += text.length;
      checkParts(this.#lines.push({ text, anchor: place.length ? `#${place.join("&")}` : "", traits }), "lines");
    };
    lines.forEach((line, at) => {
      if (isFence(line)) isCode = !isCode;
      push(at && !isCode ? line.replace(/^#{1,4}(?= )/, "##$&") : line, at);
    });
    push(isCode ? "``````" : "", 0);
    push("", 0);
  }
}

function titled(level: number, text: string): string {
  return `${"#".repeat(level)} ${oneLine(text).slice(0, 190)}`;
}

function percentEncoded(sign: string): string {
  return `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
}

function attachmentName(name: string, place: string[]): string {
  return [`the attachment ${oneLine(name)}`, ...place].join(" of ").replace("message=", "message ");
}

function listed(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
