// The span of days that a question names: "in 2026", "this quarter", "since March".

/** Both ends are included, as YYYY-MM-DD. */
export type Period = { since: string; until: string };

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|");
const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12 };
const COUNTS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const YEAR = "(?:19|20)\\d\\d";
const MENTION = new RegExp(
  `\\b(?:(?<link>since|after|before|until|in|during|from|between|and|to|last|this) )?(?:${[
    `(?<day>${YEAR}-\\d\\d-\\d\\d)`,
    `(?:(?<month>${MONTH})|q(?<quarter>[1-4]))(?: (?:of )?(?<ofYear>${YEAR}))?`,
    `(?<![$€£#-])(?<year>${YEAR})`,
    `(?:the )?(?:last|past) (?<count>\\d{1,3}|${COUNTS.join("|")}) (?<units>day|week|month|quarter|year)s`,
    "(?<which>this|last|the last|the past) (?<unit>week|month|quarter|year)",
    "(?<near>today|yesterday)",
  ].join("|")})\\b`,
  "g",
);

type Parts = Record<string, string | undefined>;

/** Quarters are the calendar's, and weeks start on Monday. A month with no year is the latest one. */
export function periodIn(question: string, today: Date): Period | undefined {
  const [first, second] = mentionsIn(question).map(({ groups }) => groups as Parts);
  if (!first) return undefined;
  const { since, until } = spanOf({ ofYear: second?.ofYear, ...stated(first) }, today);
  if (second) {
    const ends = [since, until, ...Object.values(spanOf(second, today))].sort();
    return { since: ends[0] as string, until: ends[3] as string };
  }
  if (first.link === "since") return { since, until: daysFrom(today, 0) };
  if (first.link === "after") return { since: daysFrom(new Date(`${until}T12:00`), 1), until: daysFrom(today, 0) };
  if (first.link === "before") return { since: "0000-01-01", until: daysFrom(new Date(`${since}T12:00`), -1) };
  return { since: first.link === "until" ? "0000-01-01" : since, until };
}

/** In lower case. */
export function withoutPeriod(question: string): string {
  return mentionsIn(question).reduce((text, [mention]) => text.replace(mention, " "), question.toLowerCase());
}

/** The words that name the period, as they were typed. */
export function periodAsTyped(question: string): string {
  const [first, last = first] = mentionsIn(question);
  return first && last ? question.slice(first.index, last.index + last[0].length) : "";
}

function mentionsIn(question: string): RegExpExecArray[] {
  // "May" is also a verb.
  return [...question.toLowerCase().matchAll(MENTION)].filter(
    ({ groups = {} }) => !groups.month || groups.link || groups.ofYear,
  );
}

function stated(parts: Parts): Parts {
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value));
}

function spanOf({ day, month, quarter, ofYear, year, count, units, which, unit, near }: Parts, today: Date): Period {
  const [thisYear, thisMonth] = [today.getFullYear(), today.getMonth()];
  if (day) return { since: day, until: day };
  if (year) return months(Number(year), 0, 12);
  if (near)
    return { since: daysFrom(today, near === "today" ? 0 : -1), until: daysFrom(today, near === "today" ? 0 : -1) };
  if (month || quarter) {
    const start = month ? MONTHS.findIndex((name) => name.startsWith(month)) : (Number(quarter) - 1) * 3;
    return months(Number(ofYear ?? thisYear - Number(start > thisMonth)), start, month ? 1 : 3);
  }
  const length = MONTHS_IN[units ?? unit ?? ""];
  if (count || which?.startsWith("the")) {
    const many = Number(count ?? 1) || COUNTS.indexOf(count ?? "") + 1;
    const since = length
      ? daysFrom(new Date(thisYear, thisMonth - many * length, today.getDate()), 0)
      : daysFrom(today, -many * (units === "day" ? 1 : 7));
    return { since, until: daysFrom(today, 0) };
  }
  const back = Number(which === "last");
  if (length) return months(thisYear, thisMonth - (thisMonth % length) - back * length, length);
  const monday = -((today.getDay() + 6) % 7) - back * 7;
  return { since: daysFrom(today, monday), until: daysFrom(today, monday + 6) };
}

function months(year: number, start: number, count: number): Period {
  return { since: daysFrom(new Date(year, start, 1), 0), until: daysFrom(new Date(year, start + count, 1), -1) };
}

function daysFrom(date: Date, days: number): string {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).toLocaleDateString("sv");
}
