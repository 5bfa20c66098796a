import { ASIDE, STRUCK } from "./marks.ts";

const BLOCK_START =
  /^\s*(?:[☐☑☒]\s|\[(?:Note|Comment|Hidden)\b|[-*+•]\s|\d{1,3}[.)]\s|\\?#{1,6}\s|\||>|```|(?:\[S\d+\])+ +[^\s.[])/;
const BOLD_LINE = /^\*\*[^*]{1,300}\*\*:?\s{0,4}$/;
const ABBREVIATION =
  /(?:\b(?:mr|mrs|ms|dr|prof|sr|jr|st|mt|vs|inc|ltd|corp|co|fig|approx|dept|gen|sen|rep|jan|feb|aug|sept?|oct|nov|dec|al|cf)|(?:^|[\s.(])[\p{Lu}\p{Ll}])\.$/iu;
const FOREIGN_ABBREVIATION =
  /(?:^|[\s(])(?:[Nn]r|bzw|bspw|ca|evtl|ggf|inkl|zzgl|gem|sog|[Vv]gl|Abs|Hr|Fr|Mio|Mrd|Srt?a|Dra|Uds?|EE|ej|núm|págs?|aprox|Mme|Mlle|env|Sig|[Dd]ott|bijv|ул|им|стр|рис|см|тыс|проф|напр)\.$/;
/** In German, "3." is "3rd". It follows an article, or comes before a month. */
const ORDINAL = /\b(?:[AaIi]m|[Zz]u[mr]|[Vv]om|[Bb]eim|[Dd](?:e[mnrs]|ie|as)|(?:[Jj]ed|s?ein|ihr)e[mnrs]?) \d{1,3}\.$/;
const DAY_OF_MONTH =
  /^\d\.\s(?:(?:Januar|Februar|März|Mai|Ju[nl]i|Oktober|Dezember|Jahrhunderts?|Quartal)\b|(?:April|August|September|November) \d{4})/;
// A stop, closing marks, and any citations that trail it: they belong to the sentence before them.
const SENTENCE_END =
  /(?:[.!?؟۔।](?:["'”’“«»)*_⁰¹²³⁴-⁹]{1,4}|\s»(?=\s))?(?:\s?\[S\d[^\]\n]{0,80}\])*(?=\s+(?!\[S\d|»\s)[^\s\p{Ll}])|(?:[。｡！？]|[!?](?=[\u3400-\u9fff]))(?![。！？]|[」』][とっ])[」』”）]{0,2}(?:\s?\[S\d[^\]\n]{0,80}\])*)/gu;

/** The splitter looks at a window of the text, which may end inside what is struck. */
const STRUCK_TO_END = /(?<!\S)~~[^\s~][^~]{0,900}$/;

export type Span = { start: number; end: number };

/** Where each sentence, list item, heading or table row stands. A hard-wrapped line continues its sentence. */
export function sentenceSpans(text: string): Span[] {
  const spans: Span[] = [];
  const add = (start: number, end: number) => {
    const slice = text.slice(start, end);
    const from = end - slice.trimStart().length;
    if (from < end) spans.push({ start: from, end: start + slice.trimEnd().length });
  };
  for (const block of blockSpans(text)) {
    const body = withAsidesSealed(withStruckSealed(text.slice(block.start, block.end)));
    let from = 0;
    for (const stop of /^\s*\|/.test(body) ? [] : body.matchAll(SENTENCE_END)) {
      const before = body.slice(Math.max(from, stop.index - 12), stop.index + 1);
      const isListNumber = from === 0 && stop.index < 12 && /^\s*\d+\.$/.test(before);
      const onward = body.slice(Math.max(stop.index - 1, 0), stop.index + 20);
      if (isListNumber || (stop[0] === "." && endsNoSentence(before, onward)) || /^.\? +[☐☑☒]/.test(onward)) continue;
      add(block.start + from, block.start + stop.index + stop[0].length);
      from = stop.index + stop[0].length;
    }
    add(block.start + from, block.end);
  }
  return spans;
}

/** Struck text is never cut, since each half would read as live. It ends a sentence if its own last one ends with it. */
function withStruckSealed(block: string): string {
  return block
    .replace(STRUCK, (struck) => "X".repeat(struck.length - 1) + (/[.!?]["”')]?~~$/.test(struck) ? "!" : "X"))
    .replace(STRUCK_TO_END, (struck) => "X".repeat(struck.length));
}

/** An aside is never cut, since its second half would lose its label. One that stands between sentences counts as one. */
function withAsidesSealed(block: string): string {
  return block.replace(ASIDE, (aside, ...rest) => {
    const at = rest[3] as number;
    const standsAlone =
      /(?:^|[.!?\]]["”')]? )$/.test(block.slice(Math.max(0, at - 3), at)) &&
      !/^\s{0,3}[\p{Ll},;]/u.test(block.slice(at + aside.length, at + aside.length + 4));
    return `${"X".repeat(aside.length - 1)}${standsAlone ? "!" : "X"}`;
  });
}

export function sentences(text: string): string[] {
  return sentenceSpans(text).map(({ start, end }) => text.slice(start, end).replace(/\s+/g, " "));
}

/** `before` ends with a full stop, and `onward` starts one character before it. */
function endsNoSentence(before: string, onward: string): boolean {
  return [ABBREVIATION, FOREIGN_ABBREVIATION, ORDINAL].some((each) => each.test(before)) || DAY_OF_MONTH.test(onward);
}

function blockSpans(text: string): Span[] {
  const blocks: Span[] = [];
  let open: Span | undefined;
  let start = 0;
  for (const line of text.split("\n")) {
    const end = start + line.length;
    if (!line.trim()) open = undefined;
    else if (open && !BLOCK_START.test(line) && !/^\s*[\p{Lu}\d][\p{L}\d _-]{0,30}: /u.test(line)) open.end = end;
    else {
      open = { start, end };
      blocks.push(open);
    }
    if (/^\s*[#|]/.test(line) || (open?.start === start && BOLD_LINE.test(line))) open = undefined;
    start = end + 1;
  }
  return blocks;
}
