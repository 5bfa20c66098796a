import { expect, test } from "vitest";
import { links, office } from "../../testing/office.ts";
import { readDocument } from "../docs/read.ts";

const run = (text, attributes = "", within = "") =>
  `<a:r><a:rPr ${attributes}>${within}</a:rPr><a:t>${text}</a:t></a:r>`;
const shape = (runs, properties = "", levels = "") =>
  `<p:sp><p:nvSpPr>${properties}</p:nvSpPr><p:txBody><a:lstStyle>${levels}</a:lstStyle><a:p>${runs}</a:p></p:txBody></p:sp>`;
const ONE_SLIDE = '<p:presentation><p:sldIdLst><p:sldId r:id="r0"/></p:sldIdLst></p:presentation>';

/** `related` are the slide's parts, as `[kind, xml]`. */
async function slide(shapes, { attributes = "", related = [], parts = [] } = {}) {
  const targets = related.map(([kind], n) => [kind, `slide${n}.xml`]);
  const file = office(ONE_SLIDE, [["slide", `<p:sld ${attributes}>${shapes}</p:sld>`], ...parts], {
    "doc/_rels/part0.xml.rels": links(["hyperlink", "https://a.example/p"], ...targets),
    ...Object.fromEntries(related.map(([, xml], n) => [`doc/slide${n}.xml`, xml])),
  });
  return (await readDocument("a.pptx", file)).passages[0];
}

test.each([
  ["64² CO₂", run("64") + run("2", 'baseline="30000"') + run(" CO") + run("2", 'baseline="-25%"')],
  ["~~Q1~~ ~~Q2~~ Q3", run("Q1", 'strike="sngStrike"') + run(" ") + run("Q2", 'strike="dblStrike"') + run(" Q3")],
  ["[Prices](https://a.example/p)", run("Prices", "", '<a:hlinkClick r:id="r0"/>')],
  [
    "☑ 5 µs",
    run("\uf0fe 5 ", "", '<a:sym typeface="Wingdings"/>') + run("m", "", '<a:latin typeface="Symbol"/>') + run("s"),
  ],
  ["☐ Signed", `<a:pPr><a:buChar char="☐"/></a:pPr>${run("Signed")}`],
  ["Signed", `<a:pPr><a:buFont typeface="Wingdings"/><a:buChar char="q"/></a:pPr>${run("Signed")}`],
  ["(1/4)", "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>4</m:t></m:den></m:f></m:oMath>"],
])("a slide's paragraph reads as %j", async (text, runs) => {
  expect((await slide(shape(runs))).text).toBe(text);
});

test("a placeholder is struck through its layout", async () => {
  const placeholder = '<p:nvPr><p:ph idx="3"/></p:nvPr>';
  const layout = shape("", placeholder, '<a:lvl1pPr><a:defRPr strike="sngStrike"/></a:lvl1pPr>');
  const shapes = shape(run("$9") + run(" $7", 'strike="noStrike"'), placeholder);
  expect((await slide(shapes, { related: [["slideLayout", layout]] })).text).toBe("~~$9~~ $7");
});

test("hidden slides and shapes are labelled", async () => {
  expect(await slide(shape(run("Old")), { attributes: 'show="0"' })).toMatchObject({ status: "hidden", text: "Old" });
  const group = `<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="1"/></p:nvGrpSpPr>${shape(run("Old"))}</p:grpSp>`;
  expect(await slide(shape(run("New")) + group)).toMatchObject({ status: undefined, text: "New\n\n[Hidden: Old]" });
});

test("old and modern comments name their authors", async () => {
  const body = (text) => `<p:txBody><a:p>${run(text)}</a:p></p:txBody>`;
  const reply = `<p:replyLst><p:reply authorId="{B}">${body("No.")}</p:reply></p:replyLst>`;
  const { text } = await slide(shape(run("Fees")), {
    related: [
      ["comments", '<p:cm authorId="0"><p:text>Too low.</p:text></p:cm>'],
      ["comments", `<p:cm authorId="{B}">${reply}${body("Raise it?")}</p:cm>`],
    ],
    parts: [
      ["commentAuthors", '<p:cmAuthor id="0" name="Ann"/>'],
      ["authors", '<p:author id="{B}" name="Bo"/>'],
    ],
  });
  expect(text).toBe("Fees\n\n[Comment by Ann: Too low.]\n\n[Comment by Bo: Raise it?]\n\n[Comment by Bo: No.]");
});

test("merged cells hold for their rows and columns, and the text that they cover is gone", async () => {
  const cell = (text, attributes = "") => `<a:tc ${attributes}><a:p>${run(text)}</a:p></a:tc>`;
  const rows = [
    cell("Plan") + cell("Price") + cell("x", 'hMerge="1"'),
    cell("x", 'vMerge="1"') + cell("Net") + cell("Gross"),
  ];
  const { text } = await slide(`<a:tbl>${rows.map((row) => `<a:tr>${row}</a:tr>`).join("")}</a:tbl>`);
  expect(text).toBe("| Plan | Price | Price |\n| --- | --- | --- |\n| Plan | Net | Gross |");
});
