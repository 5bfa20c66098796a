// Fuzzes the parsers for crashes and for time. FUZZ_RUNS=300 FUZZ_SEED=7 looks further.
import fc from "fast-check";
import { expect, test } from "vitest";
import { review } from "./evidence/answer.ts";
import { tidyCitations } from "./evidence/citation-forms.ts";
import { extract } from "./evidence/extract.ts";
import { RunState } from "./log/state.ts";
import { compose } from "./proposers/quote/compose.ts";
import { readDocument } from "./sources/docs/read.ts";
import { htmlToMarkdown } from "./sources/formats/html.ts";
import { chunksOf } from "./sources/slack/export/conversations.ts";
import { readExport } from "./sources/slack/export/read.ts";
import { renderMessage } from "./sources/slack/render.ts";
import { office, zip } from "./testing/office.ts";
import { statementsOf } from "./text/statements.ts";

const RUNS = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 25),
  seed: Number(process.env.FUZZ_SEED ?? 1),
  endOnFailure: true,
};
// At this size, linear work takes a few hundredths of the bound, and quadratic work passes it.
const SIZE = 120_000;
const CPU_MS = 5000;

const PROSE = [
  ..." \n\t-|#*_`~=.,;:!?()[]<>\"“”'\\/^$%é。中\ud800\f",
  ...[
    "\n\n",
    " - ",
    ". ",
    "a",
    "Refunds take 30 days",
    "1",
    "not ",
    "and",
    "S1",
    "(S1",
    "[S1]",
    "[S2]",
    "[S9]",
    "](",
    "http://a.b/",
  ],
  ...[
    "www.",
    "Sources:\n",
    "\n- ",
    "\n# ",
    "```",
    "| a | b |\n",
    "|---|\n",
    "&amp;",
    "<b>",
    "Was: ",
    "2024-01-01",
    "Mr. ",
  ],
];
const CSV = [...',;\t|"\n\r 1a', '""', "a,b\n", "1,2\n", "\n\n", "sep=;\n"];
/** How each file starts, and then its pieces. */
const KINDS = {
  "a.eml": ["From: a@b.c\n\n", "> ", "\n> a\n", "On 1 May, ", "a wrote:\n", "From: a\n", "Sent: 1\n", "--"],
  "a.vtt": ["00:01.000 --> 00:02.000\n", "\n\n00:01.000 --> 00:02.000\n", "<v A>", "A: ", ". ", "<", "- "],
  "a.rst": ["", ..."`|*", "\n\n", "====\n", ".. ", ".. note::\n ", "::\n\n", "+--", "+\n", "== ==\n", ":sup:`"],
  "a.tex": ["", ..."{}[]$^%&", "\\\\", "\\a", "\\def\\a", "\\item ", "\\sout", "\\begin{tabular}", "\\footnote{"],
  "a.json": ["", ...'{}[],"', '"a":', "1,", '{"a":1,"b":2}\n'],
  "a.yaml": ["", ..."[{#", "- ", "a: ", "a: 1\n", "&a ", "*a", "---\n"],
  "a.py": ["", ..."\"'=(\\", "token", 'token = "a"\n', "```"],
};
const SLACK = [..."<>|@#!& a\n", "<@U1>", "<#C1|", "http://a.b", "&lt;", "```", ". "];
const tags = (names) => names.split(",").flatMap((tag) => [`<${tag}>`, `</${tag.split(" ")[0]}>`, `<${tag}/>`]);
const HTML = [
  ...tags(
    'p,div,h1,li,ol start="x",table,tr,td colspan="999" rowspan="999",pre,a href="/a",br,article,nav,sup,script,title,time',
  ),
  ...[
    "<!--",
    "<",
    "&",
    "&#x0;",
    "A sentence, with some words. ",
    " ",
    "\n",
    '<script type="application/ld+json">',
    "[",
    "{",
  ],
];

/** Random pieces, some of them repeated to `SIZE`: what makes a parser slow is nearly always a repetition. */
function pumped(pieces) {
  const few = (minLength) =>
    fc.array(fc.constantFrom(...pieces), { minLength, maxLength: 3 }).map((list) => list.join(""));
  return fc.array(fc.tuple(few(0), few(1), few(0)), { minLength: 1, maxLength: 2 });
}
const spelled = (pumps) =>
  pumps.map(([before, unit, after]) => before + unit.repeat(SIZE / pumps.length / unit.length) + after).join("");

/** Well-formed XML along one of these paths of elements, with repetition at any level. */
function xmlOf(...paths) {
  const attributes = fc.constantFrom("0", "1", "-1", "1e9", "4000000000", "x", "A1", "ZZZ1", "s", "__proto__", "r0");
  const leaf = fc.constantFrom("", "a", "1", "# a", "1e400", "&amp;");
  const one = fc.tuple(fc.constantFrom(...paths), attributes, leaf).map(([path, value, text]) =>
    path.split(",").reduceRight((inner, tag) => {
      const written = tag.replaceAll("?", `"${value}"`);
      return tag.endsWith("/") ? `<${written}>${inner}` : `<${written}>${inner}</${tag.split(" ")[0]}>`;
    }, text),
  );
  return fc.tuple(fc.array(one, { minLength: 1, maxLength: 3 }), fc.nat(), fc.nat()).map(([parts, at, depth]) => {
    const xml = parts.join("");
    const opening = [...xml.matchAll(/<([\w:-]+)[^>]*>/g)];
    const { 0: tag, 1: name, index } = opening[(at + depth) % opening.length];
    const end = tag.endsWith("/>") ? index + tag.length : xml.indexOf(`</${name}>`, index) + name.length + 3;
    return [[xml.slice(0, index), xml.slice(index, end), xml.slice(end)]];
  });
}

const source = (id, text) => ({ id, tool: "docs__search", ref: `${id}.md`, title: "Refunds", text });
const ledgerOf = (text) =>
  new Map([
    ["S1", source("S1", "Refunds take 30 days.")],
    ["S2", source("S2", text)],
  ]);
const numbering =
  '<w:numbering><w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num></w:numbering>';

/** A reader may refuse a file, with a reason of its own. A TypeError or a RangeError is a crash. */
const unlessRefused = (reading) =>
  reading.catch((error) =>
    expect(error).toMatchObject({ name: "Error", message: expect.stringMatching(/^(it|its|a) /) }),
  );
const read = (name, bytes) => unlessRefused(readDocument(name, Buffer.from(bytes)));

async function readSlack(messages) {
  const files = {
    "channels.json": [{ id: "C1", name: "general" }],
    "users.json": [],
    "general/2026-01-01.json": messages,
  };
  const opened = new Map(Object.entries(files).map(([name, json]) => [name, () => Buffer.from(JSON.stringify(json))]));
  const { channels, history } = await readExport(opened, "https://a.slack.com", ["public_channel"]);
  const found = await history(channels[0]);
  expect(found.gaps.filter((gap) => !gap.includes("no timestamp"))).toEqual([]);
  return chunksOf(found.messages, "https://a.slack.com");
}

const PARSERS = [
  ["citations", pumped(PROSE), (text) => tidyCitations(text)],
  ["sentences", pumped(PROSE), (text) => statementsOf({ text })],
  ["the review of an answer", pumped(PROSE), (text) => review(text, ledgerOf(text.slice(0, 3600)))],
  [
    "a keyless answer",
    pumped(PROSE),
    async (text) => {
      for (const start of ["What changed in refunds?", "How long do refunds take?"]) {
        const known = { question: `${start} ${text.slice(0, 32_000)}`, ledger: ledgerOf(text.slice(0, 3600)) };
        await compose({ state: Object.assign(new RunState("r"), known), recordNotice() {} }, true);
      }
    },
  ],
  [
    "a tool's text",
    pumped([...PROSE, "{", '{"a":', "Title: "]),
    (text) => extract({ content: [{ type: "text", text }] }, { tool: "t", args: {} }),
  ],
  ["Markdown", pumped([...PROSE, "---\n"]), (text) => read("a.md", text)],
  ["CSV", pumped(CSV), (text) => read("a.csv", text)],
  ...Object.entries(KINDS).map(([name, [start, ...pieces]]) => [
    name,
    pumped([..." \na", ...pieces]),
    (text) => read(name, start + text.slice(0, SIZE / 2)),
  ]),
  ["an HTML file", pumped(HTML), (text) => read("a.html", text)],
  ["a web page", pumped(HTML), (text) => unlessRefused(htmlToMarkdown(text, { url: "https://a.example/" }))],
  [
    "Word",
    xmlOf(
      "w:p,w:r,w:t",
      'w:p,w:pPr,w:numPr,w:numId w:val="1"/,w:ilvl w:val=?/',
      "w:p,w:pPr,w:outlineLvl w:val=?/",
      "w:p,w:r,w:txbxContent,w:p,w:r,w:t",
      "w:tbl,w:tr,w:tc,w:p,w:r,w:t",
      "w:tbl,w:tr,w:tc,w:tcPr,w:gridSpan w:val=?/,w:vMerge/,w:p,w:t",
      "w:tbl,w:tr,w:trPr,w:gridBefore w:val=?/,w:tc,w:p,w:t",
    ),
    (xml) => read("a.docx", office(`<w:document>${xml}</w:document>`, [["numbering", numbering]])),
  ],
  [
    "Excel",
    xmlOf("row r=?,c r=?,v", "row,c t=?,v", "row,c s=?,v", 'row,c t="inlineStr",is,t'),
    (xml) =>
      read(
        "a.xlsx",
        office('<workbook><sheet name="A" r:id="r0"/></workbook>', [["worksheet", `<sheetData>${xml}</sheetData>`]]),
      ),
  ],
  [
    "PowerPoint",
    xmlOf("sp,p,r,t", "sp,nvSpPr,nvPr,ph type=?/,p,t", "tbl,tr,tc,p,t"),
    (xml) =>
      read(
        "a.pptx",
        office('<presentation><sldIdLst><sldId r:id="r0"/></sldIdLst></presentation>', [
          ["slide", `<sld>${xml}</sld>`],
        ]),
      ),
  ],
  [
    "OpenDocument",
    xmlOf(
      "p,span",
      "h t:outline-level=?",
      "list-item,p",
      "p,note,note-body,p",
      "table,table-row,table-cell t:number-columns-repeated=?,p",
    ),
    (xml) => read("a.odt", zip({ "content.xml": `<text>${xml}</text>` })),
  ],
  ["Slack's markup", pumped(SLACK), (text) => renderMessage({ text }, () => "Ann")],
  ["a Slack export", pumped(SLACK), (text) => readSlack([{ ts: "1767225600.000100", user: "U1", text }])],
];

test.each(PARSERS)("%s: no input crashes it, or takes time out of proportion", async (_, inputs, parse) => {
  await fc.assert(
    fc.asyncProperty(inputs, async (pumps) => {
      const before = process.cpuUsage();
      await parse(spelled(pumps));
      expect(process.cpuUsage(before).user / 1000).toBeLessThan(CPU_MS);
    }),
    RUNS,
  );
});

test("a Slack message of any shape is read or passed over", async () => {
  const key = fc.constantFrom(
    ..."type text blocks elements attachments fields files title value rows url user bot_id user_id name thread_ts reactions subtype edited".split(
      " ",
    ),
  );
  const { record } = fc.letrec((tie) => ({
    record: fc.dictionary(key, tie("value"), { maxKeys: 5 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1e99, true, "", "a", "table", "link", "user", "text"),
      fc.array(tie("value"), { maxLength: 2 }),
      tie("record"),
    ),
  }));
  const ts = fc.constantFrom("1767225600.000100", "99999999999999999.1", "-1", 5);
  await fc.assert(
    fc.asyncProperty(record, ts, async (message, ts) => void (await readSlack([{ ts, text: "a", ...message }]))),
    { ...RUNS, numRuns: RUNS.numRuns * 10 },
  );
});

test("Word reads a huge style or list once, however many paragraphs use it", async () => {
  const padding = "<w:x/>".repeat(100_000);
  const parts = [
    ["styles", `<w:style w:styleId="s">${padding}</w:style>`],
    ["numbering", numbering.replace("<w:lvl ", `${padding}$&`)],
  ];
  const paragraph =
    '<w:p><w:pPr><w:pStyle w:val="s"/><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:t>a</w:t></w:p>';
  const file = office(`<w:document>${paragraph.repeat(5000)}</w:document>`, parts);
  const before = process.cpuUsage();
  expect((await readDocument("a.docx", file)).passages[0].text).toMatch(/^I\. a\n\nII\. a/);
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(CPU_MS);
});
