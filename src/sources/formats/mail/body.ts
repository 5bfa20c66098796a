// Tells a sender's own words from the earlier messages that they quote or forward.
import { prose } from "../content.ts";
import { leadingDate } from "../dates.ts";
import { htmlToMarkdown } from "../html.ts";
import { aside } from "../marks.ts";
import type { Message } from "./message.ts";

/** The words of one writer. The first is the sender's, and the others are quoted. */
export type Voice = { lines: string[]; author?: string; date?: string };

const [QUOTE_START, QUOTE_END] = ["\uE0F0", "\uE0F1"];
const QUOTED = /^ {0,3}> ?/;
const WROTE =
  /^(?:On|Am|Le|El|Op|Il|Em) .{6,300}(?:wrote|schrieb|a écrit|escribió|schreef|ha scritto|escreveu)[^:]{0,150}:$|^.{1,150} (?:wrote|writes):$/;
const DIVIDER =
  /^\\?-{2,20} ?(?:Original|Forwarded|Ursprüngliche|Weitergeleitete|Message|Mensaje|原始邮件|转发)[^-]{0,30}-{2,20}$|^Begin forwarded message:$/i;
const FROM = /^\*{0,2}(?:From|Von|De|Van|Da|Från|Fra|Od|От|发件人|寄件者|差出人|보낸 사람) ?[:：]\*{0,2} ?(.+)/;
const SENT =
  /^\*{0,2}(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Fecha|Verzonden|Inviato|Data|Skickat|Sendt|Wysłano|Отправлено|Дата|发送时间|日期|寄件日期|送信日時|보낸 날짜) ?[:：]\*{0,2} ?(.+)/;
const DEEPEST_QUOTE = 20;

export async function voicesOf({ text, html }: Message): Promise<Voice[]> {
  // Only the HTML shows tables and what is struck out.
  const fromHtml = html ? await linesOfHtml(html) : [];
  const hasHtml = fromHtml.some((line) => line.trim());
  const lines = hasHtml
    ? fromHtml
    : (text ?? "").split(/\r\n?|\n/).map((line) => line.replaceAll("\u00a0", " ").trimEnd());
  return split(lines, {}, 0).map((voice) => (hasHtml ? voice : { ...voice, lines: voice.lines.map(plain) }));
}

/** In plain mail, "# of seats" is no heading, and nor is a line above dashes. */
function plain(line: string): string {
  return /^[-=_]{2,}$/.test(line.trim()) ? "" : line.slice(0, line.length - line.trimStart().length) + prose(line);
}

/** The lines, with `>` before those that are quoted, as in plain mail. */
async function linesOfHtml(html: string): Promise<string[]> {
  const marked = html.replace(/<(\/?)blockquote\b[^<>]*>/gi, (tag, closing) =>
    closing ? `${tag}<p>${QUOTE_END}</p>` : `<p>${QUOTE_START}</p>${tag}`,
  );
  let depth = 0;
  return (await htmlToMarkdown(marked, { whole: true })).markdown.split("\n").map((line) => {
    depth = Math.max(0, depth + line.split(QUOTE_START).length - line.split(QUOTE_END).length);
    const bare = line.replaceAll(QUOTE_START, "").replaceAll(QUOTE_END, "");
    return "> ".repeat(Math.min(depth, DEEPEST_QUOTE)) + (depth ? bare.replace(/^(?:> ?)+/, "") : bare);
  });
}

function split(lines: string[], writer: Omit<Voice, "lines">, depth: number): Voice[] {
  let own: Voice = { ...writer, lines: [] };
  const voices = [own];
  let quoted: Omit<Voice, "lines"> = {};
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const ahead = lines.slice(at + 1, at + 9).filter((each) => each.trim());
    const from = FROM.exec(line)?.[1];
    const sent = from && ahead.map((each) => SENT.exec(each)?.[1]).find(Boolean);
    // Mail programs wrap a long "On …, … wrote:".
    const intro = [line, `${line} ${lines[at + 1]}`].findIndex((each) => /\d|@|^\S+ wr/.test(each) && WROTE.test(each));
    if (QUOTED.test(line) && depth < DEEPEST_QUOTE) {
      const start = at;
      while (QUOTED.test(lines[at + 1] ?? "")) at++;
      const inner = split(
        lines.slice(start, at + 1).map((each) => each.replace(QUOTED, "")),
        quoted,
        depth + 1,
      );
      const words = inner.flatMap((voice) => voice.lines).join(" ");
      // A short quotation stays beside the answer to it.
      const isAnswered =
        inner.length === 1 && words.length < 300 && lines.slice(at + 1, at + 4).some((each) => /\p{L}/u.test(each));
      if (isAnswered) own.lines.push("", aside("Comment", words, quoted.author ?? "an earlier writer"), "");
      else voices.push(...inner);
    } else if (
      intro === 0 ||
      (intro === 1 && /^(?:On|Am|Le|El|Op|Il|Em) /.test(line) && !WROTE.test(lines[at + 1] ?? ""))
    ) {
      quoted = writerIn(lines.slice(at, at + intro + 1).join(" "));
      at += intro;
      if (QUOTED.test(ahead[intro] ?? "")) continue;
      own = { ...quoted, lines: [] };
      voices.push(own);
    } else if (sent || DIVIDER.test(line.trim())) {
      own = { author: from && nameIn(from), date: dateIn(sent || ""), lines: from ? [line] : [] };
      voices.push(own);
    } else own.lines.push(line);
  }
  return voices;
}

function writerIn(intro: string): Omit<Voice, "lines"> {
  const name = intro
    .replace(/^.{0,200}\d:\d\d(?:\s?[AP]M)?(?: [-+]\d{4}| Uhr)?,?|^On .{0,60}\d{4},?/i, "")
    .replace(/\b(?:wrote|writes|schrieb|a écrit|escribió|schreef|ha scritto|escreveu)|:$/g, "");
  return { author: nameIn(name), date: dateIn(intro.replace(/^\S+ /, "")) };
}

function nameIn(sender: string): string | undefined {
  return (
    sender
      .split(/[<[]/, 1)[0]
      ?.replace(/["*\\]/g, "")
      .trim() || /[\w.+-]{1,64}@[\w.-]{1,200}/.exec(sender)?.[0]
  );
}

function dateIn(text: string): string | undefined {
  return leadingDate(text.replace(/^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? /, ""));
}
