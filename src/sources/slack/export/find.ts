import type { Collection } from "../../../search/collection.ts";
import type { Index } from "../../../search/index.ts";
import { corrected } from "../../../search/typos.ts";
import { holding, phrasesIn } from "../../../text/exact.ts";
import type { Findings, Passage } from "../../../text/passage.ts";
import { rank } from "../../../text/rank.ts";
import type { MessageId } from "../permalink.ts";
import { isWithin, type MessageQuery } from "../workspace.ts";
import { type Chunk, monthTerm, termFor } from "./conversations.ts";

const MESSAGES_PER_HIT = 3;
const MOST_CHUNKS = 100_000;
/** How many more hits are asked for when dates will rule some out. */
const SPARE_HITS = 50;

/** `months` has the index term of each month with a message. */
type Indexed<M> = { index: Index; stored: Collection<Chunk, M>; months: string[] };

/** The key of a channel's item in the index. The slash keeps one key from being a prefix of another. */
export function keyOf(channelId: string): string {
  return `${channelId}/`;
}

/** The best-matching messages of the best-matching conversations. Those of one conversation stay in their order. */
export async function findMessages<M>(indexed: Indexed<M>, typed: MessageQuery): Promise<Findings> {
  const notices: string[] = [];
  const onNotice = (notice: string) => notices.push(notice);
  // Messages are chosen within each hit by the same words that found it.
  const asked = { ...typed, query: await corrected([indexed.stored], typed.query, onNotice) };
  const { query, channel, after, before, limit } = asked;
  const isDated = Boolean(after || before);
  const keyPrefix = channel && keyOf(channel.id);
  const depth = isDated ? limit + SPARE_HITS : limit;
  const hits = await indexed.index.search([indexed.stored], query, { limit: depth, keyPrefix, onNotice });
  const best = hits.map(({ passage }) => passage);
  const found = messagesOf(best, asked);
  if (!isDated || found.length === limit || hits.length < depth) return { passages: found, notices };
  // The index cannot filter by date, and its top hits are out of range. Asking for more could scan the whole export.
  return { passages: messagesOf([...best, ...(await searchMonths(indexed, asked, keyPrefix))], asked), notices };
}

/** Ranks the conversations of the months asked for, by their words alone. */
async function searchMonths<M>({ stored, months }: Indexed<M>, asked: MessageQuery, keyPrefix?: string) {
  const [first, last] = [monthTerm(asked.after), monthTerm(asked.before ?? "9999-12")];
  const wanted = months.filter((month) => first <= month && month <= last);
  if (!wanted.length) return [];
  const { candidates } = await stored.match(wanted, MOST_CHUNKS, keyPrefix);
  const inRange = candidates
    .map(({ passage }) => passage)
    .filter(({ messages }) => messages.some(({ date }) => isWithin(asked, date)));
  return matching(asked.query, inRange, ({ title, keywords, text }) => `${title} ${keywords} ${text}`);
}

function messagesOf(chunks: Chunk[], asked: MessageQuery): Passage[] {
  const found: Passage[] = [];
  for (const { messages } of new Map(chunks.map((each) => [each.messages[0]?.ref, each])).values()) {
    found.push(...bestOf(messages, asked, Math.min(MESSAGES_PER_HIT, asked.limit - found.length)));
    if (found.length === asked.limit) break;
  }
  return found;
}

/** The items that hold the query's phrases, or else share a word with it, best first. */
function matching<T>(query: string, items: T[], textOf: (item: T) => string): T[] {
  const ranked = rank(query, items, textOf);
  const phrases = ranked[0]?.score ? phrasesIn(query) : [query];
  const holds = holding(phrases);
  const exact = phrases.length ? ranked.filter(({ item }) => holds(textOf(item))) : [];
  return (exact.length ? exact : ranked.filter(({ score }) => score > 0)).map(({ item }) => item);
}

function bestOf(messages: Passage[], asked: MessageQuery, count: number): Passage[] {
  if (!messages.some(({ date }) => isWithin(asked, date))) return [];
  const matches = matching(asked.query, messages, ({ author = "", text }) => `${author} ${text}`);
  // A conversation that was found by vector search may share no word with the query, so its first messages are used.
  const best = (matches.length ? matches : messages).filter(({ date }) => isWithin(asked, date)).slice(0, count);
  return messages.filter((message) => best.includes(message));
}

export async function findThread<M>(stored: Collection<Chunk, M>, address: MessageId): Promise<Passage[]> {
  const holding = async (ts: string) => {
    const { candidates } = await stored.match([termFor(ts)], MOST_CHUNKS);
    // A message that links to this one holds the term too, but in its text.
    return candidates
      .filter(({ key, titleTerms }) => key === keyOf(address.channel) && titleTerms.includes(termFor(ts)))
      .map(({ passage }) => passage);
  };
  const [first] = await holding(address.ts);
  const chunks = first ? await holding(first.start) : [];
  return chunks.sort((a, b) => a.position - b.position).flatMap(({ messages }) => messages);
}
