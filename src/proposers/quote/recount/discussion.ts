import { actsOf } from "../../../evidence/acts.ts";
import { type Line, linesOf } from "../../../evidence/lines.ts";
import { best, conversationsOn, relevance, type Weigher } from "../../../evidence/subject.ts";
import type { Source } from "../../../log/result.ts";
import { rank } from "../../../text/rank.ts";
import { said, withoutLeadIns } from "../write.ts";

const MOST_MESSAGES = 8;
const MOST_LINES = 30;
const MOST_ALONE = 3;
const SHORT_MESSAGE = 240;

/**
 * Who said what about `query`, as bullets in their order: each speaker's most telling sentence, and those that settle it.
 * Where it does not matter who spoke, only telling messages are given, and a short one is given whole.
 */
export async function discussion(
  query: string,
  sources: Source[],
  weigher: Weigher,
  isWho: boolean,
): Promise<string[]> {
  const { threads, scores } = await conversationsOn(query, sources, weigher, isWho);
  const [first = [], ...others] = best(threads, scores);
  // People also talk outside threads, and some servers give no thread.
  const messages =
    first.length > 1
      ? first
      : [first, ...others]
          .filter(({ length }) => length === 1)
          .slice(0, MOST_ALONE)
          .flat();
  const weighed = await weigh(query, messages, weigher);
  const firstBy = (key: (line: Line) => unknown) =>
    weighed.filter((line) => weighed.find((other) => key(other) === key(line)) === line);
  const voices = isWho ? firstBy(({ source }) => source.author ?? source) : [];
  const telling = firstBy(({ source }) => source).filter(({ score }, at) => at < 2 || score > 1);
  const chosen = [...new Set([...voices, ...telling])].slice(0, MOST_MESSAGES);
  return messages
    .flatMap((source) => chosen.filter((line) => line.source === source))
    .map((line) => {
      const isWhole = (!isWho || line.terms.size < 3) && line.source.text.length <= SHORT_MESSAGE;
      return said(isWhole ? withoutLeadIns(linesOf(line.source)) : [line]);
    });
}

/** The messages' sentences, best first, by how near they are to the query and whether they take a stance or tell of a change. */
async function weigh(query: string, messages: Source[], weigher: Weigher): Promise<(Line & { score: number })[]> {
  const all = messages.flatMap(linesOf);
  const byWords = await Promise.all(
    rank(query, all, ({ text }) => text).map(async ({ item, score }) => ({
      item,
      score: score + (await actsOf(item.text)).stance,
    })),
  );
  const lines = byWords
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_LINES)
    .map(({ item }) => item);
  const near = await relevance(
    query,
    lines.map(({ text }) => text),
    weigher,
  );
  const acts = await Promise.all(lines.map(({ text }) => actsOf(text, weigher.embedQuestion)));
  return lines
    .map((line, at) => {
      const act = Math.max(-3, Math.min(3, Math.max(...Object.values(acts[at] ?? {}))));
      // "Approved" says less than what was approved.
      return { ...line, score: act + ((near[at] ?? 0) + 8) / 3 + Math.min(line.terms.size, 10) / 5 };
    })
    .sort((a, b) => b.score - a.score);
}
