import CFB from "cfb";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../base/limits.ts";
import { links, office, pdf, zip } from "../../testing/office.ts";
import { readDocument } from "./read.ts";

const read = async (name, bytes) => (await readDocument(name, Buffer.from(bytes))).passages;
const textOf = async (name, bytes) => (await read(name, bytes)).map(({ text }) => text).join("\n");
const run = (text, settings = "") => `<w:r><w:rPr>${settings}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs, settings = "") => `<w:p><w:pPr>${settings}</w:pPr>${runs}</w:p>`;
const docx = (body, parts) => office(`<w:document><w:body>${body}</w:body></w:document>`, parts);

test("a PDF is cited by page, and a heading carries over to the next page", async () => {
  const first = [["Refunds", 20], ["The window for a refund is thirty days from delivery."]];
  expect(await read("A.PDF", pdf([first, [], [["# of days may vary."]]]))).toMatchObject([
    { anchor: "#page=1", title: "Refunds", text: "The window for a refund is thirty days from delivery." },
    { anchor: "#page=3", title: "Refunds", text: expect.stringContaining("# of days may vary.") },
  ]);
});

const encrypted = CFB.utils.cfb_new();
CFB.utils.cfb_add(encrypted, "EncryptedPackage", Buffer.from("sealed"));
const lock = `/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(${"o".repeat(32)})/U(${"u".repeat(32)})>>`;
test.each([
  ["scan.pdf", /no text layer/, pdf([[]])],
  ["locked.pdf", /password/, pdf([[["Secret"]]], lock)],
  ["broken.pdf", /damaged/, "not a PDF"],
  ["locked.docx", /password/, CFB.write(encrypted, { type: "buffer" })],
  ["locked.pptx", /password/, CFB.write(encrypted, { type: "buffer" })],
  ["locked.odt", /password/, zip({ "META-INF/manifest.xml": "<m><m:encryption-data/></m>" })],
  ["cut.docx", /damaged/, docx("").subarray(0, 200)],
  ["unfinished.docx", /breaks off/, office("<w:document><w:p>")],
  ["renamed.xlsx", /not what its name says/, docx("")],
  ["pictures.docx", /no text/, docx(paragraph("<w:drawing/>"))],
  ["deep.docx", /nested/, docx("<w:sdt>".repeat(1000))],
  ["open.csv", /line 3 is never closed/, 'a,b\n1,2\n3,"four, five\n5,6'],
  ["a.wpd", /not read/, "{\\rtf1}"],
])("%s is refused with its reason", async (name, reason, bytes) => {
  await expect(read(name, bytes)).rejects.toThrow(reason);
});

test.each([
  [LIMITS.documentBytes + 1, /200 MB when unpacked/],
  [100, /damaged.*too many bytes/],
])("a zip that declares %i bytes is not unpacked past that, or past the limit", async (size, reason) => {
  const bytes = zip({ "content.xml": `<body><p>${"word ".repeat(10_000)}</p></body>` });
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  await expect(read("a.odt", bytes)).rejects.toThrow(reason);
});

test("a Word file reads as it is printed: headings, clause numbers, notes, and changes accepted", async () => {
  const level = (at, style, text) =>
    `<w:lvl w:ilvl="${at}"><w:numFmt w:val="${style}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const clause = (at, runs) => paragraph(runs, `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`);
  const body = [
    paragraph(run("Refunds"), '<w:pStyle w:val="Titre1"/>'),
    clause(0, `${run("Within ")}<w:del>${run("60")}</w:del><w:ins>${run("30")}</w:ins>${run(" days")}`),
    clause(1, `${run("R&amp;D")}${run(" unseen", "<w:vanish/>")}<w:r><w:footnoteReference w:id="2"/></w:r>`),
    clause(0, run("Up to 10") + run("6", '<w:vertAlign w:val="superscript"/>')),
    clause(1, run("Again")),
  ];
  const levels = level(0, "decimal", "%1.") + level(1, "lowerRoman", "%1(%2)");
  const file = docx(body.join(""), [
    ["styles", '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'],
    [
      "numbering",
      `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    ],
    ["footnotes", `<w:footnote w:id="2">${paragraph(run("Not in sales."))}</w:footnote>`],
  ]);
  const text =
    "1. Within 30 days\n\n1(i) R&D¹\n\n[Hidden: unseen]\n\n[Note: ¹ Not in sales.]\n\n2. Up to 10⁶\n\n2(i) Again";
  expect(await read("a.docx", file)).toMatchObject([{ title: "Refunds", anchor: "", text }]);
});

test("a Word cell that spans rows stands in each", async () => {
  const cell = (text, settings = "") => `<w:tc><w:tcPr>${settings}</w:tcPr>${paragraph(run(text))}</w:tc>`;
  const rows = [
    cell("Region") + cell("Days"),
    cell("EU", '<w:vMerge w:val="restart"/>') + cell("14"),
    cell("", "<w:vMerge/>") + cell("30"),
  ];
  const file = docx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`);
  expect(await textOf("a.docx", file)).toBe("| Region | Days |\n| --- | --- |\n| EU | 14 |\n| EU | 30 |");
});

test("slides are numbered in the order shown, with their notes", async () => {
  const shape = (role, text) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><a:p><a:t>${text}</a:t></a:p></p:sp>`;
  const file = office(
    '<p:presentation><p:sldIdLst><p:sldId id="9" r:id="r1"/><p:sldId id="8" r:id="r0"/></p:sldIdLst></p:presentation>',
    [
      ["slide", shape("body", "Closing words")],
      ["slide", shape("body", "Thirty days") + shape("title", "Refunds") + shape("sldNum", "1")],
    ],
    { "doc/_rels/part0.xml.rels": links(["notesSlide", "../notes.xml"]), "notes.xml": shape("body", "Thank them") },
  );
  expect(await read("deck.pptx", file)).toMatchObject([
    { anchor: "#slide=1", title: "deck › Refunds", text: "Refunds\n\nThirty days" },
    { anchor: "#slide=2", title: "deck › Slide 2", text: "Closing words\n\n[Note: Thank them]" },
  ]);
});

test.each([
  [0, 45376],
  [1, 43914],
])(
  "a sheet shows dates and numbers as Excel does (date1904=%i), and says which sheets are hidden",
  async (from1904, day) => {
    const header = ["A", "B", "C", "E"].map((column, n) => `<c r="${column}4" t="s"><v>${n}</v></c>`).join("");
    const values = `<c s="1"><v>${day}</v></c><c s="2"><v>0.15</v></c><c s="3"><v>1234.5</v></c><c r="E5"><v>0.30000000000000004</v></c>`;
    const sheets = '<sheet name="Q1 fees" r:id="r0"/><sheet name="Pay" state="hidden" r:id="r0"/>';
    const styles = [0, 14, 9, 164].map((id) => `<xf numFmtId="${id}"/>`).join("");
    const file = office(`<workbook><workbookPr date1904="${from1904}"/>${sheets}</workbook>`, [
      ["worksheet", `<sheetData><row r="4">${header}</row><row r="5">${values}</row></sheetData>`],
      [
        "sharedStrings",
        ["Day", "Rate", "Fee", "Sum"].map((text) => `<si><t>${text}</t><rPh><t>x</t></rPh></si>`).join(""),
      ],
      [
        "styles",
        `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="$#,##0.00"/></numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
      ],
    ]);
    const text = "| Day | Rate | Fee | Sum |\n| --- | --- | --- | --- |\n| 2024-03-25 | 15% | $1,234.50 | 0.3 |";
    expect(await read("a.xlsx", file)).toMatchObject([
      { anchor: "#'Q1 fees'!A4", title: "a › Q1 fees", text },
      { title: "a › Pay", status: "hidden", text },
    ]);
  },
);

test("an OpenDocument text keeps its headings and lists, and not what was deleted", async () => {
  const body = `<text:tracked-changes><text:p>Sixty</text:p></text:tracked-changes><text:h text:outline-level="1">Refunds</text:h>
    <text:list><text:list-item><text:p>Thirty<text:s/><text:span>days</text:span></text:p></text:list-item></text:list>`;
  const file = zip({ "content.xml": `<office:body>${body}</office:body>` });
  expect(await read("a.odt", file)).toMatchObject([{ title: "Refunds", text: "- Thirty days" }]);
});

test("HTML follows its headings and leaves out scripts", async () => {
  const page = "<title>Handbook</title><script>hidden()</script><h2>Refunds</h2><p>Thirty days.</p>";
  expect(await read("a.HTM", page)).toMatchObject([
    { title: expect.stringContaining("Handbook"), text: "Thirty days." },
  ]);
});

test("however a table is saved, each row is whole, under its header, and cited by line", async () => {
  const saved = fc.record({
    separator: fc.constantFrom(",", ";", "\t", "|"),
    end: fc.constantFrom("\n", "\r\n", "\r"),
    above: fc.constantFrom([], ["Fees, by item"], ["Fees", "Exported today", ""]),
    count: fc.integer({ min: 3, max: 200 }),
  });
  await fc.assert(
    fc.asyncProperty(saved, async ({ separator, end, above, count }) => {
      const rows = Array.from({ length: count }, (_, n) => [
        `item${n}`,
        `"two${end}lines"`,
        separator === "," ? '"1,5"' : "1,5",
      ]);
      const lines = [...above, ...[["Item", "Note", "Fee"], ...rows].map((row) => row.join(separator))];
      const tables = (await read("a.csv", lines.join(end))).filter(({ text }) => text.includes("item"));
      const found = tables.flatMap(({ text, anchor }, index) => {
        const [header, , ...own] = text.replace("Exported today\n\n", "").split("\n");
        expect(header).toBe("| Item | Note | Fee |");
        const first = Number(/item(\d+)/.exec(text)[1]);
        const opening = text.startsWith("Exported") ? 2 : above.length + 1;
        expect(anchor).toBe(`:${index ? above.length + 2 + 2 * first : opening}`);
        return own;
      });
      expect(found).toEqual(rows.map(([item]) => `| ${item} | two lines | 1,5 |`));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a second table gets its own header, and an empty row alone starts none", async () => {
  const text = await textOf("a.csv", "Item,Fee\npen,1\n\nink,2\n\nCity,Staff\nOslo,3");
  expect(text).toBe(
    "| Item | Fee |\n| --- | --- |\n| pen | 1 |\n| ink | 2 |\n\n| City | Staff |\n| --- | --- |\n| Oslo | 3 |",
  );
});

test("a row of column groups is not taken for the header", async () => {
  const text = await textOf("a.csv", "Details,,Values,\nItem,City,Fee,Days\npen,Oslo,1,2");
  expect(text).toMatch(/^\| Item \| City \| Fee \| Days \|\n\| ---/);
});

test("a table with too many cells is refused", async () => {
  await expect(read("a.csv", `${",".repeat(10_000)}\n`.repeat(1001))).rejects.toThrow("10,000,000 cells");
});
