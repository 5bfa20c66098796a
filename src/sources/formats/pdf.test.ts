import fc from "fast-check";
import { expect, test } from "vitest";
import { pdfPages } from "./pdf.ts";

/** Each page is its drawing, or its drawing and its annotations. In the font, each letter is 6 wide at size 10. */
function file(pages) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, n) => `${4 + 2 * n} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ...pages.flatMap((page, n) => {
      const [ink, ...annotations] = [page].flat();
      const over = annotations.map((each) => `<</Type/Annot${each}>>`).join("");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * n} 0 R/Annots[${over}]>>`,
        `<</Length ${ink.length}>>\nstream\n${ink}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`);
}

const read = async (...pages) => (await pdfPages(file(pages))).pages;
const at = (x, y, text, size = 10) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
const lines = (x, y, ...texts) => texts.map((text, n) => at(x, y - 12 * n, text)).join("");
const rule = (x1, y1, x2, y2 = y1) => `${x1} ${y1} m ${x2} ${y2} l S\n`;
/** The first cell of a row is set left, and the others right. */
const rows = (y, table) =>
  table
    .flatMap((row, r) => row.map((cell, c) => cell && at(c ? 150 + 90 * c - 6 * cell.length : 50, y - 16 * r, cell)))
    .join("");
const markdown = ([header, ...body]) =>
  [header, header.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n");

test("raised and lowered text does not fuse with the figure before it, whenever it is drawn", async () => {
  const fee = at(50, 600, "The fee is $50") + at(138, 600, " a day.");
  const water = at(50, 560, "Use H") + at(80, 558, "2", 7) + at(84.2, 560, "O only.");
  expect(await read(fee + water + at(134, 604, "1", 7))).toEqual(["The fee is $50¹ a day.\n\nUse H₂O only."]);
});

test.each([
  ["a line through it", rule(92, 603, 104), "~~90~~"],
  ["a thin box through it", "92 602.5 12 0.7 re f", "~~90~~"],
  ["an underline", rule(92, 598.5, 104), "90"],
  ["a chart's grid", rule(10, 603, 600), "90"],
])("a word with %s", async (_, ink, word) => {
  expect(await read(at(50, 600, "Notice 90 45 days.") + ink)).toEqual([`Notice ${word} 45 days.`]);
});

test("annotations strike, link, add text and comment", async () => {
  const [page] = await read([
    at(50, 600, "Notice 90 45 days, see terms.") + at(50, 500, "It ends on"),
    "/Subtype/StrikeOut/Rect[92 597 104 609]/QuadPoints[92 609 104 609 92 597 104 597]",
    "/Subtype/Link/Rect[188 597 218 609]/A<</S/URI/URI(https://example.com/t)>>",
    "/Subtype/Text/Rect[300 590 320 610]/T(Legal)/Contents(Make it 60?)",
    "/Subtype/FreeText/Rect[115 496 200 510]/DA(/F 10 Tf)/Contents(3 May)",
    "/Subtype/FreeText/F 2/Rect[115 396 200 410]/DA(/F 10 Tf)/Contents(Unseen)",
  ]);
  expect(page.split("\n\n")).toEqual([
    "Notice ~~90~~ 45 days, see [terms](https://example.com/t).",
    "[Comment by Legal: Make it 60?]",
    "It ends on 3 May",
  ]);
});

test("a field is read with its label, wherever that stands", async () => {
  const field = (rect, rest) => `/Subtype/Widget/Rect[${rect}]${rest}`;
  const box = (y, state) =>
    field(`50 ${y} 60 ${y + 10}`, `/FT/Btn/T(b${y})/V/${state}/AS/${state}/AP<</N<</Yes 5 0 R>>>>`);
  const [page] = await read([
    at(50, 600, "Name: ________") + at(50, 570, "Town") + at(65, 520, "Insured") + at(65, 505, "Exempt"),
    field("86 596 200 610", "/FT/Tx/T(a)/V(Alder Ltd)"),
    field("50 552 200 566", "/FT/Ch/Ff 131072/T(b)/V(L)/Opt[[(L)(Leeds)]]"),
    box(519, "Yes"),
    box(504, "Off"),
    field("50 400 200 414", "/FT/Tx/T(c)/TU(Order number)/V(77)"),
    field("50 300 200 314", "/FT/Tx/Ff 8192/T(d)/V(password)"),
  ]);
  expect(page.split("\n\n")).toEqual(["Name: Alder Ltd", "Town: Leeds", "☑ Insured", "☐ Exempt", "Order number: 77"]);
});

test("a sentence is whole on the page where it starts, past footnotes, headers and page numbers", async () => {
  const margins = (n) => at(50, 760, "Store policy") + at(300, 30, `${n}`);
  const pages = await read(
    margins(1) + at(50, 200, "Under no circumstances may") + at(50, 120, "1 See the annex.", 7),
    margins(2) + at(50, 700, "gift cards be refunded in cash. Keep the receipt."),
    margins(3) + at(50, 700, "Ask at the desk."),
  );
  expect(pages).toEqual([
    "Under no circumstances may\ngift cards be refunded in cash.\n\n1 See the annex.\n\nStore policy",
    "Keep the receipt.",
    "Ask at the desk.",
  ]);
});

test.each([
  ["reim-", "bursement", "reimbursement"],
  ["third-", "party", "third-party"],
  ["non-", "cancellable", "non-cancellable"],
  ["PO-", "7741", "PO-7741"],
  ["10-", "15", "10-15"],
  ["first-", "and second", "first- and second"],
])("%s at the end of a line, then %s", async (start, rest, whole) => {
  expect(await read(lines(50, 600, `A ${start}`, `${rest} fee.`))).toEqual([`A ${whole} fee.`]);
});

test("columns are read one after the other, however they are drawn", async () => {
  const left = ["Staff in the north receive", "an allowance of $90 a month", "from October until March."];
  const right = ["Contractors are paid a rate", "of $35 for each day, and", "receive nothing else at all."];
  const byLine = left.map((text, n) => at(50, 600 - 12 * n, text) + at(300, 600 - 12 * n, right[n])).join("");
  for (const ink of [byLine, lines(50, 600, ...left) + lines(300, 594, ...right)])
    expect(await read(ink)).toEqual([`${left.join("\n")}\n\n${right.join("\n")}`]);
});

test("a list is no table", async () => {
  const ink = at(50, 600, "1.") + at(80, 600, "Pay first.") + at(50, 588, "2.") + at(80, 588, "Then collect.");
  expect(await read(ink)).toEqual(["1. Pay first.\n2. Then collect."]);
});

test("any table of figures keeps its cells, blank ones too, on a page that is upright or turned", async () => {
  const figure = fc.option(fc.integer({ min: 1, max: 999_999 }).map(String), { nil: "", freq: 3 });
  const row = fc.array(figure, { minLength: 3, maxLength: 3 }).filter((cells) => cells.some(Boolean));
  const property = fc.asyncProperty(fc.array(row, { minLength: 2, maxLength: 8 }), fc.boolean(), async (body, turn) => {
    const table = [["Item", "Debit", "Credit", "Due"], ...body.map((cells, n) => [`Part ${n}`, ...cells])];
    expect(await read((turn ? "0 1 -1 0 612 0 cm\n" : "") + rows(500, table))).toEqual([markdown(table)]);
  });
  await fc.assert(property, { seed: 15, numRuns: 30 });
});

test("a wrapped cell is one cell, and a name over two columns holds for both", async () => {
  const head = at(215, 616, "Paid in the year") + rows(600, [["Item", "2023", "2024"]]);
  const wrapped = lines(50, 584, "Rent of the", "Leeds depot") + at(228, 584, "10") + at(318, 584, "20");
  expect(await read(head + wrapped + rows(556, [["Fuel", "", "7"]]))).toEqual([
    markdown([
      ["", "Paid in the year", "Paid in the year"],
      ["Item", "2023", "2024"],
      ["Rent of the Leeds depot", "10", "20"],
      ["Fuel", "", "7"],
    ]),
  ]);
});

test("a table has its header on every page, whether that is printed again or not", async () => {
  const header = ["Part", "In", "Out"];
  const body = (n) => [0, 1].map((row) => [`K-${n}${row}`, n === 2 ? "" : "30", `4${n}`]);
  const pages = await read(
    rows(130, [header, ...body(1)]),
    rows(740, body(2)),
    rows(740, [header, ...body(3)]),
    rows(740, [body(4)[0]]),
  );
  expect(pages).toEqual([body(1), body(2), body(3), [body(4)[0]]].map((part) => markdown([header, ...part])));
});

test("a ruled cell that spans two columns does not fuse them", async () => {
  const walls = [45, 145, 345].map((x) => rule(x, 612, x, 555)).join("") + rule(245, 612, 245, 576);
  const floors = [612, 594, 576, 555].map((y) => rule(45, y, 345)).join("");
  const row = (y, ...cells) => cells.map((cell, n) => at(50 + 100 * n, y, cell)).join("");
  const [page] = await read(
    walls +
      floors +
      row(600, "Grade", "Home", "Abroad") +
      row(582, "Staff", "$10", "$15") +
      row(564, "Chief", "No limit"),
  );
  expect(page).toBe(
    markdown([
      ["Grade", "Home", "Abroad"],
      ["Staff", "$10", "$15"],
      ["Chief", "No limit", "No limit"],
    ]),
  );
});

test("justified lines with wide spaces are no table", async () => {
  const loose = (y, first, second) => at(50, y, first) + at(194 - 6 * second.length, y, second);
  const ink =
    at(50, 600, "Staff may claim back all") + loose(588, "sensible", "lodging") + loose(576, "expenses", "abroad.");
  expect(await read(ink)).toEqual(["Staff may claim back all\nsensible lodging\nexpenses abroad."]);
});

test("a scan with a page number printed on it is still a scan", async () => {
  const scan = `q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n${at(300, 30, "2")}`;
  expect((await pdfPages(file([at(50, 600, "Terms follow."), scan]))).unread).toMatch(/page 2/);
});
