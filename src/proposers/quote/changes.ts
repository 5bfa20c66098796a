import { linesOf } from "../../evidence/lines.ts";
import { bestDocuments, type Ranking } from "../../evidence/relevance.ts";
import type { Topic } from "../../evidence/topic.ts";
import type { Source } from "../../log/result.ts";
import { type Edit, editsBetween, editsIn } from "../../text/edits.ts";
import { documentOf, isMessage, isOld } from "../../text/passage.ts";
import { terms } from "../../text/words.ts";
import { asOneSentence, bullets, cited } from "./write.ts";

const MOST_CHANGES = 6;
const EDITS_PER_VERSION = 3;
const TELLS_OF_CHANGE =
  /\bfrom\b.{0,30}\d.{0,30}\bto\b.{0,12}\d|\b(?:no longer|previously|formerly|used to be|(?:was|were|been) (?:removed|added|raised|lowered|shortened|extended|increased|reduced|changed|dropped|replaced))\b/i;
const CHANGE_HEADING = /\b(?:changes|changelog|what['’]s new|what changed|revisions?)\b[^›]{0,200}$/i;

/** What changed, as bullets: by the documents' history, by their own account, or else by their old versions. */
export function changes({ topic, passages }: Ranking, sources: Source[]): string[] {
  const relevant = passages.filter(({ source }) => !isMessage(source));
  const documents = new Set(bestDocuments(relevant));
  const related = sources.filter((source) => documents.has(documentOf(source)));
  const current = related.filter((source) => !source.status);
  const recorded = history(
    topic,
    related.filter((source) => source.status === "change"),
  );
  const told = current
    .flatMap(linesOf)
    .filter(({ source, text }) =>
      CHANGE_HEADING.test(source.title)
        ? /\d/.test(text) || TELLS_OF_CHANGE.test(text)
        : recorded.length === 0 && /\d/.test(text) && TELLS_OF_CHANGE.test(text),
    );
  const found = [...bullets(told.slice(0, MOST_CHANGES)), ...recorded];
  return found.length > 0 ? found : againstOldVersion(current, related.filter(isOld));
}

type Weighed = Edit & { source: Source; differing: string; weight: number };

/** The versions that changed most, newest first, each with its largest edits. */
function history(topic: Topic, changed: Source[]): string[] {
  const versions = new Map<string, Weighed[]>();
  for (const source of changed) {
    const version = `${source.ref} ${source.date}`;
    versions.set(version, [
      ...(versions.get(version) ?? []),
      ...editsIn(source).map((edit) => weigh(topic, edit, source)),
    ]);
  }
  const total = (edits: Weighed[]) => edits.reduce((sum, { weight }) => sum + weight, 0);
  const dateOf = (edits: Weighed[]) => edits[0]?.source.date ?? "";
  return [...versions.values()]
    .map(largest)
    .sort((a, b) => total(b) - total(a))
    .slice(0, MOST_CHANGES)
    .sort((a, b) => dateOf(b).localeCompare(dateOf(a)))
    .flat()
    .flatMap(({ source, was, now }) => [
      `- ${cited(`${source.date}, ${was && now ? "now" : now ? "added" : "removed"}: ${asOneSentence(now ?? was ?? "")}`, source)}`,
      ...(was && now ? [`  - ${cited(`Was: ${asOneSentence(was)}`, source)}`] : []),
    ]);
}

/** A version's largest edits, in their own order. A word that was replaced throughout is shown once. */
function largest(edits: Weighed[]): Weighed[] {
  const distinct = [...new Map(edits.toReversed().map((edit) => [edit.differing, edit])).values()];
  const best = distinct.sort((a, b) => b.weight - a.weight).slice(0, EDITS_PER_VERSION);
  return edits.filter((edit) => best.includes(edit) && edit.weight >= (best[0]?.weight ?? 0) / 3);
}

/** How much an edit changes: by the words that differ, and most by numbers and negations. */
function weigh(topic: Topic, edit: Edit, source: Source): Weighed {
  const { was = "", now = "" } = edit;
  const termsOf = (text: string) => new Set([...terms(text), ...(text.match(/\b(?:not|no|never)\b/gi) ?? [])]);
  const [before, after] = [termsOf(was), termsOf(now)];
  const differing = [...before, ...after].filter((term) => before.has(term) !== after.has(term));
  const decisive = was && now ? differing.filter((term) => /^(?:\d+|not?|never)$/i.test(term)).length : 0;
  const onTopic = terms(topic.question).filter((term) => before.has(term) || after.has(term)).length;
  const weight = Math.min(differing.length, now ? 10 : 5) + 5 * Math.min(decisive, 2) + onTopic / 2;
  return { ...edit, source, differing: differing.join(), weight };
}

function againstOldVersion(current: Source[], old: Source[]): string[] {
  const latest = old
    .map(({ date = "" }) => date)
    .sort()
    .at(-1);
  const before = old.filter(({ date = "" }) => date === latest).flatMap(linesOf);
  const after = current.flatMap(linesOf);
  const reworded = editsBetween(
    before.map(({ text }) => text),
    after.map(({ text }) => text),
  ).filter(({ was, now }) => was && now);
  return reworded
    .slice(0, MOST_CHANGES)
    .flatMap(({ was, now }) => [
      ...bullets(after.filter(({ text }) => text === now).slice(0, 1)),
      ...bullets(before.filter(({ text }) => text === was).slice(0, 1)).map((item) => `  ${item}`),
    ]);
}
