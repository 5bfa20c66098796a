import { type Line, linesOf } from "../../evidence/lines.ts";
import { bestDocuments, type Ranking } from "../../evidence/relevance.ts";
import type { Topic } from "../../evidence/topic.ts";
import type { Source } from "../../log/result.ts";
import { documentOf, isMessage } from "../../text/passage.ts";
import { cited, inFull, labelOf, withoutLeadIns } from "./write.ts";

const MOST_VOICES = 6;
const SHORT_MESSAGE = 240;
const SETTLES = /\b(?:decided|decision|agreed?|settled?|approved?|final|going with|let['’]s|propos\w+|signed off)\b/i;
const PROPOSES = /\b(?:I(?:['’]d| would) like to|I suggest|(?:can|could|shall|should) we|we should)\b/i;

/** Each speaker of the best thread, in order, with their most relevant sentence. Replies count, since one may overrule the first message. */
export function discussion({ topic, passages, coverage }: Ranking, sources: Source[]): string[] {
  const messages = passages.filter(({ source }) => isMessage(source));
  const [best] = bestDocuments(messages);
  if (!best) return [];
  const thread = sources.filter((source) => documentOf(source) === best && isMessage(source));
  const all =
    thread.length > 1
      ? thread.toSorted((a, b) => a.ref.localeCompare(b.ref))
      : messages.slice(0, 3).map(({ source }) => source);
  const weigh = ({ terms, text }: Line) =>
    3 * coverage(text) +
    (SETTLES.test(text) || PROPOSES.test(text) ? 1.5 : 0) +
    (/\d/.test(text) ? 1 : 0) +
    Math.min(terms.size, 12) / 12;
  const telling = all.flatMap((source) =>
    linesOf(source)
      .toSorted((a, b) => weigh(b) - weigh(a))
      .slice(0, 1),
  );
  const ranked = telling.toSorted((a, b) => weigh(b) - weigh(a));
  const voices = ranked.filter(
    (line, at) => ranked.findIndex(({ source }) => source.author === line.source.author) === at,
  );
  const chosen = new Set([
    ...voices.slice(0, topic.intent.people ? MOST_VOICES : 2),
    ...ranked.slice(0, 3),
    ...ranked.filter(({ text }) => SETTLES.test(text)).slice(0, 2),
  ]);
  return telling
    .filter((line) => chosen.has(line) && (topic.intent.people || line.terms.size > 2))
    .map((line) => said(line, topic));
}

/** Where the question is not who spoke, a short message is given whole. */
function said(line: Line, { intent }: Topic): string {
  const { source } = line;
  const isWhole = !intent.people && source.text.length <= SHORT_MESSAGE;
  const lines = isWhole ? withoutLeadIns(linesOf(source)) : [line];
  // Other servers' messages often have no title but their link or their tool's name.
  const place =
    [![source.ref, source.tool].includes(source.title) && source.title, source.date].filter(Boolean).join(", ") ||
    source.title;
  const origin = source.author ? `${source.author} (${place})` : place;
  return `- ${origin}: ${lines.map((each) => cited(`${labelOf(each)}“${inFull(each)}”`, source)).join(" ")}`;
}
