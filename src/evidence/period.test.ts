import fc from "fast-check";
import { expect, test } from "vitest";
import { periodIn } from "./period.ts";

const today = new Date(2026, 7, 19, 23, 30);

test.each([
  ["What changed in the handbook in 2025?", "2025-01-01", "2025-12-31"],
  ["this quarter", "2026-07-01", "2026-09-30"],
  ["last quarter", "2026-04-01", "2026-06-30"],
  ["Last month", "2026-07-01", "2026-07-31"],
  ["last week", "2026-08-10", "2026-08-16"],
  ["in the past year", "2025-08-19", "2026-08-19"],
  ["over the last 10 days", "2026-08-09", "2026-08-19"],
  ["in the last three months", "2026-05-19", "2026-08-19"],
  ["since March", "2026-03-01", "2026-08-19"],
  ["since last year", "2025-01-01", "2026-08-19"],
  ["in November", "2025-11-01", "2025-11-30"],
  ["in Feb 2024", "2024-02-01", "2024-02-29"],
  ["Q1 2025", "2025-01-01", "2025-03-31"],
  ["between March and May 2021", "2021-03-01", "2021-05-31"],
  ["from 2019 to 2021", "2019-01-01", "2021-12-31"],
  ["before 2020", "0000-01-01", "2019-12-31"],
  ["after 2026-07-01", "2026-07-02", "2026-08-19"],
  ["yesterday", "2026-08-18", "2026-08-18"],
])("%s", (question, since, until) => {
  expect(periodIn(question, today)).toEqual({ since, until });
});

test.each(["May I change it?", "When did we go from 18 to 20 days?", "Is it $2000?", "What changed in POL-2024?"])(
  "%s names no period",
  (question) => expect(periodIn(question, today)).toBeUndefined(),
);

test("a period that holds the present holds today, whatever the day", () => {
  const day = fc.date({ min: new Date(2000, 0), max: new Date(2040, 0), noInvalidDate: true });
  const phrase = fc.constantFrom("this week", "this month", "this quarter", "this year", "since May", "the past month");
  const property = fc.property(day, phrase, (now, text) => {
    const { since, until } = periodIn(text, now);
    return since <= now.toLocaleDateString("sv") && now.toLocaleDateString("sv") <= until;
  });
  fc.assert(property, { seed: 1 });
});
