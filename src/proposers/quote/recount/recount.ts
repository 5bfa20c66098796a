// The answer to a question about change, the past or people.

import { linesOf } from "../../../evidence/lines.ts";
import { periodAsTyped } from "../../../evidence/period.ts";
import type { Ranking } from "../../../evidence/relevance.ts";
import { nameOf, subjectOf } from "../../../evidence/subject.ts";
import type { Source } from "../../../log/result.ts";
import { gapsOf } from "../../../run/gaps.ts";
import type { Run } from "../../../run/run.ts";
import { documentOf, isMessage, isOld } from "../../../text/passage.ts";
import { clip } from "../../../text/phrases.ts";
import { asOneSentence, bullets, cited, inFull, section } from "../write.ts";
import { type Change, changesIn, statedPeriod } from "./changes.ts";
import { changesTo, isWithin, versionsOf } from "./choose.ts";
import { discussion } from "./discussion.ts";

const ABOUT_MESSAGES = /slack|message|chat/i;

/**
 * Empty if the sources say nothing about it. `stated` gives the bullets of an ordinary answer, or none if that is declined:
 * the intent may have been mistaken, which must not lose them.
 */
export async function recount(
  run: Run,
  ranking: Ranking,
  stated: (isWanted: (source: Source) => boolean) => Promise<string[]>,
): Promise<string> {
  const { change, past, people, period } = ranking.topic.intent;
  const sources = [...run.state.ledger.values()];
  const weigher = { score: ranking.score, embedQuestion: run.embedQuestion };
  const subject = subjectOf(ranking, sources);
  const all = await changesIn(sources, weigher);
  // What held at some time is told by the changes that came after it.
  const span = period && (change ? period : { since: period.until, until: "9999" });
  const timely = await changesTo(
    subject,
    all.filter((each) => isWithin(each, span)),
    sources,
    weigher,
    period && !change ? Infinity : undefined,
  );
  const isUntimely = change && period && subject.query !== "" && timely.changes.length === 0;
  const { changes, isWhole } = isUntimely ? await changesTo(subject, all, sources, weigher) : timely;
  const { versions, isCut } =
    past && !change
      ? { versions: earlier(changes, isWhole, period !== undefined), isCut: false }
      : isUntimely
        ? { versions: versionsOf(changes, "newest").versions.slice(0, 1), isCut: false }
        : versionsOf(changes, subject.query || period ? "largest" : "newest");
  const shown = change || past ? versions : [];
  const isMany = !subject.query || new Set(shown.flat().map(({ source }) => documentOf(source))).size > 1;
  const changed = shown.flatMap((version) => write(version, { name: isMany, author: people, oldFirst: !change }));

  // A thread about a change has its figures, which tell it from other talk of the subject.
  const about = [subject.query, ...(versions[0] ?? []).slice(0, 2).map(({ text }) => clip(text, 150))].join(" ").trim();
  const wantsTalk = people || changed.length === 0 || /\bwhy\b|\breason/i.test(ranking.question);
  const said = wantsTalk && about ? await discussion(about, sources, weigher, people) : [];
  const isAnswered = (changed.length > 0 && isWhole) || (people && said.length > 0 && !past);
  const isHeaded = changed.length + said.length > 0 || change;
  // Beside an old value, today's would only confuse.
  const hasOldValue = !change && shown.flat().some(({ kind }) => kind !== "told");
  const isWanted = (source: Source) => (hasOldValue ? isOld(source) : !(isMessage(source) && isHeaded));
  const rest =
    isAnswered || !subject.query ? [] : (await stated(isWanted)).filter((line) => isNew(line, [...changed, ...said]));
  if (changed.length + said.length + rest.length === 0) return "";
  if (isCut && change) await run.recordNotice("Not every change is listed. Ask about one subject or period for more.");
  const failures = gapsOf(run.state).filter((gap) => ABOUT_MESSAGES.test(gap));
  const why = failures.length > 0 ? asOneClause(failures) : "no message about it was found";
  return [
    isUntimely && changed.length > 0 ? `I could not find a record of a change ${periodAsTyped(ranking.question)}.` : "",
    section(!change ? "Before:" : "What changed:", changed),
    change && changed.length + said.length === 0 ? "I could not find a record of a change." : "",
    section(isHeaded ? "The documents say:" : "", rest),
    section(people ? "Who discussed it:" : "In messages:", said),
    people && said.length === 0 && (change || rest.length === 0 || failures.length > 0)
      ? `I could not determine who discussed it: ${why}.`
      : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The version that tells what held before: the last one, or the first one after the time in question. */
function earlier(changes: Change[], isWhole: boolean, isDated: boolean): Change[][] {
  const telling = changes.filter(
    (change) => change.kind !== "whole" && (change.kind !== "recorded" || change.edit.was),
  );
  const dateOf = ({ when }: Change) => when?.since ?? "";
  const dates = (isWhole || isDated ? telling : telling.slice(0, 4)).map(dateOf).sort();
  const version = telling.filter((change) => dateOf(change) === dates.at(isDated ? 0 : -1));
  return versionsOf(isWhole ? version : version.slice(0, isDated ? 1 : 2), "newest").versions;
}

type Layout = { name: boolean; author: boolean; oldFirst: boolean };

function write(version: Change[], { name, author, oldFirst }: Layout): string[] {
  const pair = (now: string[], was: string[]) => {
    const [first, ...second] = oldFirst ? [...was, ...now] : [...now, ...was];
    return [first ?? "", ...second.map((line) => `  ${line}`)];
  };
  return version.flatMap((change, at) => {
    const { source, kind, text } = change;
    const item = (label: string, text: string) => `- ${cited(`${label}${label && ": "}${text}`, source)}`;
    const origin = (...more: (string | false | undefined)[]) =>
      [(name || kind === "whole") && nameOf(source), ...more].filter(Boolean).join(", ");
    if (kind === "compared") return pair(bullets([change.now]), bullets([change.was]));
    if (kind === "told") {
      // A record from another server gives its date in a sentence of its own.
      const dated =
        at > 0 || change.when
          ? []
          : linesOf(source)
              .filter(({ text }) => statedPeriod(text))
              .slice(0, 1);
      const heading = [...source.title.split(" › ").slice(1), ...change.line.statement.context.headings].findLast(
        statedPeriod,
      );
      // The date is the document's, and may be later than the change.
      const place = heading
        ? origin(heading)
        : source.date && (at === 0 || name)
          ? `${nameOf(source)} (${source.date})`
          : origin();
      return [...bullets(dated), item(place, inFull(change.line))];
    }
    const label = (...more: string[]) => origin(source.date, author && source.author, ...more);
    if (kind === "whole") return item(label(), text);
    const { was, now } = change.edit;
    if (!was || !now) return item(label(now ? "added" : "removed"), asOneSentence(text));
    return pair([item(label("now"), asOneSentence(now))], [item("Was", asOneSentence(was))]);
  });
}

/** Whether a bullet says what none of the others does. */
function isNew(bullet: string, others: string[]): boolean {
  const end = bullet.replace(/\W{0,4} \[S\d+\]$/, "").slice(-40);
  return !others.some((other) => other.includes(end));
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
