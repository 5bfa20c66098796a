// .eml and .mbox.
import { isUtf8 } from "node:buffer";
import PostalMime, { type Address } from "postal-mime";
import { decode } from "../../../text/decode.ts";
import { leadingDate } from "../dates.ts";
import { type Message, personOf } from "./message.ts";

/** The line that starts each message of a mailbox, with the header that must follow it. */
const SEPARATOR = /^From (?:[^\n]{0,300}\d:\d\d[^\n]{0,40}|\S{0,300}\r?)\n(?=[\w-]{1,80}:)/m;

export async function parseMime(bytes: Uint8Array): Promise<Message> {
  const mail = await PostalMime.parse(bytes, { rfc822Attachments: true, forceRfc822Attachments: true });
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value ?? "";
  if (!["from", "to", "subject", "date", "content-type"].some(header)) throw new Error("it has no mail headers");
  return {
    subject: mail.subject,
    from: peopleIn(mail.from ? [mail.from] : [])[0],
    to: peopleIn([...(mail.to ?? []), ...(mail.cc ?? [])]),
    // The day on which the sender wrote, not the day in UTC.
    date: leadingDate(header("date").replace(/^[a-z]{3},/i, "")) ?? leadingDate(mail.date ?? ""),
    isDraft: header("x-unsent") === "1" || /(?:^|,)Drafts?(?:,|$)/.test(header("x-gmail-labels")),
    text: mail.text,
    html: mail.html,
    attachments: mail.attachments.map(({ filename, mimeType, content, related, disposition }) => ({
      name:
        mimeType === "message/rfc822"
          ? `${filename?.replace(/\.eml$/i, "") ?? "message"}.eml`
          : (filename ?? `unnamed.${mimeType.replace("/plain", "/txt").split("/").at(-1)}`),
      bytes: typeof content === "string" ? Buffer.from(content) : new Uint8Array(content),
      isInline: mimeType.startsWith("image/") && (related || disposition !== "attachment"),
    })),
  };
}

/** A message names its own encodings, unless an editor saved it again or it never named any. */
export function asDeclared(bytes: Uint8Array): Uint8Array {
  if (!bytes.includes(0x0a) && bytes.includes(0x0d))
    return asDeclared(bytes.map((byte) => (byte === 0x0d ? 0x0a : byte)));
  const hasMark = bytes[0] === 0xef || (bytes[0] ?? 0) >= 0xfe || bytes.subarray(0, 2).includes(0);
  return hasMark || (!isUtf8(bytes) && !/charset=/i.test(latin1(bytes))) ? Buffer.from(decode(bytes)) : bytes;
}

export function splitMailbox(bytes: Uint8Array): Uint8Array[] {
  return latin1(bytes)
    .split(SEPARATOR)
    .filter((message) => message.trim())
    .map((message) => Buffer.from(message.replace(/^>(?=>*From )/gm, ""), "latin1"));
}

function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}

function peopleIn(addresses: Address[]): string[] {
  return addresses.flatMap((each) => each.group ?? each).map(({ name, address }) => personOf(name, address));
}
