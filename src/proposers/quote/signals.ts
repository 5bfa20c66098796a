// What is known of a statement and of an answer, as numbers. `npm run calibrate:answers` fits their weights.
import { cosine } from "../../encoders/embedder.ts";
import type { EmbedQuestion } from "../../encoders/meaning.ts";
import { fullText } from "../../evidence/ledger.ts";
import { type Line, linesOf } from "../../evidence/lines.ts";
import { earlierShare, type RankedPassage, type Ranking } from "../../evidence/relevance.ts";
import { joined, namingWords } from "../../evidence/topic.ts";
import { passageWording, statementWording } from "../../evidence/wording.ts";
import { isMessage } from "../../text/passage.ts";
import { queryTerms, searchTerms } from "../../text/search-terms.ts";
import { fold, words } from "../../text/words.ts";
import { rowFits } from "./row-fit.ts";
import { narrowed } from "./rows.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

export type Signals = Record<string, number>;
type LineSignals = Record<keyof typeof WEIGHTS.english.line, number>;

/** `score` compares it with the question's other lines: a point more is `e` times as likely to be the answer. */
export type RankedLine = Line & { passage: RankedPassage; signals: LineSignals; score: number };

const MOST_LINES = { english: 14, multilingual: 12, words: 40 };
/** A line that holds the whole question is as promising as one whose passage scores this much more. */
const WORDS_WORTH = 8;
const ASKS_AMOUNT = /\bhow (?:many|much|long|often|soon|\w{2,20}ly)\b|\bwhen\b/i;
const NAMES = /(?<=[\p{L},] )\p{Lu}[\p{L}\d#+-]+/gu;

/** The likeliest statements of the ranked passages, best first. */
export async function rankLines(ranking: Ranking, embed?: EmbedQuestion): Promise<RankedLine[]> {
  const { question, method, coverage } = ranking;
  const all = ranking.passages.flatMap((passage) => linesOf(passage.source).map((line) => ({ ...line, passage })));
  const fits = rowFits(all, question);
  const isAnyRowAsked = fits.some((fit) => fit > 0);
  const lines = all
    .map(({ passage, ...line }, at) => {
      const wording = statementWording(narrowed(line.statement, question));
      return { line, passage, wording, words: coverage(wording), row: fits[at] as number };
    })
    .filter(({ row }) => row >= 0 || !isAnyRowAsked)
    .sort((a, b) => b.passage.score - a.passage.score + WORDS_WORTH * (b.words + b.row - a.words - a.row))
    .slice(0, MOST_LINES[method]);
  const wordings = lines.map(({ wording }) => wording);
  const scores = await ranking.score(wordings);
  const [alone, after, ...vectors] =
    method === "english" && embed
      ? await Promise.all([question, joined({ ...ranking.topic, question }), ...wordings].map(embed))
      : [];
  const share = earlierShare(question);
  const asked = after && alone?.map((value, at) => (1 - share) * value + share * (after[at] as number));
  return lines
    .map(({ line, passage, words, row }, at) => {
      const vector = vectors[at];
      const hasFigure = /\d/.test(line.text);
      const signals = {
        passage: passage.score,
        line: scores[at] as number,
        // Without vectors, shared words are the nearest thing.
        likeness: asked && vector ? cosine(asked, vector) : words,
        words,
        row,
        figure: Number(hasFigure),
        amount: Number(hasFigure && ASKS_AMOUNT.test(question)),
      };
      return { ...line, passage, signals, score: weighted(signals, WEIGHTS[method].line) };
    })
    .sort((a, b) => b.score - a.score);
}

/** What tells whether the best line answers the question. */
export async function answerSignals(ranking: Ranking, lines: RankedLine[]): Promise<Signals> {
  const { passage, signals } = lines[0] as RankedLine;
  const most = (signal: keyof LineSignals) =>
    Math.max(...lines.filter((line) => line.passage === passage).map(({ signals }) => signals[signal]));
  const headingBy = async (question: string) => (await ranking.score([`${passage.heading}.`], question))[0] as number;
  const heading = Math.min(
    await headingBy(ranking.question),
    await headingBy(joined({ ...ranking.topic, question: ranking.question })),
  );
  const anywhere = fold(ranking.passages.map(({ heading, source }) => `${heading} ${fullText(source)}`).join("\n"));
  return {
    bias: 1,
    passage: passage.score,
    // The ranker tells more at the top of its scale than at the bottom.
    plainly: Math.max(0, passage.fit),
    // A long passage has more chances to match. Messages are all short, and none the more to the point for it.
    size: isMessage(passage.source) ? 0 : Math.log(Math.min(Math.max(passage.source.text.length, 250), 1000) / 500),
    likeness: most("likeness"),
    row: (signals.row as number) < 0 ? -1 : most("row"),
    words: ranking.coverage(`${passage.heading} ${fullText(passage.source)}`),
    // A passage scores well for being on the subject. What its heading alone scores is therefore no sign of an answer.
    heading,
    nearMiss: await nearMiss(ranking, passage),
    lacksName: Number((ranking.question.match(NAMES) ?? []).some((name) => !anywhere.includes(fold(name).slice(0, 5)))),
    followsUp: Number(ranking.topic.earlier !== undefined),
  };
}

/**
 * How much better a passage scores, as a plain answer, once the words that it lacks are taken out of the question. Annual leave
 * answers "How long is leave?", and not "How long is parental leave?". A word that it merely puts otherwise makes no such difference.
 */
async function nearMiss({ question, score }: Ranking, { source, heading }: RankedPassage): Promise<number> {
  const held = new Set(searchTerms(`${heading} ${source.text}`));
  const naming = namingWords(question);
  const isMissing = (token: string) =>
    words(token).some((word) => naming.includes(word)) &&
    !queryTerms(token).every((forms) => forms.some((form) => held.has(form)));
  const rest = question.replace(/ ?[^ ?,.]+/g, (token) => (isMissing(token) ? "" : token)).trim();
  const text = passageWording(source, heading);
  const [[whole = 0], [without = 0]] = [await score([text]), await score([text], rest)];
  return Math.max(0, Math.min(without - whole, without + 3));
}

/** Whether it is likelier than not that these lines answer the question. */
export async function isAnswer(ranking: Ranking, lines: RankedLine[]): Promise<boolean> {
  return lines.length > 0 && weighted(await answerSignals(ranking, lines), WEIGHTS[ranking.method].answer) > 0;
}

function weighted(signals: Signals, weights: Signals): number {
  return Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (signals[name] ?? 0), 0);
}
