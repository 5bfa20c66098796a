import { expect, test } from "vitest";
import { review } from "../../evidence/answer.ts";
import { checkExactly } from "../../evidence/check/exact.ts";
import { supportFor } from "../../evidence/check.ts";
import { linesOf } from "../../evidence/lines.ts";
import { bodyOf } from "../../text/statements.ts";
import { rowFits } from "./row-fit.ts";
import { quotedRow } from "./rows.ts";
import { bullets } from "./write.ts";

const ACCOUNTS = `In millions of CHF

| | Sales | | Profit | |
|---|---|---|---|---|
| | 2023 | 2022 | 2023 | 2022 |
| Drinks | | | | |
| Tea | 31 | 32 | — | (7) |
| Food | | | | |
| Tea | 11 | 12 | 3 | 4 |`;
const LEAVE = `| Country | Grade | Days | Pay | Notes |
|---|---|---|---|---|
| UK | Senior | 30 | 100% | After probation |`;
const OFFICES = "| Code | Office | Lead |\n|---|---|---|\n| NO | Oslo | Ann |";
const passageOf = (text) => ({ ref: "a.md", title: "Report", text });
const isQuoted = (claim, text) => checkExactly({ claim, passages: [passageOf(text)] })?.verdict === "quoted";

test.each([
  ["What were sales of tea in 2022?", ACCOUNTS, "In millions of CHF: Drinks: Tea; Sales 2022: 32"],
  ["Tea in FY23", ACCOUNTS, "In millions of CHF: Drinks: Tea; Sales 2023: 31; Profit 2023: —"],
  ["Tea profit", ACCOUNTS, "In millions of CHF: Drinks: Tea; Profit 2023: —; Profit 2022: (7)"],
  ["How many days in the UK?", LEAVE, "Country: UK; Grade: Senior; Days: 30; Notes: After probation"],
  ["Who runs the Oslo office?", OFFICES, "Code: NO; Office: Oslo; Lead: Ann"],
])("%s is answered with its cells, which pass as quoted and mark the row", (question, text, answer) => {
  const row = bodyOf({ text }).find(({ cells }) => cells);
  expect(quotedRow(row, question)).toBe(answer);
  expect(isQuoted(answer, text)).toBe(true);
  expect(supportFor(answer, passageOf(text)).span).toEqual(row.span);
});

test.each([
  ["another column's value", "In millions of CHF: Drinks: Tea; Sales 2022: 31", ACCOUNTS],
  ["another section's value", "In millions of CHF: Drinks: Tea; Sales 2022: 12", ACCOUNTS],
  ["half a column's name", "In millions of CHF: Drinks: Tea; 2022: 32", ACCOUNTS],
  ["no section", "In millions of CHF: Tea; Sales 2022: 32", ACCOUNTS],
  ["no caption", "Drinks: Tea; Sales 2022: 32", ACCOUNTS],
  ["no label", "In millions of CHF: Drinks: Sales 2022: 32", ACCOUNTS],
  ["a label alone", "In millions of CHF: Drinks: Tea", ACCOUNTS],
  ["no sign", "In millions of CHF: Drinks: Tea; Profit 2022: 7", ACCOUNTS],
  ["one value for two columns", "In millions of CHF: Drinks: Tea; Profit 2023, Profit 2022: (7)", ACCOUNTS],
  ["no second key", "Country: UK; Days: 30; Notes: After probation", LEAVE],
  ["no remark", "Country: UK; Grade: Senior; Days: 30", LEAVE],
])("a row is not quoted with %s", (_, claim, text) => {
  expect(isQuoted(claim, text)).toBe(false);
});

test("a claim in other words marks the row under the section that it names", () => {
  expect(supportFor("Sales and profit of tea as food rose in 2023.", passageOf(ACCOUNTS)).sentence).toMatch(
    /Tea \| 11/,
  );
});

const STAFF =
  "| Office | Staff | Desks |\n|---|---|---|\n| Oslo | 9 | 30 |\n| Oslo Port | 12 | 8 |\n| Rome | 20 | 5 |\n| Total | 41 | 43 |";

test.each([
  ["How many staff work in Oslo?", "Oslo"],
  ["Desks at Oslo Port", "Oslo Port"],
  ["Which office has the most staff?", "Rome"],
  ["Which office has the fewest staff?", "Oslo"],
  ["Which office has the most desks?", "Oslo"],
])("%s fits the row of %s best", (question, label) => {
  const lines = linesOf(passageOf(STAFF));
  const fits = rowFits(lines, question);
  expect(
    lines.filter((_, at) => fits[at] === Math.max(...fits)).map(({ statement }) => statement.cells[0].value),
  ).toEqual([label]);
});

test("no row is the greatest of a table that may not have been found whole", () => {
  const lines = [1, 2, 3, 4].flatMap((line) => linesOf({ ...passageOf(STAFF), ref: `a.md:${line}`, partOf: "a.md" }));
  expect(Math.max(...rowFits(lines, "Which office has the most staff?"))).toBe(0);
});

test.each([
  ["* http.url\n* http.method", "Tags we record: http.url"],
  ["```\nretries = 3\n```", "Tags we record: retries = 3"],
  ["* http.url\n\n  The address called.", "http.url: The address called."],
])("a bare line of %j is quoted with its heading or its description", (text, answer) => {
  const source = { id: "S1", ref: "a.md", title: "Tracing › Tags we record", text };
  const lines = linesOf(source).slice(0, text.includes("address") ? 2 : 1);
  expect(bullets(lines)).toEqual([`- ${answer} [S1]`]);
  expect(checkExactly({ claim: answer, passages: [source] }).verdict).toBe("quoted");
});

test("a row's year is that of its caption, and not of its report", () => {
  const text = [2023, 2022].map((year) => `First half of ${year}\n\n| | Sales |\n|---|---|\n| Tea | 5 |`).join("\n\n");
  const rows = linesOf({ ...passageOf(text), title: "Report 2023" }).filter(({ statement }) => statement.cells);
  expect(rowFits(rows, "Sales of tea in 2023").map(Math.sign)).toEqual([1, -1]);
  expect(rowFits(rows, "Sales of tea in 2019")).toEqual([-1, -1]);
});

test("a row under a caption that names no topic is quoted in an answer", async () => {
  const source = { id: "S1", tool: "docs", ...passageOf(`Other information\n\n${OFFICES}`) };
  const { claims } = await review(bullets(linesOf(source).slice(1)).join(), new Map([["S1", source]]));
  expect(claims).toMatchObject([{ verdict: "quoted" }]);
});
