// The changes that a run's passages show: those that history records, that a document tells of, and that an old version reveals.
import { actsOf } from "../../../evidence/acts.ts";
import { intentOf } from "../../../evidence/intent.ts";
import { type Line, linesOf } from "../../../evidence/lines.ts";
import { type Period, periodIn } from "../../../evidence/period.ts";
import { nameOf, type Weigher } from "../../../evidence/subject.ts";
import type { Source } from "../../../log/result.ts";
import { type Edit, editsBetween, editsIn, WHOLE_DOCUMENT } from "../../../text/edits.ts";
import { documentOf, isMessage, isOld } from "../../../text/passage.ts";
import { terms } from "../../../text/words.ts";

export type Change = {
  source: Source;
  when?: Period;
  /** Its words, old and new. */
  text: string;
  /** How much it changes. */
  size: number;
  /** What it changes. A word that was replaced throughout gives many edits with the same `gist`. */
  gist: string;
} & (
  | { kind: "recorded"; edit: Edit }
  | { kind: "whole" }
  // `isListed`: it stands under a heading about changes.
  | { kind: "told"; line: Line; isListed: boolean }
  | { kind: "compared"; was: Line; now: Line }
);

/** As large as an edit that changes a figure. */
const LARGE = 20;
const MOST_READ = 20;
/** By its words alone, a sentence with a lower logit is not worth embedding. */
const UNLIKELY = -3.5;
const UNDER_HEADING = 3;

export async function changesIn(sources: Source[], weigher: Weigher): Promise<Change[]> {
  const written = sources.filter((source) => !isMessage(source));
  const recorded = written.filter(({ status }) => status === "change").flatMap(recordedIn);
  const current = written.filter(({ status }) => !status || status === "snippet");
  const hasHistory = new Set(recorded.map(({ source }) => documentOf(source)));
  const told = await toldIn(current, hasHistory, weigher);
  const compared = againstOldVersions(
    current.filter((source) => !hasHistory.has(documentOf(source))),
    written.filter(isOld),
  );
  return [...told, ...recorded, ...compared];
}

function recordedIn(source: Source): Change[] {
  const when = dayOf(source);
  const whole = Object.values(WHOLE_DOCUMENT).find((text) => source.text.startsWith(text));
  const edits = editsIn(source).map((edit): Change => ({ kind: "recorded", source, when, edit, ...measure(edit) }));
  return whole ? [{ kind: "whole", source, when, text: whole, size: LARGE, gist: whole }, ...edits] : edits;
}

/** By the words that differ, and most by numbers and negations. */
function measure({ was = "", now = "" }: Edit) {
  // A document's own date changes with every version.
  const isDateLine = (text: string) => terms(text).length < 7 && periodIn(text, new Date()) !== undefined;
  const termsOf = (text: string) => new Set([...terms(text), ...(text.match(/\b(?:not|no|never)\b/gi) ?? [])]);
  const [before, after] = [termsOf(was), termsOf(now)];
  const differing = [...before, ...after].filter((term) => before.has(term) !== after.has(term));
  const isFigure = (term: string) => /^(?:\d+|not?|never)$/i.test(term) && !/^(?:19|20)\d\d$/.test(term);
  const figures = Math.min(differing.filter(isFigure).length, 2);
  const decisive = figures * (was && now ? 5 : 2);
  const size = isDateLine(now || was) ? 0 : Math.min(differing.length, now ? 10 : 5) + decisive;
  return { text: [now, was].filter(Boolean).join(" "), size, gist: differing.join() };
}

/** Where a document lists its changes under a heading, or has a history, its other sentences are seldom about one. */
async function toldIn(sources: Source[], hasHistory: Set<string>, { embedQuestion }: Weigher): Promise<Change[]> {
  const read = async (line: Line) => {
    const headings = [...line.source.title.split(" › "), ...line.statement.context.headings];
    const isListed = (await Promise.all(headings.map((heading) => intentOf(heading)))).some(({ change }) => change);
    return { line, headings, isListed, logit: (await actsOf(line.text)).change + (isListed ? UNDER_HEADING : 0) };
  };
  const lines = sources.flatMap(linesOf).filter(({ statement }) => statement.standing === "current");
  const likely = (await Promise.all(lines.map(read))).filter(({ line, isListed, logit }) =>
    isListed ? logit > UNLIKELY || /\d/.test(line.text) : logit > UNLIKELY,
  );
  const first = new Set(likely.toSorted((a, b) => b.logit - a.logit).slice(0, MOST_READ));
  const told = [];
  for (const each of likely.filter((each) => first.has(each))) {
    const { change } = await actsOf(each.line.text, embedQuestion);
    const least = each.isListed ? -UNDER_HEADING : hasHistory.has(documentOf(each.line.source)) ? UNDER_HEADING : 0;
    if (change > least || (each.isListed && /\d/.test(each.line.text))) told.push(each);
  }
  const listing = new Set(told.filter(({ isListed }) => isListed).map(({ line }) => documentOf(line.source)));
  return told
    .filter(({ line, isListed }) => isListed || !listing.has(documentOf(line.source)))
    .map(({ line, headings, isListed, line: { source, text } }) => {
      const stated = [text, ...headings.slice(1).reverse()].map(statedPeriod).find(Boolean);
      return { kind: "told", source, line, isListed, when: stated ?? dayOf(source), text, size: LARGE, gist: text };
    });
}

/** "Last month" in a document is not the asker's, so only a period with its year counts. */
export function statedPeriod(text: string): Period | undefined {
  return /\b(?:19|20)\d\d\b/.test(text)
    ? periodIn(text.replace(/\b(?:since|after|before|until)\b/gi, ""), new Date())
    : undefined;
}

/** Each document against the latest old version that has its title. */
function againstOldVersions(current: Source[], old: Source[]): Change[] {
  const titleOf = (source: Source) => terms(nameOf(source).replace(/\S{0,40}\d\S{0,40}/g, "")).join();
  return [...new Set(current.map(documentOf))].flatMap((document) => {
    const own = current.filter((source) => documentOf(source) === document);
    const [latest] = old
      .filter((source) => own.some((other) => titleOf(other) === titleOf(source)))
      .sort((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));
    if (!latest) return [];
    const [before, after] = [old.filter((source) => documentOf(source) === documentOf(latest)), own].map((each) =>
      each.flatMap(linesOf),
    ) as [Line[], Line[]];
    return editsBetween(
      before.map(({ text }) => text),
      after.map(({ text }) => text),
    ).flatMap((edit): Change[] => {
      const [was, now] = [before.find(({ text }) => text === edit.was), after.find(({ text }) => text === edit.now)];
      return was && now
        ? [{ kind: "compared", source: now.source, when: dayOf(now.source), was, now, ...measure(edit) }]
        : [];
    });
  });
}

function dayOf({ date }: Source): Period | undefined {
  return date ? { since: date, until: date } : undefined;
}
