import fc from "fast-check";
import { expect, test } from "vitest";
import { splitText } from "../split.ts";
import { bodyOf, conditionsOf } from "../statements.ts";

const table = (header, ...rows) =>
  [header, header.replace(/[^|]+/g, "").replace(/^|\|/g, "$&---"), ...rows].map((row) => `| ${row} |`).join("\n");
const read = (text) => bodyOf({ text }).map((each) => [...conditionsOf(each), each.text].join(" > "));

test.each([
  [
    "names that span from the left",
    table("|Home||Abroad|", "|2019|2018|2019|2018", "Rate|1|2|3|4"),
    "Rate; Home 2019: 1; Home 2018: 2; Abroad 2019: 3; Abroad 2018: 4",
  ],
  [
    "names that span from the right",
    table("||2023||2022", "|High|Low|High|Low", "Tea|1|2|3|4"),
    "Tea; 2023 High: 1; 2023 Low: 2; 2022 High: 3; 2022 Low: 4",
  ],
  [
    "a centred period, and units",
    table("||Year ended June 30,", "|2019|2018", "|(in thousands)|", "Fees|5|6"),
    "Fees; Year ended June 30, 2019 (in thousands): 5; Year ended June 30, 2018 (in thousands): 6",
  ],
  ["a row of measures", table("Part|Length|Mass", "|mm|kg", "Rod|5|6"), "Part: Rod; Length mm: 5; Mass kg: 6"],
  ["a row of units", table("|2019|2018", "|€m|€m", "Cash|5|6"), "Cash; 2019 €m: 5; 2018 €m: 6"],
  [
    "groups over words",
    table("Plan|Seats|Support|", "||Weekdays|Weekends", "Pro|ten|phone|email"),
    "Plan: Pro; Seats: ten; Support Weekdays: phone; Support Weekends: email",
  ],
  ["an empty header row", table("||", "Item|Colour|Fee", "Pen|red|2"), "Item: Pen; Colour: red; Fee: 2"],
  ["signs in cells of their own", table("|2019||2018|", "Sales|$|10|$|9"), "Sales; 2019: $10; 2018: $9"],
  ["no outer bars", "Plan | Fee\n--- | ---\nPro | 5", "Plan: Pro; Fee: 5"],
  ["a quoted table", "> | Plan | Fee |\n> |---|---|\n> | A \\| B | 5 |", "Plan: A | B; Fee: 5"],
])("a cell has every level of its header: %s", (_, text, row) => {
  expect(read(text)).toEqual([row]);
});

test.each([
  ["words above figures", table("Plan|Seats", "Enterprise|Unlimited", "Pro|10", "Basic|2")],
  ["a first row with no label", table("Team|Lead|Staff", "|Ann|vacant", "Ops|Bob|4")],
  ["a sparse table", table("Name|Phone|Desk", "Ann||", "Bob|555|4", "Cy||", "Di||7")],
  ["years as values", table("|Acme|Initech", "Founded|2019|2018", "Staff|5|6", "Listed|2021|2022", "Sites|1|2")],
  ["numbers that look like years", table("|2019|2018", "Fees|5|6", "Sales|2010|2012", "Tax|1|2")],
  ["a column with no name", table("Item|Price|", "Pen|free|ask", "Ink|2|new")],
  ["pairs under an empty header", table("|", "Name|Acme", "Staff|50", "Sites|3")],
  ["dates under years", table("|2019|2018", "Swap|5|6", "|1/4/2024|8/2/2023", "Loan|1|2")],
])("data is not taken for a header or a section: %s", (_, text) => {
  const rows = bodyOf({ text });
  expect(rows).toHaveLength(text.split("\n").length - 2);
  expect(rows.flatMap(conditionsOf)).toEqual([]);
});

test("a row stands under its section until that ends, and a sum with no label is a total", () => {
  const rows = ["Assets|", "Cash|5", "Stock|(1)", "|4", "Loans|9", "Debts:|", "Tax|2", "|7", "(a) Not audited.|"];
  expect(read(table("|2019", ...rows))).toEqual([
    "Assets > Cash; 2019: 5",
    "Assets > Stock; 2019: (1)",
    "Assets > Total; 2019: 4",
    "Loans; 2019: 9",
    "Debts > Tax; 2019: 2",
    "Debts > 2019: 7",
    "(a) Not audited.",
  ]);
});

test("a period lasts over the sections within it", () => {
  const text = table("|Net", "June 2019|", "Land|", "Cost|1", "Plant|", "Cost|2", "June 2018|", "Land|", "Cost|3");
  expect(read(text)).toEqual([
    "June 2019 > Land > Cost; Net: 1",
    "June 2019 > Plant > Cost; Net: 2",
    "June 2018 > Land > Cost; Net: 3",
  ]);
});

test("a second header takes the place of the first", () => {
  expect(read(table("|2023|", "|High|Low", "Tea|1|2", "|2022|", "|High|Low", "Tea|3|4"))).toEqual([
    "Tea; 2023 High: 1; 2023 Low: 2",
    "Tea; 2022 High: 3; 2022 Low: 4",
  ]);
});

test("a level of the header that is repeated for print keeps the others", () => {
  expect(read(table("|2023|", "|High|Low", "Tea|1|2", "|High|Low", "Jam|3|4")).at(-1)).toBe(
    "Jam; 2023 High: 3; 2023 Low: 4",
  );
});

test.each([
  ["Table 2. Fees abroad", "Table 2. Fees abroad"],
  ["*Fees abroad*\n\nIn thousands", "Fees abroad In thousands"],
  ["We moved. These are not refunded:", "These are not refunded:"],
  ["We moved in May.", undefined],
])("the caption of a table under %j", (above, caption) => {
  expect(bodyOf({ text: `${above}\n\n${table("Item|Fee", "Pen|2")}` }).at(-1).context.leadIn).toBe(caption);
});

const HTML_HEAD = `<table>\n<caption>Fees &amp; dues</caption>
<tr><th rowspan="2">Item</th><th colspan="2">Fee</th></tr>\n<tr><th>Home</th><th>Abroad</th></tr>`;

test("an HTML table is read like any other, except in code", () => {
  const text = `${HTML_HEAD}\n<tr>\n  <td><b>Pen</b></td><td>2</td><td>3</td>\n</tr>\n</table>\n\nAsk first.`;
  expect(read(text)).toEqual(["Fees & dues > Item: Pen; Fee Home: 2; Fee Abroad: 3", "Ask first."]);
  const [{ span }] = bodyOf({ text });
  expect(text.slice(span.start, span.end)).toMatch(/^<tr>\n {2}<td><b>Pen.*\n<\/tr>$/);
  expect(bodyOf({ text: `\`\`\`\n${text}\n\`\`\`` }).every(({ kind }) => kind === "code")).toBe(true);
});

test("however a table is cut, each row means what it did, and each piece knows its line", () => {
  const headers = [["Item|Home|Abroad"], ["|Year ended June 30,|", "|2019|2018", "|€m|€m"]];
  const sizes = fc.array(fc.integer({ min: 2, max: 9 }), { minLength: 2, maxLength: 6 });
  const property = fc.property(
    fc.constantFrom(...headers, "html"),
    sizes,
    fc.integer({ min: 60, max: 400 }),
    (header, sizes, maxChars) => {
      const rows = sizes.flatMap((size, group) => [
        `Group ${"ABCDEF"[group]}||`,
        ...Array.from({ length: size }, (_, at) => `Part ${group}-${at}|3|4`),
        `|${3 * size}|${4 * size}`,
      ]);
      const html = rows.map((row) => `<tr><td>${row.replaceAll("|", "</td><td>")}</td></tr>`);
      const body =
        header === "html"
          ? [HTML_HEAD, ...html, "</table>"].join("\n")
          : table(...header, ...rows.filter((row) => header.length > 1 || !row.startsWith("|")));
      const text = `We moved in May.\n\nCosts\n\nIn thousands\n\n${body}`;
      const pieces = splitText(text, maxChars);
      const rowsIn = (text) => read(text).filter((line) => line.includes(" > "));
      expect(pieces.flatMap(({ text }) => rowsIn(text))).toEqual(rowsIn(text));
      expect(rowsIn(text).at(-1)).toMatch(/^(Costs In thousands|Fees & dues) > Group . > /);
      for (const piece of pieces.filter(({ line }) => line > 12)) {
        const [first] = bodyOf(piece).filter(({ cells }) => cells);
        const line = text.split("\n")[piece.line - 1];
        const names = [first.cells[0].value.replace("Total", first.cells[1].value), first.context.parents[0]];
        expect(names.some((name) => line.includes(name))).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});
