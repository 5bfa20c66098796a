import { expect, test } from "vitest";
import { zip } from "../../testing/office.ts";
import { readOdt } from "./odt.ts";

const style = (name, properties, parent = "") =>
  `<s:style s:name="${name}" s:family="text" s:parent-style-name="${parent}"><s:text-properties ${properties}/></s:style>`;
const span = (name, text) => `<t:span t:style-name="${name}">${text}</t:span>`;
const AUTOMATIC = [
  style("older", "", "old"),
  style("kept", 's:text-line-through-style="none"'),
  style("up", 's:text-position="super 58%"'),
  style("down", 's:text-position="-33% 58%"'),
  style("level", 's:text-position="0% 100%"'),
  style("unseen", 't:display="none"'),
  style("greek", 's:font-name="Symbol1"'),
];
const FORMS = `<o:forms><f:checkbox f:id="a" f:label="Air" f:current-state="checked"/><f:radio f:id="b" f:label="Sea"/>
<f:listbox f:id="c"><f:option f:label="Monthly" f:selected="true"/><f:option f:label="Yearly" f:current-selected="true"/></f:listbox></o:forms>`;

async function textOf(body) {
  const file = zip({
    "META-INF/manifest.xml": '<m:file-entry m:full-path="Object 1/" m:media-type="x.formula"/>',
    "Object 1/content.xml": "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>1 over 2</annotation></math>",
    "styles.xml": `<s:font-face s:name="Symbol1" s:font-family="Symbol"/>${style("old", 's:text-line-through-style="solid"')}`,
    "content.xml": `<o:automatic-styles>${AUTOMATIC.join("")}</o:automatic-styles>${FORMS}${body}`,
  });
  return (await readOdt(file)).markdown;
}

test.each([
  ["10⁶ H₂O 12", `10${span("up", "6")} H${span("down", "2")}O 1${span("level", "2")}`],
  ["~~$9~~ $7", span("older", `$9 ${span("kept", "$7")}`)],
  ["Pay $7.\n\n[Hidden: Or $5.]", `Pay $7.${span("unseen", " Or $5.")}`],
  ["5 µs", `5 ${span("greek", "m")}s`],
  ["[Prices](https://a.example/p)", '<t:a x:href="https://a.example/p">Prices</t:a>'],
  [
    "$7¹\n\n[Note: ¹ Net.]",
    "$7<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Net.</t:p></t:note-body></t:note>",
  ],
  ["☑ Air ☐ Sea", '<d:control d:control="a"/><d:control d:control="b"/>'],
  ["Billed: Yearly", 'Billed:<d:control d:control="c"/>'],
  ["Name: ____", "Name: <t:placeholder>Your name</t:placeholder>"],
  [
    "☑ Air",
    '<f:fieldmark f:type="x.FORMCHECKBOX"><f:param f:name="Checkbox_Checked" f:value="true"/></f:fieldmark>Air',
  ],
  ["Take (1/2)", 'Take <d:frame><d:object x:href="./Object 1"/></d:frame>'],
])("an OpenDocument paragraph reads as %j", async (text, runs) => {
  expect(await textOf(`<t:p>${runs}</t:p>`)).toBe(text);
});

test("a hidden section is labelled", async () => {
  expect(await textOf('<t:section t:display="none"><t:p>Old terms.</t:p></t:section>')).toBe("[Hidden: Old terms.]");
});

test("merged cells hold for their rows and columns", async () => {
  const cell = (text, across = 1) =>
    `<t:table-cell t:number-columns-spanned="${across}"><t:p>${text}</t:p></t:table-cell>`;
  const covered = "<t:covered-table-cell/>";
  const rows = [cell("Plan") + cell("Price", 2) + covered, covered + cell("Net") + cell("Gross")];
  expect(await textOf(`<t:table>${rows.map((row) => `<t:table-row>${row}</t:table-row>`).join("")}</t:table>`)).toBe(
    "| Plan | Price | Price |\n| --- | --- | --- |\n| Plan | Net | Gross |",
  );
});
