// The answer to a question about change, the past or people.
import { periodAsTyped } from "../../../evidence/period.ts";
import type { Ranking } from "../../../evidence/relevance.ts";
import { subjectOf } from "../../../evidence/subject.ts";
import type { Source } from "../../../log/result.ts";
import { gapsOf } from "../../../run/gaps.ts";
import type { Run } from "../../../run/run.ts";
import { documentOf, isMessage, isOld } from "../../../text/passage.ts";
import { clip } from "../../../text/phrases.ts";
import { section } from "../write.ts";
import { chooseChanges } from "./choose.ts";
import { discussion } from "./discussion.ts";
import { changeBullets } from "./layout.ts";

/** The bullets of an ordinary answer from some of the sources, or none if it is declined. */
type Ordinary = (isWanted: (source: Source) => boolean) => Promise<string[]>;

const ABOUT_MESSAGES = /slack|message|chat/i;
/** A document says what changed. The reason is most often in messages. */
const ASKS_WHY = /\bwhy\b|\breason/i;
const NO_RECORD = "I could not find a record of a change";

/** Empty if the sources say nothing about it. The intent may be mistaken, so the ordinary answer is given where nothing replaces it. */
export async function recount(run: Run, ranking: Ranking, ordinary: Ordinary): Promise<string> {
  const { question, topic, score } = ranking;
  const { change, past, people } = topic.intent;
  const sources = [...run.state.ledger.values()];
  const weigher = { score, embedQuestion: run.embedQuestion };
  const subject = subjectOf(ranking, sources);
  const { versions, isWhole, isUntimely, isCut } = await chooseChanges(subject, topic.intent, sources, weigher);
  const shown = change || past ? versions : [];
  const name = !subject.query || new Set(shown.flat().map(({ source }) => documentOf(source))).size > 1;
  const changed = shown.flatMap((version) => changeBullets(version, { name, author: people, oldFirst: !change }));

  // A thread about a change has its figures, which tell it from other talk of the subject.
  const about = [subject.query, ...(versions[0] ?? []).slice(0, 2).map(({ text }) => clip(text, 150))].join(" ").trim();
  const wantsTalk = people || changed.length === 0 || ASKS_WHY.test(question);
  const said = wantsTalk && about ? await discussion(about, sources, weigher, people) : [];

  const found = [...changed, ...said];
  const isRecorded = shown.flat().some((each) => each.kind !== "told" || each.isListed);
  const isAnswered = (isRecorded && isWhole) || (people && said.length > 0 && !past) || !subject.query;
  // Beside an old value, today's would only confuse.
  const hasOldValue = !change && shown.flat().some(({ kind }) => kind !== "told");
  const isWanted = (source: Source) => (hasOldValue ? isOld(source) : found.length === 0 || !isMessage(source));
  const stated = isAnswered ? [] : (await ordinary(isWanted)).filter((bullet) => isNew(bullet, found));
  const failures = people ? gapsOf(run.state).filter((gap) => ABOUT_MESSAGES.test(gap)) : [];
  // Minutes say who objected as well as messages do.
  const isOrdinary = found.length + failures.length === 0 && (!change || /^\W{0,3}who/i.test(question));
  if (isOrdinary || found.length + stated.length === 0) return stated.join("\n");

  if (isCut && change) await run.recordNotice("Not every change is listed. Ask about one subject or period for more.");
  const why = failures.length > 0 ? asOneClause(failures) : "no message about it was found";
  return [
    isUntimely && changed.length > 0 && `${NO_RECORD} ${periodAsTyped(question)}.`,
    change && found.length === 0 && `${NO_RECORD}.`,
    section(change ? "What changed:" : "Before:", changed),
    section("The documents say:", stated),
    section(people ? "Who discussed it:" : "In messages:", said),
    people && said.length === 0 && `I could not determine who discussed it: ${why}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Whether a bullet's words, after its labels, are in none of the others. */
function isNew(bullet: string, others: string[]): boolean {
  const words =
    bullet
      .replace(/\W{0,4} \[S\d+\]$/, "")
      .split(/^- |: |\) /)
      .at(-1) ?? "";
  return !others.some((other) => other.includes(words));
}

/** Without stops or brackets, so that a server's words stay inside the sentence that reports them. */
function asOneClause(failures: string[]): string {
  return clip(
    failures
      .map((failure) => failure.replace(/(?<![.!?])[.!?]+$/, ""))
      .join("; ")
      .replace(/[.!?](?=\s)/g, ";")
      .replace(/[[\]]/g, ""),
    300,
  );
}
