import fc from "fast-check";
import { expect, test } from "vitest";
import { extract } from "../evidence/extract.ts";
import { readDocument } from "../sources/docs/read.ts";
import { refAt } from "./places.ts";
import { bodyOf } from "./statements.ts";

test("each row is cited by its own line, after empty rows, repeated headers and a second cutting", async () => {
  const kinds = fc.array(fc.constantFrom("row", "row", "row", "empty", "tall", "wide"), {
    maxLength: 500,
    size: "max",
  });
  const property = fc.asyncProperty(kinds, async (kinds) => {
    let csv = `Fees\n\nItem,Fee,Note${",".repeat(20)}\nLine 4,1,x\n`;
    for (const kind of kinds) {
      const note = { tall: '"two\nlines"', wide: "word ".repeat(300) }[kind] ?? "x";
      csv += kind === "empty" ? "\n" : `Line ${csv.split("\n").length},1,${note}${",".repeat(20)}\n`;
    }
    const stored = (await readDocument("a.csv", Buffer.from(csv))).passages;
    const served = stored.map(({ anchor, title, text, places }) => ({
      ref: `a.csv${anchor}`,
      partOf: "a.csv",
      title,
      text,
      places,
    }));
    const { passages } = extract({ content: [], structuredContent: { passages: served } }, { tool: "t", args: {} });
    const rows = passages.flatMap(bodyOf).filter(({ cells }) => cells);
    expect(rows.map(({ ref }) => ref)).toEqual([...csv.matchAll(/Line (\d+)/g)].map(([, line]) => `a.csv:${line}`));
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test("a row of a sheet is cited by its table's first cell", () => {
  const passage = { ref: "a.xlsx#'Q1: fees'!A1", text: "one\ntwo", places: "A1 D17" };
  expect(refAt(passage, 4)).toBe("a.xlsx#'Q1: fees'!D17");
});
