// Which of the changes a question asks for.
import type { Intent } from "../../../evidence/intent.ts";
import type { Period } from "../../../evidence/period.ts";
import {
  best,
  documentsLike,
  documentsNamed,
  nameOf,
  relevance,
  type Subject,
  type Weigher,
} from "../../../evidence/subject.ts";
import type { Source } from "../../../log/result.ts";
import { likeness, WHOLE_DOCUMENT } from "../../../text/edits.ts";
import { documentOf } from "../../../text/passage.ts";
import { rank } from "../../../text/rank.ts";
import { terms, words } from "../../../text/words.ts";
import { type Change, changesIn } from "./changes.ts";

const MOST_RANKED = 24;
const MOST_VERSIONS = 6;
/** Shared among the versions, within these bounds for each. */
const EDITS = { all: 12, fewest: 3, most: 6 };
const TOLD_PER_VERSION = 8;
/** An edit that changes one word for another, and no figure. */
const SLIGHT = 2;
const SAME_RULE = 0.25;

/**
 * The changes by version, newest first. If none is in the period that was asked about, the subject's last one is given, and
 * `isUntimely`. `isCut`: there were more than are given.
 */
export async function chooseChanges(
  subject: Subject,
  { change, past, period }: Intent,
  sources: Source[],
  weigher: Weigher,
) {
  const all = await changesIn(sources, weigher);
  if (past && !change) {
    // What held at some time is told by the next change, which need not be the best match.
    const later = all.filter((each) => isWithin(each, period && { since: period.until, until: "9999" }));
    const { changes, isWhole } = await changesTo(subject, later, sources, weigher, period && Infinity);
    return { versions: earlier(changes, isWhole, period !== undefined), isWhole, isUntimely: false, isCut: false };
  }
  const timely = await changesTo(
    subject,
    all.filter((each) => isWithin(each, period)),
    sources,
    weigher,
  );
  if (timely.changes.length > 0 || !period || !subject.query) {
    const keep = subject.query || period ? "largest" : "newest";
    return { ...versionsOf(timely.changes, keep), isWhole: timely.isWhole, isUntimely: false };
  }
  const { changes, isWhole } = await changesTo(subject, all, sources, weigher);
  return { versions: versionsOf(changes, "newest").versions.slice(0, 1), isWhole, isUntimely: true, isCut: false };
}

/** The version that tells what held before: the last one, or the first one after the time in question. */
function earlier(changes: Change[], isWhole: boolean, isDated: boolean): Change[][] {
  const telling = changes.filter(
    (change) => change.kind !== "whole" && (change.kind !== "recorded" || change.edit.was),
  );
  const dateOf = ({ when }: Change) => when?.since ?? "";
  // The best match may have been changed again since.
  const wanted = new Set(terms(telling[0]?.text ?? ""));
  const isSameRule = ({ text }: Change) => likeness(new Set(terms(text)), wanted) > SAME_RULE;
  const dates = (isWhole || isDated ? telling : telling.filter(isSameRule)).map(dateOf).sort();
  const version = telling.filter((change) => dateOf(change) === dates.at(isDated ? 0 : -1));
  return versionsOf(isWhole ? version : version.slice(0, isDated ? 1 : 2), "newest").versions;
}

/** The changes to a subject. `isWhole`: the subject is whole documents, so these are all of their changes. */
async function changesTo(subject: Subject, changes: Change[], sources: Source[], weigher: Weigher, margin?: number) {
  if (subject.isDeleted)
    return { isWhole: true, changes: changes.filter(({ text }) => text === WHOLE_DOCUMENT.deleted) };
  if (!subject.query) return { isWhole: true, changes };
  const named = await documentsNamed(subject, sources, weigher);
  if (named.length > 0) {
    // A changelog tells of other documents' changes.
    const isLogged = ({ kind, text }: Change) =>
      kind === "told" && subject.terms.every((term) => terms(text).includes(term));
    return {
      isWhole: true,
      changes: changes.filter((change) => named.includes(documentOf(change.source)) || isLogged(change)),
    };
  }
  const matching = await bestMatches(
    subject,
    changes.filter(({ size }) => size > 0),
    weigher,
    margin,
  );
  if (matching.length > 0) return { isWhole: false, changes: matching };
  const alike = await documentsLike(subject, sources, weigher);
  return { isWhole: true, changes: changes.filter(({ source }) => alike.includes(documentOf(source))) };
}

async function bestMatches(subject: Subject, changes: Change[], weigher: Weigher, margin?: number): Promise<Change[]> {
  const wordingOf = ({ source, text, kind }: Change) =>
    `${kind === "told" && source.title === source.tool ? "" : nameOf(source)}. ${text}`;
  // The ranker hardly tells 18 from 16.
  const { query } = subject;
  const figures = subject.terms.filter((term) => /^\d+$/.test(term));
  const exact = changes.filter((change) => figures.every((figure) => words(wordingOf(change)).includes(figure)));
  if (figures.length > 1 && exact.length === 0) return [];
  const likely = rank(query, exact.length > 0 ? exact : changes, wordingOf)
    .slice(0, MOST_RANKED)
    .map(({ item }) => item);
  const scores = await relevance(query, likely.map(wordingOf), weigher);
  const bonus = ({ size }: Change) => (figures.length > 1 ? 8 : 0) + size / 10 - 1;
  const found = best(
    likely,
    likely.map((change, at) => (scores[at] ?? 0) + bonus(change)),
    margin,
  );
  // An edit that was made in many documents is shown where it was made first.
  const isLater = (change: Change, other: Change) =>
    other.text === change.text && (other.when?.since ?? "") < (change.when?.since ?? "");
  return found.filter((change) => !found.some((other) => isLater(change, other)));
}

/** A change with no date may be of any time. */
function isWithin({ when }: Change, period?: Period): boolean {
  return !period || !when || (when.until >= period.since && when.since <= period.until);
}

/** The changes by version, newest first, each with its largest edits. Of many versions, the largest are kept, or else the newest. */
function versionsOf(changes: Change[], keep: "largest" | "newest"): { versions: Change[][]; isCut: boolean } {
  const byVersion = new Map<string, Change[]>();
  for (const change of changes.filter((change) => change.size > 0 && !isRetold(change, changes))) {
    const { kind, source, when } = change;
    const version = `${kind === "recorded" || kind === "whole" ? source.ref : documentOf(source)} ${when?.since}`;
    byVersion.set(version, [...(byVersion.get(version) ?? []), change]);
  }
  const sizeOf = (version: Change[]) => version.reduce((sum, { size }) => sum + size, 0);
  const byDate = (a: Change[], b: Change[]) => (b[0]?.when?.since ?? "9").localeCompare(a[0]?.when?.since ?? "9");
  const each = Math.max(EDITS.fewest, Math.min(EDITS.most, Math.round(EDITS.all / byVersion.size)));
  const all = [...byVersion.values()].map((version) => largest(version, each)).sort(byDate);
  const worth = (version: Change[]) =>
    keep === "newest" || version === all[0] ? (sizeOf(version) > SLIGHT ? 1000 : 0) : sizeOf(version);
  const versions = all
    .toSorted((a, b) => worth(b) - worth(a))
    .slice(0, MOST_VERSIONS)
    .sort(byDate);
  return { versions, isCut: all.length > versions.length };
}

/** A document's own account of how it differs from the one before is better than a comparison of the two. */
function isRetold({ kind, source, when }: Change, changes: Change[]): boolean {
  const isComparison = kind === "compared" || (kind === "recorded" && source.ref === source.partOf);
  return (
    isComparison &&
    changes.some(
      (told) =>
        told.kind === "told" &&
        documentOf(told.source) === documentOf(source) &&
        (told.when?.until ?? "") >= (when?.since ?? ""),
    )
  );
}

function largest(version: Change[], most: number): Change[] {
  const whole = version.find(({ kind }) => kind === "whole");
  if (whole) return [whole];
  if (version[0]?.kind === "told") return version.slice(0, TOLD_PER_VERSION);
  const distinct = [...new Map(version.toReversed().map((change) => [change.gist, change])).values()];
  const kept = distinct.sort((a, b) => b.size - a.size).slice(0, most);
  return version.filter((change) => kept.includes(change) && change.size >= (kept[0]?.size ?? 0) / 3);
}
