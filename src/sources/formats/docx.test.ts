import fc from "fast-check";
import { expect, test } from "vitest";
import { links, office } from "../../testing/office.ts";
import { readDocx } from "./docx.ts";

const run = (text, settings = "") => `<w:r><w:rPr>${settings}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs, settings = "") => `<w:p><w:pPr>${settings}</w:pPr>${runs}</w:p>`;
const read = (body, parts, more) => readDocx(office(`<w:document><w:body>${body}</w:body></w:document>`, parts, more));
const textOf = async (...file) => (await read(...file)).markdown;
const mark = (type, form = "") => `<w:r><w:fldChar w:fldCharType="${type}">${form}</w:fldChar></w:r>`;
const field = (code, result = "", form = "") =>
  `${mark("begin", `<w:ffData>${form}</w:ffData>`)}<w:r><w:instrText> ${code} </w:instrText></w:r>${result && mark("separate") + result}${mark("end")}`;
const control = (settings, content) =>
  `<w:sdt><w:sdtPr>${settings}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
const symbol = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
const math = (name, content) =>
  `<m:${name}>${/^</.test(content) ? content : `<m:r><m:t>${content}</m:t></m:r>`}</m:${name}>`;
const cell = (text, settings = "") => `<w:tc><w:tcPr>${settings}</w:tcPr>${paragraph(run(text))}</w:tc>`;
const grid = (...rows) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`;
const RAISED = '<w:vertAlign w:val="superscript"/>';
const choices = '<w:listEntry w:val="Monthly"/><w:listEntry w:val="Yearly"/>';

test.each([
  ["$75¹²", run("$75") + run("1", RAISED) + run("2", RAISED)],
  ["CO₂", run("CO") + run("2", '<w:vertAlign w:val="subscript"/>')],
  ["$75³", run("$75") + run("3", '<w:position w:val="8"/>')],
  ["Fee 75", run("Fee ") + run("75", '<w:position w:val="8"/>')],
  [
    "~~$9~~ ~~$8~~ $7",
    run("$9", "<w:strike/>") + run(" ") + run("$8 ", "<w:dstrike/>") + run("$7", '<w:strike w:val="0"/>'),
  ],
  ["Pay $7.\n\n[Hidden: Floor is $5.]", run("Pay $7.") + run(" Floor is $5.", "<w:vanish/>")],
  ["20 µm", run("20 ") + symbol("Symbol", "F06D") + run("m")],
  ["≥ 20 µm", run("³ 20 m", '<w:rFonts w:ascii="Symbol"/>') + run("m")],
  ["20 µm", run("20 \uf06dm")],
  ["20 \uFFFDm", run("20 ") + symbol("House Signs", "F06D") + run("m")],
  ["20 µm", run("20 ") + field('SYMBOL 109 \\f "Symbol"') + run("m")],
  ["☑ Air ☐ Sea", symbol("Wingdings", "F0FE") + run(" Air ") + symbol("Wingdings 2", "F0A3") + run(" Sea")],
  ["☑ Air", field("FORMCHECKBOX", "", '<w:checkBox><w:default w:val="1"/></w:checkBox>') + run("Air")],
  [
    "☐ Air",
    field("FORMCHECKBOX", "", '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') + run(" Air"),
  ],
  ["☑ Air", control('<x:checkbox><x:checked x:val="1"/></x:checkbox>', run("☒")) + run(" Air")],
  [
    "Billed: Yearly",
    run("Billed: ") + field("FORMDROPDOWN", "", `<w:ddList><w:result w:val="1"/>${choices}</w:ddList>`),
  ],
  ["Name: Ida", run("Name: ") + field("FORMTEXT", run("Ida"))],
  ["Name: ____", run("Name: ") + control("<w:showingPlcHdr/>", run("Click ") + run("here"))],
  ["Term: 2 years", control('<w:alias w:val="Term"/><w:text/>', run("2 years"))],
  ["[the form](https://a.example/f#b)", field('HYPERLINK "https://a.example/f" \\l "b"', run("the ") + run("form"))],
  ["~~[old](https://a.example/)~~", field("HYPERLINK https://a.example/", run("old", "<w:strike/>"))],
  ["no", mark("begin") + field("MERGEFIELD a", run("code")) + mark("separate") + run("no") + mark("end")],
  [
    "(1/2)x²",
    math("oMath", math("f", math("num", "1") + math("den", "2")) + math("sSup", math("e", "x") + math("sup", "2"))),
  ],
])("a Word paragraph reads as %j", async (text, runs) => {
  expect(await textOf(paragraph(runs))).toBe(text);
});

test("marks come through styles, and strike-through in two styles cancels out", async () => {
  const style = (id, settings, base = "") =>
    `<w:style w:styleId="${id}"><w:basedOn w:val="${base}"/><w:rPr>${settings}</w:rPr></w:style>`;
  const styles = style("Old", "<w:strike/>") + style("Older", "", "Old") + style("Up", RAISED, "Up");
  const runs = run("40") + run("1", '<w:rStyle w:val="Up"/>') + run(" 45", '<w:rStyle w:val="Old"/>');
  expect(await textOf(paragraph(runs, '<w:pStyle w:val="Older"/>'), [["styles", styles]])).toBe("~~40¹~~ 45");
});

test("a note keeps its mark and its own links", async () => {
  const note = `<w:footnote w:id="7">${paragraph(`<w:hyperlink r:id="r0">${run("Terms")}</w:hyperlink>`)}</w:footnote>`;
  const body = paragraph(`${run("$75")}<w:r><w:footnoteReference w:id="7"/></w:r>`);
  const more = { "doc/_rels/part0.xml.rels": links(["hyperlink", "https://a.example/t"]) };
  expect(await textOf(body, [["footnotes", note]], more)).toBe("$75¹\n\n[Note: ¹ (Terms)(https://a.example/t)]");
});

test("a header that spans columns stands over each, and an unfilled cell is blank", async () => {
  const body = grid(
    cell("Plan", '<w:vMerge w:val="restart"/>') + cell("Price", '<w:gridSpan w:val="2"/>'),
    cell("", "<w:vMerge/>") + cell("Net") + cell("Gross"),
    cell("Team") + control("<w:showingPlcHdr/>", cell("Enter a price")) + cell("12"),
  );
  expect((await textOf(body)).split("\n").filter((line) => !line.includes("---"))).toEqual([
    "| Plan | Price | Price |",
    "| Plan | Net | Gross |",
    "| Team |  | 12 |",
  ]);
});

test("a table in a page's header keeps its values with their labels", async () => {
  const header = grid(cell("Valid from") + cell("2031-02-01"), cell("Version") + cell("4"));
  expect(await textOf("", [["header", header]])).toBe("Valid from · 2031-02-01;\n\nVersion · 4");
});

test("a chart follows its paragraph as a table", async () => {
  const data = (name, value) => `<c:${name}><c:pt idx="0"><c:v>${value}</c:v></c:pt></c:${name}>`;
  const chart = `<c:ser>${data("tx", "Sales") + data("cat", "May") + data("val", 12)}</c:ser>`;
  const body = paragraph('<w:r><w:drawing><c:chart r:id="r0"/></w:drawing></w:r>');
  expect(await textOf(body, [["chart", chart]])).toContain("| Sales | 12 |");
});

test("what Word keeps outside its text is reported", async () => {
  const content = await read(paragraph(`${run("Rate ")}<w:r><o:OLEObject ProgID="Equation.3"/></w:r>`));
  expect(content).toMatchObject({ markdown: "Rate \uFFFD", unread: expect.stringContaining("Equation Editor") });
});

test("where Word cuts its runs makes no difference", async () => {
  const look = fc.constantFrom("", "<w:strike/>", RAISED, "<w:vanish/>");
  const runs = fc.array(fc.tuple(fc.stringMatching(/^[a-c1-3]{1,4}$/), look), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(runs, async (whole) => {
      const cut = whole.flatMap(([text, settings]) => [...text].map((letter) => [letter, settings]));
      const [a, b] = [whole, cut].map((each) => textOf(paragraph(each.map((args) => run(...args)).join(""))));
      expect(await b).toBe(await a);
    }),
    { seed: 15, numRuns: 40 },
  );
});
