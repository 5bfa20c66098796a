import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeInChunks } from "../../text/decode.ts";
import { bodyOf, conditionsOf } from "../../text/statements.ts";
import { readDocument } from "../docs/read.ts";
import { csvRows } from "./csv-rows.ts";

async function rowsOf(csv) {
  const { passages } = await readDocument("a.csv", Buffer.from(csv));
  return passages.flatMap((passage) =>
    bodyOf(passage).map((row) => [passage.title, ...conditionsOf(row), row.text].join(" > ")),
  );
}

test("whatever is quoted by the rules is read back as it was", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a ,"\n') });
  const property = fc.property(fc.array(fc.tuple(cell, cell, cell)), (rows) => {
    const quoted = (text) => (/[,"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    const csv = rows.map((cells) => cells.map(quoted).join(",")).join("\r\n");
    expect([...csvRows(csv, ",")].map(({ cells }) => cells)).toEqual(rows);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['"Best" tea,tin,4', ['"Best" tea', "tin", "4"]],
  ['"Best tea,tin,4', ['"Best tea', "tin", "4"]],
  ['Tea,"5" tin, red",4', ["Tea", '5" tin, red', "4"]],
  ['Tea, "tin, red",4', ["Tea", "tin, red", "4"]],
])("a stray quotation mark stays in its row: %s", (line, cells) => {
  const rows = [...csvRows(`Item,Pack,Fee\n${line}\nJam,9",5\n"Oil",can,6`, ",")].map((row) => row.cells);
  expect(rows.slice(1)).toEqual([cells, ["Jam", '9"', "5"], ["Oil", "can", "6"]]);
});

test.each([
  ["Tea,tin,4\nJam,jar,15", "Tea; tin; 4"],
  ["2024-01-05,Rent,-900.00\n2024-01-09,Sale,40.50", "2024-01-05; Rent; -900.00"],
  ["Sales,sales@a.example\nLegal,legal@a.example", "Sales; sales@a.example"],
  ["Tea,green,sold\nJam,red,sold", "Tea; green; sold"],
  ["Shop,2023,2024\nNorth,5,6", "Shop: North; 2023: 5; 2024: 6"],
  ["Weight,10,20\nNorth,5,6", "Weight: North; 10: 5; 20: 6"],
  ["Parcel,1 kg,2 kg\nNorth,$5,$6", "Parcel: North; 1 kg: $5; 2 kg: $6"],
  ["Shed,Keeper\nNorth,Sales", "Shed: North; Keeper: Sales"],
])("the first row is a header only if it is unlike the others: %j", async (csv, first) => {
  expect((await rowsOf(csv))[0]).toBe(`a > ${first}`);
});

test("every row of a long file stands under its title, header and section", async () => {
  const names = Array.from({ length: 2500 }, (_, n) => `Part ${n}`);
  const csv = [
    "Costs",
    ",Home,,Abroad,",
    ",2019,2018,2019,2018",
    "Tools,,,,",
    ...names.map((name) => `${name},1,2,3,4`),
  ];
  expect(await rowsOf(csv.join("\n"))).toEqual(
    names.map((name) => `Costs > Tools > ${name}; Home 2019: 1; Home 2018: 2; Abroad 2019: 3; Abroad 2018: 4`),
  );
});

test("no row of a long file with no header is lost or repeated", async () => {
  const lines = Array.from({ length: 2500 }, (_, n) => `Part ${n},tin,bulk,${n}`);
  expect(await rowsOf(lines.join("\n"))).toEqual(lines.map((line) => `a > ${line.replaceAll(",", "; ")}`));
});

test("a quoted cell may be longer than a chunk, and a character may be cut between two", async () => {
  const note = "€, ok\r\n".repeat(30_000);
  const bytes = Buffer.from(`Item,Note\r\nTea,"${note}"\r\nJam,x`);
  expect([...csvRows(decodeInChunks(bytes), ",")].slice(1)).toEqual([
    { number: 2, cells: ["Tea", note] },
    { number: 30_003, cells: ["Jam", "x"] },
  ]);
});
