import { expect, test } from "vitest";
import { links, office } from "../../../testing/office.ts";
import { readDocument } from "../../docs/read.ts";

const FONTS = [
  "",
  "<strike/>",
  '<vertAlign val="superscript"/>',
  '<name val="Wingdings"/>',
  "<b/>",
  '<strike val="0"/>',
];
const [STRUCK, RAISED, WINGDINGS, BOLD, UNSTRUCK, TICK_BOX, UNSEEN] = [1, 2, 3, 4, 5, 6, 7];
const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
  <fonts>${FONTS.map((font) => `<font>${font}</font>`).join("")}</fonts>
  <cellXfs>${FONTS.map((_, id) => `<xf fontId="${id}"/>`).join("")}
  <xf><extLst><ext><xfpb:xfComplement i="0"/></ext></extLst></xf><xf numFmtId="164"/></cellXfs></styleSheet>`;
const text = (words, style = 0) => `<c t="inlineStr" s="${style}"><is><t>${words}</t></is></c>`;
const row = (cells, attributes = "", style = 0) =>
  `<row ${attributes}>${cells.map((cell) => (cell.startsWith("<") ? cell : text(cell, style))).join("")}</row>`;
const rich = (first, font, second) =>
  `<c t="inlineStr"><is><r><t>${first}</t></r><r><rPr>${font}</rPr><t>${second}</t></r></is></c>`;

/** `parts` are those that the sheet refers to, as `[kind, xml]`, or for a link, its address. */
async function read(rows, { header = ["Item", "Fee"], beside = "", parts = [], settings = "" } = {}) {
  const targets = parts.map(([kind, xml], n) => [kind, kind === "hyperlink" ? xml : `own${n}.xml`]);
  const file = office(
    `<workbook><sheet name="S" r:id="r0"/>${settings}</workbook>`,
    [
      ["worksheet", `<worksheet><sheetData>${row(header)}${rows}</sheetData>${beside}</worksheet>`],
      ["styles", STYLES],
      ["person", '<personList><person id="p" displayName="Legal"/></personList>'],
    ],
    {
      "doc/_rels/part0.xml.rels": links(...targets),
      ...Object.fromEntries(parts.map(([, xml], n) => [`doc/own${n}.xml`, xml])),
    },
  );
  const { passages, meta } = await readDocument("a.xlsx", file);
  return { lines: passages.flatMap(({ text }) => text.split("\n")), unread: meta?.unread };
}

test.each([
  ["$75³", rich("$75", FONTS[RAISED], "3")],
  ["CO₂", rich("CO", '<vertAlign val="subscript"/>', "2")],
  ["$9 ~~$7~~", rich("$9 ", FONTS[STRUCK], "$7")],
  ["~~7~~", `<c s="${STRUCK}"><v>7</v></c>`],
  ["7", `<c s="${UNSTRUCK}"><v>7</v></c>`],
  ["☑", text("þ", WINGDINGS)],
  ["✓", text("ü", WINGDINGS)],
  ["50 µ", rich("50 ", '<rFont val="Symbol"/>', "m")],
  ["☐", `<c t="b" s="${TICK_BOX}"><v>0</v></c>`],
  ["[Hidden: 7]", `<c s="${UNSEEN}"><v>7</v></c>`],
  ["[terms](https://a.example/t)", '<c t="str"><f>HYPERLINK("https://a.example/t","terms")</f><v>terms</v></c>'],
])("a cell shows %s", async (shown, cell) => {
  expect((await read(row(["Tea", cell]))).lines.at(-1)).toBe(`| Tea | ${shown} |`);
});

test("a formula with no saved value says so, and one whose value is empty does not", async () => {
  const cells = ["<c><f>B1*2</f><v></v></c>", "<c><f>B2+1</f><v>0</v></c>", '<c t="str"><f>""</f><v></v></c>'];
  const rows = cells.map((cell) => row(["Tea", cell])).join("");
  const { lines, unread } = await read(rows);
  expect(lines.slice(2)).toEqual(["| Tea | no saved value (=B1×2) |", "| Tea | 0 |", "| Tea |  |"]);
  expect(unread).toContain("1 formula;");
  expect((await read(rows, { settings: '<calcPr fullCalcOnLoad="1"/>' })).unread).toContain("2 formulas");
});

test("hidden rows and columns are labelled, and rows that a filter hides are not", async () => {
  const rows = row(["Tea", "1"], 'hidden="1"') + row(["Jam", "2"]) + row(["Oil", "3"], 'hidden="1"');
  const filter = '<autoFilter ref="A1:B3"><filterColumn colId="0"><filters/></filterColumn></autoFilter>';
  expect((await read(rows, { beside: filter })).lines.slice(2)).toEqual([
    "| Tea | 1 |",
    "| Jam | 2 |",
    "| [Hidden: Oil] | [Hidden: 3] |",
  ]);
  const { lines } = await read(row(["Jam", "2"]), { beside: '<cols><col min="2" max="9" hidden="1"/></cols>' });
  expect(lines).toEqual(["| Item | [Hidden: Fee] |", "| --- | --- |", "| Jam | [Hidden: 2] |"]);
});

test("notes, threads, links and tick boxes join their cells", async () => {
  const notes = `<comments><authors><author>Sales</author></authors><comment ref="B2" authorId="0"><text><t>Sales: Too low</t></text></comment>
    <comment ref="B3" authorId="0"><text><t>[Threaded comment] Agreed</t></text></comment></comments>`;
  const box = `<v:shape><v:textbox><div>Waived</div></v:textbox><x:ClientData ObjectType="Checkbox">
    <x:Anchor>1, 5, 2, 18, 2, 0, 4, 1</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape>`;
  const { lines } = await read(row(["Tea", "1"]) + row(["Jam", "2"]) + row(["Oil"]), {
    beside: '<hyperlinks><hyperlink ref="A2" r:id="r0"/></hyperlinks>',
    parts: [
      ["hyperlink", "https://a.example/tea"],
      ["comments", notes],
      ["threadedComment", '<threadedComment ref="B3" personId="p"><text>Agreed</text></threadedComment>'],
      ["vmlDrawing", box],
    ],
  });
  expect(lines.slice(2)).toEqual([
    "| [Tea](https://a.example/tea) | 1 [Comment by Sales: Too low] |",
    "| Jam | 2 [Comment by Legal: Agreed] |",
    "| Oil | ☑ Waived |",
  ]);
});

test("after an empty row, a bold row of words opens another table, and a plain one does not", async () => {
  const rows = (style) => row(["Tea", "free"]) + row(["Shed", "Keeper"], 'r="4"', style) + row(["North", "Sales"]);
  const tables = async (style) => (await read(rows(style))).lines.filter((line) => line.includes("---")).length;
  expect([await tables(BOLD), await tables(0)]).toEqual([2, 1]);
});

test("a hidden column of passwords is withheld like any other", async () => {
  const beside = '<col min="2" max="2" hidden="1"/>';
  const { lines } = await read(row(["mail", "Xk29!rrq"]), { header: ["Host", "Password"], beside });
  expect(lines.at(-1)).toBe("| mail | [credential withheld] |");
});
