import fc from "fast-check";
import { expect, test } from "vitest";
import { office } from "../../testing/office.ts";
import { bodyOf, conditionsOf } from "../../text/statements.ts";
import { readDocument } from "../docs/read.ts";
import { sheetLines } from "./sheet.ts";

async function rowsOf(name, bytes) {
  const { passages } = await readDocument(name, Buffer.from(bytes));
  return passages.flatMap((passage) =>
    bodyOf(passage)
      .filter(({ cells }) => cells)
      .map((row) => [...passage.title.split(" › ").slice(1), ...conditionsOf(row), row.text].join(" > ")),
  );
}

test.each([
  [
    "captions with units and a period, and no empty row",
    "Report\nIn millions,,,2023 H1\n,Sales,Cost,Tax\nTea,1,2,3\nJam,4,5,6\nIn millions,,,2022 H1\n,Sales,Cost,Tax\nTea,7,8,9",
    [
      "In millions: Tea; 2023 H1 Sales: 1; 2023 H1 Cost: 2; 2023 H1 Tax: 3",
      "In millions: Tea; 2022 H1 Sales: 7; 2022 H1 Cost: 8; 2022 H1 Tax: 9",
    ],
  ],
  [
    "a title each, and one with none",
    "North\nItem,Fee\nTea,1\n\nSouth\nItem,Fee\nTea,2\n\nItem,Days\nTea,3",
    ["North > Item: Tea; Fee: 1", "South > Item: Tea; Fee: 2", "Item: Tea; Days: 3"],
  ],
  [
    "other years",
    "Item,2023,2022\nTea,1,2\n\nItem,2021,2020\nTea,3,4",
    ["Item: Tea; 2023: 1; 2022: 2", "Item: Tea; 2021: 3; 2020: 4"],
  ],
  [
    "a wider table below",
    "Item,Fee\nTea,1\nJam,2\n\nItem,A,B,C\nTea,3,4,5\nJam,6,7,8\nOil,1,1,1\nRye,2,2,2",
    ["Item: Tea; Fee: 1", "Item: Tea; A: 3; B: 4; C: 5"],
  ],
  [
    "side by side",
    "North,,,South,\nItem,Fee,,Item,Fee\nTea,1,,Jam,2\nJam,3,,Tea,4",
    ["North > Item: Tea; Fee: 1", "South > Item: Tea; Fee: 4"],
  ],
  [
    "words below words",
    "Shed,Keeper\nJam,Sales\n\nProduct,Main supplier\nTea,Acme",
    ["Product: Tea; Main supplier: Acme"],
  ],
  [
    "a gap in a table of words",
    "Product,Supplier\nJam,Acme\n\nOil,Initech\nTea,Acme",
    ["Product: Tea; Supplier: Acme"],
  ],
  ["two lists of one height", "Shed,Rent,,Item,Fee\nNorth,5,,Jam,1\nSouth,6,,Tea,2", ["Item: Tea; Fee: 2"]],
  ["a spacer column", "Item,Fee,,Maker,Days\nTea,1,,Acme,2", ["Item: Tea; Fee: 1; Maker: Acme; Days: 2"]],
  ["a number like a year", "Item,Fee\nJam,1\n\nTea,2000\nOil,3", ["Item: Tea; Fee: 2000"]],
  [
    "groups of columns",
    ",Weekdays,,Weekends,\nItem,From,To,From,To\nTea,nine,five,ten,two",
    ["Item: Tea; Weekdays From: nine; Weekdays To: five; Weekends From: ten; Weekends To: two"],
  ],
])("each table of a sheet keeps its own frame: %s", async (_, csv, rows) => {
  expect((await rowsOf("a.csv", csv)).filter((row) => row.includes("Tea"))).toEqual(rows);
});

test("merged cells hold for every row and column that they cover", async () => {
  const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const rows = ["Rates,,,,", "Land,City,Fee,,", ",,Day,Night,Days", "UK,Leeds,1,2,3", ",York,4,5,6"]
    .map((row) => `<row>${row.split(",").map(cell).join("")}</row>`)
    .join("");
  const merged = ["A1:E1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"].map((ref) => `<mergeCell ref="${ref}"/>`).join("");
  const file = office('<workbook><sheet name="S" r:id="r0"/></workbook>', [
    ["worksheet", `<worksheet><sheetData>${rows}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`],
  ]);
  expect((await rowsOf("a.xlsx", file)).at(-1)).toBe(
    "S > Rates > Land: UK; City: York; Fee Day: 4; Fee Night: 5; Days: 6",
  );
});

test("no cell of a sheet is lost, however sparse its rows and whatever its layout", () => {
  const cell = fc.constantFrom("", "", "", "Name", "Name", "#", "#", "2023", "In millions", "Item");
  const property = fc.property(fc.array(fc.array(cell, { maxLength: 7 }), { maxLength: 14, size: "max" }), (grid) => {
    const written = [];
    const rows = grid.map((kinds, at) => {
      const cells = [];
      kinds.forEach((kind, column) => {
        if (kind)
          cells[column] = kind.replace("#", `${written.length}.5`).replace("Name", `Name${"x".repeat(written.length)}`);
        if (kind) written.push(cells[column]);
      });
      return { number: at + 1, cells };
    });
    const read = sheetLines(rows, () => "").flatMap(({ text }) => text.split(" "));
    expect(read).toEqual(expect.arrayContaining(written.flatMap((text) => text.split(" "))));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
