import { expect, test } from "vitest";
import { remarksOn } from "./unread.ts";

test.each([
  ["hr/Refund_Policy.pdf", "How long do refunds take?", true],
  ["TravelExpenses2026.xls", "What is the limit on expenses?", true],
  ["contracts/acme.pdf", "Which contract renews in May?", true],
  ["report.pdf", "What does the report say?", true],
  ["refund policy.pdf", "What is the parking policy?", false],
  ["the plan.pdf", "Where is the PDF template?", false],
])("%s bears on %s: %s", (key, query, bears) => {
  expect(remarksOn([{ key, gap: "Unread." }], query, false)).toEqual(
    bears
      ? { gaps: ["Unread."], notices: [] }
      : { gaps: [], notices: ["1 file could not be read; `warrant index` lists it."] },
  );
});
