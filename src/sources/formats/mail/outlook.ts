// Outlook's .msg.
import { decompressRTF } from "@kenjiuno/decompressrtf";
import reader from "@kenjiuno/msgreader";
import CFB from "cfb";
import iconv from "iconv-lite";
import { decode } from "../../../text/decode.ts";
import { dayOf, leadingDate } from "../dates.ts";
import { streamsByPath } from "../office/compound.ts";
import { type Message, personOf } from "./message.ts";

// Node gives a CommonJS module's exports as its default, and Vite gives the class.
const MsgReader = (
  "default" in reader ? reader.default : reader
) as typeof import("@kenjiuno/msgreader/lib/MsgReader.js").default;
const UNSENT = 8;

export function parseOutlook(bytes: Uint8Array): Message {
  try {
    return parse(repacked(bytes));
  } catch (cause) {
    throw new Error("it is damaged, or not an Outlook message", { cause });
  }
}

/** The same streams in a sound container. The message reader never returns from one whose sectors form a loop. */
function repacked(bytes: Uint8Array): ArrayBuffer {
  const streams = streamsByPath(Buffer.from(bytes));
  if (![...streams.keys()].some((path) => path.startsWith("__substg"))) throw new Error("it has no properties");
  const container = CFB.utils.cfb_new();
  let size = 0;
  for (const [path, read] of streams) {
    size += CFB.utils.cfb_add(container, `/${path}`, read(), { unsafe: true }).size;
    if (size > bytes.length) throw new Error("its streams overlap");
  }
  return new Uint8Array(CFB.write(container, { type: "buffer" })).buffer;
}

function parse(container: ArrayBuffer): Message {
  const open = (ansiEncoding?: string) => {
    const file = new MsgReader(container);
    file.parserConfig = { ansiEncoding };
    return file;
  };
  const { messageCodepage, internetCodepage } = open().getFileData();
  const file = open(encodingOf(messageCodepage) ?? encodingOf(internetCodepage) ?? "windows-1252");
  const mail = file.getFileData();
  const htmlEncoding = encodingOf(internetCodepage);
  const html = mail.html && (htmlEncoding ? iconv.decode(mail.html, htmlEncoding) : decode(mail.html));
  // Inside a company, Exchange gives a directory path in place of an address.
  const address = (...all: (string | undefined)[]) => all.find((each) => each?.includes("@"));
  const written = /^Date: (?:\w{3},)?(.*)/im.exec(mail.headers ?? "")?.[1] ?? "";
  return {
    subject: mail.subject,
    from: personOf(mail.senderName, address(mail.senderSmtpAddress, mail.senderEmail)),
    to: (mail.recipients ?? [])
      .filter(({ recipType }) => recipType !== "bcc")
      .map(({ name, smtpAddress, email }) => personOf(name, address(smtpAddress, email))),
    date: leadingDate(written) ?? dayOf(mail.clientSubmitTime ?? mail.messageDeliveryTime),
    isDraft: ((mail.messageFlags ?? 0) & UNSENT) > 0,
    text: mail.body,
    html: mail.bodyHtml ?? html,
    attachments: [
      ...(mail.attachments ?? []).map((attachment) => {
        const hasContent = attachment.innerMsgContent || attachment.dataId !== undefined;
        const { fileName, content } = hasContent
          ? file.getAttachment(attachment)
          : { fileName: attachment.fileName, content: new Uint8Array() };
        return {
          name: fileName ?? attachment.name ?? "unnamed",
          bytes: content,
          isInline: attachment.attachmentHidden,
        };
      }),
      ...(!mail.body && !mail.bodyHtml && !html && mail.compressedRtf
        ? [{ name: "body.rtf", bytes: unpacked(mail.compressedRtf) }]
        : []),
    ],
  };
}

function unpacked(rtf: Uint8Array): Uint8Array {
  // The library believes the length that the first four bytes state.
  if (Buffer.from(rtf).readUInt32LE() > rtf.length) throw new Error("its RTF breaks off");
  return Uint8Array.from(decompressRTF([...rtf]));
}

function encodingOf(codepage?: number): string | undefined {
  const name = codepage === 65001 ? "utf8" : `cp${codepage}`;
  return iconv.encodingExists(name) ? name : undefined;
}
