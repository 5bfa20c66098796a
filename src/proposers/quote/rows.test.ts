import { expect, test } from "vitest";
import { checkExactly } from "../../evidence/check/exact.ts";
import { supportFor } from "../../evidence/check.ts";
import { bodyOf } from "../../text/statements.ts";
import { quotedRow } from "./rows.ts";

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
