// WebVTT and SubRip, as Teams, Zoom, Meet and YouTube write them.
import { decodeHTML } from "entities/decode";
import { sentenceSpans } from "../../text/sentences.ts";
import { type Content, checkLines, contentOf, oneLine, prose } from "./content.ts";

type Cue = { start: number; end: number; lines: string[] };
/** What one speaker says without a break. `starts` gives the time at which each part of the text begins. */
type Turn = { speaker: string; text: string; starts: { offset: number; time: number }[]; end: number };

const TIMES = /^ {0,8}((?:\d{1,3}:){1,2}\d\d?(?:[.,]\d{1,3})?) {0,8}--> {0,8}((?:\d{1,3}:){1,2}\d\d?(?:[.,]\d{1,3})?)/;
const VOICE = /^<v(?:\.[^\s>]{1,80})? ([^<>]{1,120})>/;
const NAME = /^(?:- |>> ?)?(?:\[(\p{L}[^\]:]{0,60})\]:|(\p{L}[^:!?]{0,60}):) /u;
const TAG = /<\/?(?:[vcibu]|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\an\d\}/gi;
const PAUSE_SECONDS = 5;
/** Automatic captions have no full stops, and would be one endless sentence. */
const LONGEST_RUN = 400;

/** Whole sentences, each under its speaker's name, and cited by the time at which they start. */
export function readTranscript(text: string): Content {
  const cues = cuesOf(checkLines(text));
  if (!cues.length && text.replace(/^WEBVTT.*/, "").trim()) throw new Error("it holds no timed captions");
  return contentOf(
    turnsOf(cues).flatMap(({ speaker, text, starts }) => {
      let at = 0;
      return sentenceSpans(text).flatMap(({ start, end }) => {
        while ((starts[at + 1]?.offset ?? Number.POSITIVE_INFINITY) <= start) at++;
        const anchor = `#t=${new Date((starts[at]?.time ?? 0) * 1000).toISOString().slice(11, 19)}`;
        return [prose(`${speaker && `${speaker}: `}${text.slice(start, end)}`), ""].map((text) => ({ text, anchor }));
      });
    }),
  );
}

function cuesOf(text: string): Cue[] {
  const cues: Cue[] = [];
  const lines = text.split(/\r\n?|\n/);
  let open: Cue | undefined;
  lines.forEach((line, at) => {
    const [, start, end] = TIMES.exec(line) ?? [];
    const isId = TIMES.test(lines[at + 1] ?? "") && (/^\d+$/.test(line.trim()) || !lines[at - 1]?.trim());
    if (start && end) {
      open = { start: secondsOf(start), end: secondsOf(end), lines: [] };
      cues.push(open);
    } else if (/^(?:NOTE|STYLE|REGION)(?: |$)/.test(line) && !lines[at - 1]) open = undefined;
    else if (line.trim() && !isId) open?.lines.push(...line.trim().split(/(?=<v[ .])/));
  });
  return cues;
}

function turnsOf(cues: Cue[]): Turn[] {
  const turns: Turn[] = [];
  let [speaker, lastLine, hadVoice] = ["", "", false];
  for (const { start, end, lines } of cues) {
    const hasVoice = VOICE.test(lines[0] ?? "");
    // A voice tag ends with its cue, while "Ana:" holds until the next name.
    if (hadVoice) speaker = "";
    hadVoice = hasVoice;
    lines.forEach((raw, at) => {
      const line = oneLine(decodeHTML(raw.replace(TAG, "")));
      // Rolling captions show the last line again above the new one.
      const isRepeat = at === 0 && !hasVoice && line === lastLine && (lines.length > 1 || end - start < 0.1);
      lastLine = line;
      if (!line || isRepeat) return;
      const named = hasVoice ? undefined : nameIn(line);
      const dash = /^(?:- |>> ?)/.exec(line)?.[0];
      speaker = decodeHTML(VOICE.exec(raw)?.[1]?.trim() ?? named?.name ?? (dash ? "" : speaker));
      const words = line.slice((named?.lead ?? dash ?? "").length);
      const last = turns.at(-1);
      const isRunOn = last && last.text.length > LONGEST_RUN && !/[.!?。]/.test(last.text.slice(-LONGEST_RUN));
      const isEnded =
        last &&
        (start - last.end > PAUSE_SECONDS || last.text.length > 10 * LONGEST_RUN) &&
        /[.!?。]$/.test(last.text.slice(-1));
      if (last?.speaker === speaker && !dash && !isRunOn && !isEnded) {
        last.starts.push({ offset: last.text.length + 1, time: start });
        Object.assign(last, { text: `${last.text} ${words}`, end });
      } else turns.push({ speaker, text: words, starts: [{ offset: 0, time: start }], end });
    });
  }
  return turns;
}

/** "Dana Reyes: …" names a speaker, and "The plan is this: …" does not. */
function nameIn(line: string): { name: string; lead: string } | undefined {
  const [lead = "", bracketed, plain] = NAME.exec(line) ?? [];
  const words = plain?.replace(/ \([^()]*\)$/, "").split(" ") ?? [];
  const isName =
    words.length <= 5 && words.every((word) => /^(?:\P{Ll}|(?:van|von|de[lnr]?|d[ai]|la|bin|al)$|i[A-Z])/u.test(word));
  const name = bracketed ?? (isName ? plain : undefined);
  return name ? { name, lead } : undefined;
}

function secondsOf(time: string): number {
  return time.split(":").reduce((total, part) => total * 60 + Number(part.replace(",", ".")), 0);
}
