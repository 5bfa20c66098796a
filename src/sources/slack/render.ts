import { isRecord } from "../../base/json.ts";
import { struck, styled } from "../formats/marks.ts";

type Fields = Record<string, unknown>;

/** The name of a person, bot or channel, if its id is known. */
export type NameOf = (id: string) => string | undefined;

const ESCAPES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
/** Where blocks of other types keep their text and their inner blocks, in the order shown. */
const TEXT_FIELDS = [
  ...["title", "rich_text_title", "subtitle", "text", "body", "details", "output"],
  ...["alt_text", "fallback", "fields", "child_blocks", "tasks"],
];

/** All that a reader of the message sees, as plain text. An export and the Web API give messages in the same form. */
export function renderMessage(message: Fields, nameOf: NameOf): string {
  const blocks = records(message.blocks);
  const text = renderMrkdwn(message.text);
  const rich = lines(blocks.filter(({ type }) => type === "rich_text").map(renderBlock));
  // What a person types is sent twice, as `text` and as rich text. A bot's `text` may be only a summary of it.
  const [hasText, hasRich] = [says(text, rich), says(rich, text)];
  const keepsRich = !hasText || (hasRich && rich.includes("~~"));
  const markup = lines([
    keepsRich && hasRich && rich ? "" : text,
    ...blocks.filter(({ type }) => keepsRich || type !== "rich_text").map(renderBlock),
    ...records(message.attachments).map(renderAttachment),
    ...records(message.files ?? [message.file]).map(renderFile),
  ]);
  return markup
    .replace(/<([^<>|\s]+)(?:\|([^<>]*))?>/g, (whole, target, label) => renderTag(target, label, nameOf) ?? whole)
    .replace(/&(?:amp|lt|gt);/g, (escaped) => ESCAPES[escaped] ?? escaped);
}

/** Whether a text has every word of another. Slack writes mentions and links differently in the two. */
function says(text: string, other: string): boolean {
  const wordsIn = (markup: string) =>
    markup.replace(/<[@#!][^<>]*>|&(?:amp|lt|gt);/g, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = new Set(wordsIn(text));
  return Boolean(text) && wordsIn(other).every((word) => words.has(word));
}

/** Slack strikes with one tilde on each side. In code, and in "~5 to ~10", a tilde is only a tilde. */
function renderMrkdwn(text: unknown): string {
  if (!isText(text)) return "";
  return text.replace(
    /```[^`]*```|`[^`\n]*`|(?<![^\s*_(])~([^\s~](?:[^~\n]*[^\s~])?)~(?![\p{L}\p{N}~])/gu,
    (whole, words) => (words ? struck(words) : whole),
  );
}

export function authorOf(message: Fields, nameOf: NameOf): string | undefined {
  const user = isRecord(message.comment) ? message.comment.user : message.user;
  const bot = message.bot_id;
  return firstText(
    message.subtype === "bot_message" && message.username,
    nameOf(String(user ?? bot)),
    nameIn(message.user_profile),
    nameIn(message.bot_profile),
    message.username,
    user,
    bot && `bot ${bot}`,
  );
}

/** The name in a user or a profile. A deactivated user keeps a full name only in the profile. */
export function nameIn(person: unknown): string | undefined {
  if (!isRecord(person)) return undefined;
  return firstText(person.real_name, nameIn(person.profile), person.display_name, person.name);
}

function renderTag(target: string, label: string | undefined, nameOf: NameOf): string | undefined {
  const [sign, id] = [target[0], target.slice(1)];
  if (sign === "@" || sign === "#") return sign + (nameOf(id) || label || id);
  if (sign === "!") return label || `@${id.replace("subteam^", "")}`;
  if (!/^[a-z][a-z0-9+.-]*:/i.test(target)) return undefined;
  return label && !target.endsWith(label) ? `${label} (${target})` : label || target;
}

function renderBlock(block: unknown): string {
  if (typeof block === "string") return block;
  if (!isRecord(block)) return "";
  const elements = records(block.elements);
  const children = elements.map(renderBlock);
  switch (block.type) {
    case "actions":
      return "";
    case "user":
      return `<@${block.user_id}>`;
    case "channel":
      return `<#${block.channel_id}>`;
    case "usergroup":
      return `<!subteam^${block.usergroup_id}>`;
    case "broadcast":
      return `<!${block.range}>`;
    case "emoji":
      return `:${block.name}:`;
    case "link":
      return `<${block.url}|${block.text ?? ""}>`;
    case "rich_text_section":
    case "rich_text_quote":
    case "rich_text_preformatted":
      return styled(
        elements.map(({ style }, at) => ({
          text: children[at] ?? "",
          struck: isRecord(style) && style.strike === true,
        })),
      );
    case "rich_text_list":
      return children.map((item) => `- ${item}`).join("\n");
    case "table":
    case "data_table":
      return lines([block.caption, renderTable(list(block.rows))]);
    case "text":
      return renderBlock(block.text);
    case "mrkdwn":
      return renderMrkdwn(block.text);
    case "canvas":
      return `Canvas (not read)${isText(block.text ?? block.label) ? `: ${block.text ?? block.label}` : ""}`;
    case "file":
      return "File (not read)";
    default:
      return lines([...TEXT_FIELDS.flatMap((field) => block[field]).map(renderBlock), ...children]);
  }
}

/** Slack shows the first row as the header. */
function renderTable(rows: unknown[]): string {
  const [header, ...body] = rows.map((row) => list(row).map((cell) => renderBlock(cell).replace(/\s+/g, " ").trim()));
  if (!header) return "";
  // A bar inside a link or a mention is gone once that is rendered.
  const escaped = (cell: string) =>
    cell.replace(/<[^<>\s|]+\|[^<>|]*>|\|/g, (found) => (found === "|" ? "\\|" : found));
  return [header, header.map(() => "---"), ...body].map((row) => `| ${row.map(escaped).join(" | ")} |`).join("\n");
}

function renderAttachment(attachment: Fields): string {
  const body = lines([
    renderMrkdwn(attachment.pretext),
    attachment.title,
    renderMrkdwn(attachment.text),
    ...records(attachment.fields).map(({ title, value }) =>
      [title, isText(value) ? renderMrkdwn(value) : value].filter(Boolean).join(": "),
    ),
    ...records(attachment.blocks).map(renderBlock),
  ]);
  // Forwarded words must not pass for those of the person who forwarded them.
  const source = firstText(attachment.author_name, attachment.service_name);
  const content = body || lines([attachment.fallback]);
  return source && content ? `From ${source}: ${content}` : content;
}

/** Never a file's address: in an export, it carries a token that downloads the file. */
function renderFile(file: Fields): string {
  const name = firstText(file.title, file.name);
  if (file.mode === "tombstone") return "";
  const kind = /^(?:quip|canvas)$/.test(firstText(file.filetype, file.mode) ?? "") ? "Canvas" : "File";
  const text = firstText(file.plain_text, file.preview);
  const isCut =
    !isText(file.plain_text) &&
    (file.preview_is_truncated === true || (typeof file.lines_more === "number" && file.lines_more > 0));
  const unread = text ? (isCut ? " (only its start was read)" : "") : " (not read)";
  return name || file.id ? lines([`${kind}${unread}${name ? `: ${name}` : ""}`, text]) : "";
}

/** One part a line, leaving out empty and repeated ones. */
function lines(parts: unknown[]): string {
  return [...new Set(parts.filter(isText).map((part) => part.trim()))].join("\n");
}

function firstText(...values: unknown[]): string | undefined {
  return values.find(isText);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function records(value: unknown): Fields[] {
  return list(value).filter(isRecord);
}
