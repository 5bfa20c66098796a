import { expect, test } from "vitest";
import type { Result } from "../log/result.ts";
import { renderAnswer } from "./answer.ts";
import { renderMarkdown } from "./commands/history.ts";

const reason = 'The rule for "files__delete" denies it.';

const rendered = (answer: string) =>
  renderAnswer({
    run: "r1",
    status: "stopped",
    answer,
    claims: [],
    sources: [],
    gaps: [`files__delete: ${reason}`],
    notices: [],
    actions: [{ call: "c1", tool: "files__delete", args: {}, outcome: "refused", reason }],
    pending: [],
    usage: { steps: 1, toolCalls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, usd: 0, seconds: 0 },
  } satisfies Result);

test("an action's reason is not repeated when the answer gives it, as a plan's does", () => {
  const step = `1. files__delete {}: refused. ${reason}`;
  expect(rendered(step)).toBe(`${step}\n\nActions\n- files__delete {}: refused.`);
});

test("an action's reason is listed when the answer leaves it out", () => {
  expect(rendered("It is deleted.")).toBe(`It is deleted.\n\nActions\n- files__delete {}: refused. ${reason}`);
});

test.each([
  ["contradicted", "contradicted; why"],
  ["unsupported", "unsupported; why"],
  ["unchecked", "not checked; why"],
  [undefined, "why"],
])("the terminal and the export mark a claim whose doubt is %s", (doubt, mark) => {
  const answer = "So it is. [unverified: why]";
  const span = { start: 0, end: answer.length };
  const claims = [{ text: "So it is.", sources: [], verdict: "unmatched", doubt, reason: "why", span }];
  const result = { status: "partial", answer, claims, sources: [], gaps: [], notices: [], actions: [] };
  expect(renderAnswer(result)).toBe(`So it is. [unverified: ${mark}]`);
  expect(renderMarkdown("Is it?", result)).toContain(`So it is. \\[unverified: ${mark}\\]`);
});

test("the nearest passages are headed as no answer, have no citation's id, and stay text", () => {
  const text = "**Leave** is \u001b[2Jpaid. [Sign in](https://example.com)";
  const nearest = [{ id: "S4", tool: "docs__search", ref: "leave.md", title: "Leave", text }];
  const result = { status: "no_sources", answer: "None.", claims: [], sources: [], nearest };
  const whole = { ...result, gaps: [], notices: [], actions: [] };
  expect(renderAnswer(whole)).toBe(
    "None.\n\nNearest passages (not an answer)\n- Leave\n  leave.md\n  Leave is \\u001b[2Jpaid. Sign in",
  );
  expect(renderMarkdown("Is it?", whole)).toMatch(/## Nearest passages \(not an answer\)\n.*\\\[Sign in\\\]/s);
});
