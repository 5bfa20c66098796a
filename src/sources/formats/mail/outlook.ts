// Outlook's .msg.
import reader from "@kenjiuno/msgreader";
import iconv from "iconv-lite";
import { decode } from "../../../text/decode.ts";
import { dayOf, leadingDate } from "../dates.ts";
import { type Message, personOf } from "./message.ts";

// Node gives a CommonJS module's exports as its default, and Vite gives the class.
const MsgReader = (
  "default" in reader ? reader.default : reader
) as typeof import("@kenjiuno/msgreader/lib/MsgReader.js").default;
const UNSENT = 8;

export function parseOutlook(bytes: Uint8Array): Message {
  const open = (ansiEncoding?: string) => {
    const file = new MsgReader(new Uint8Array(bytes).buffer);
    file.parserConfig = { ansiEncoding };
    return file;
  };
  const { error, messageCodepage, internetCodepage } = open().getFileData();
  if (error) throw new Error("it is not an Outlook message");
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
    ],
  };
}

function encodingOf(codepage?: number): string | undefined {
  const name = codepage === 65001 ? "utf8" : `cp${codepage}`;
  return iconv.encodingExists(name) ? name : undefined;
}
