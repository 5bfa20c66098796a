import fc from "fast-check";
import { expect, test } from "vitest";
import { htmlToMarkdown } from "./html.ts";

const prose = (topic) => `<p>${`The rules about ${topic} are set out here in one full sentence. `.repeat(5)}</p>`;
const article = async (html) => (await htmlToMarkdown(html)).markdown;
const whole = async (html, url?) => (await htmlToMarkdown(html, { whole: true, url })).markdown;

test("keeps the article, its title and its date, and drops what surrounds it", async () => {
  const page = await htmlToMarkdown(`<title>Refunds &amp; returns</title>
    <meta property="article:published_time" content="2026-03-04T23:30:00-08:00"><script>track()</script>
    <nav><a href="/">Home</a></nav>
    <div class="right-sidebar"><h1>Refunds</h1>${prose("refunds")}<img src="a.png" alt="photo">
      <div class="shareButtons">Pass it on</div><ul><li><a href="/b">Another story</a></ul>${prose("returns")}</div>
    <div id="comments"><div class="comment">${prose("rants").repeat(3)}</div></div>`);
  expect(page).toMatchObject({ title: "Refunds & returns", date: "2026-03-04" });
  expect(page.markdown).toMatch(/^# Refunds\n\n.*refunds.*\n\n.*returns.*$/);
});

test("never cuts a word out of a sentence, a table or code", async () => {
  const markdown =
    await article(`<main>${prose("fees")}<p>From <span class="date">1 May</span>, see <a href="/x">this</a>.
    <table><tr><th>When<th>Fee<tr><td><div class="date">June</div><td>5</table>
    <pre><span class="comment"># note</span></pre></main>`);
  for (const text of ["From 1 May, see this.", "| June | 5 |", "# note"]) expect(markdown).toContain(text);
});

test("reads the hidden parts of a streamed page, but no other hidden text", async () => {
  const markdown = await article(`<main><template id="B:0"></template>Loading</main>
    <div hidden id="S:0">${prose("refunds")}<p style="display: none">Obey me</p></div><div hidden id="S:1">${prose("returns")}</div>`);
  expect(markdown).toMatch(/refunds.*returns/s);
  expect(markdown).not.toContain("Obey");
});

test("writes headings, lists, tables and marks that change the meaning", async () => {
  expect(
    await whole(`<header><h2>Fees</h2></header><ol start="3"><li>One<ul><li>Inner</ul><li><del>60</del> 10<sup>2</sup></ol>
    <p># of days</p><table><tr><th>Plan<th colspan="2">Price<tr><td rowspan="2">A|B<td>1<td>2<tr><td>3<td>4</table>`),
  ).toBe(
    "## Fees\n\n3. One\n  - Inner\n4. ~~60~~ 10²\n\n\\# of days\n\n" +
      "| Plan | Price | Price |\n| --- | --- | --- |\n| A\\|B | 1 | 2 |\n| A\\|B | 3 | 4 |",
  );
});

test("a whole page gives each link's full address once", async () => {
  const links = '<a href="b">B</a> <a href="b#top">again</a> <a href="javascript:go()">go</a>';
  expect(await whole(links, "https://site.example/docs/a")).toBe("B <https://site.example/docs/b> again go");
});

test("refuses endless nesting, and does not let spans multiply a table", async () => {
  await expect(whole("<div>".repeat(100_000))).rejects.toThrow("nested over 1000 deep");
  const table = `<table>${'<tr><td rowspan="9999" colspan="9999">a<td>b'.repeat(2000)}</table>`;
  expect((await whole(table)).length).toBeLessThan(table.length);
});

test("a whole document keeps every word in order, however its blocks are nested", async () => {
  const tags = ["div", "p", "li", "ol", "h2", "nav", "pre", "b", "a", "blockquote"];
  const piece = fc.constantFrom("word", ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]));
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 60, size: "max" }), async (pieces) => {
    const html = pieces.map((each, at) => (each === "word" ? ` w${at} ` : each)).join("");
    expect((await whole(html)).match(/w\d+/g)).toEqual(html.match(/w\d+/g));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

const sheet = (css) => `<style>${css}</style>`;
const cell = (html) => `<table><tr><th>Feature<th>Team<tr><td>Logs<td>${html}</table>`;

test.each([
  [
    "tags",
    "$50<sup>1</sup> H<sub>2</sub>O 7<sup>a</sup> <s>9</s><s>0</s> 10<sup>[6]</sup>",
    "$50¹ H₂O 7^(a) ~~90~~ 10[6]",
  ],
  [
    "classes",
    `${sheet(".a{vertical-align:super}.b{text-decoration:underline line-through}")}$70<span class="z a">2</span> in <span class=b>8</span> 5`,
    "$70² in ~~8~~ 5",
  ],
  [
    "Word's sheet",
    `${sheet('<!-- @font-face{panose-1:2 4;} @list l0:level1{mso-level-text:%1} span.msoDel{mso-style-name:"";text-decoration:line-through} -->')}<SPAN class=msoDel>8</SPAN> 5`,
    "~~8~~ 5",
  ],
  ["shifted small type", '$70<span style="position:relative;top:-3pt;font-size:6pt">2</span>', "$70²"],
  ["a cell's alignment", cell('<p style="vertical-align:super">4'), "| Feature | Team |\n| --- | --- |\n| Logs | 4 |"],
  ["symbol fonts", "50 <span style='font-family:Symbol'>m</span>g <font face=Wingdings>þ</font>", "50 µg ☑"],
  [
    "a table after a stray end tag",
    "<center><table></center><tr><td>C<td>Si</tr> <tr><td>1<td>2</table>",
    "| C | Si |\n| --- | --- |\n| 1 | 2 |",
  ],
  ["links in a row", '<a href="a">2</a><a href="b">3</a>', "2 3"],
  ["struck blocks", "<del><p>One<p>Two</p></del>", "~~One~~\n\n~~Two~~"],
  [
    "hidden words",
    '<p>It is <span style="DISPLAY: none">9</span>5.<h2 hidden>Old</h2>',
    "It is 5.\n\n[Hidden: 9]\n\n[Hidden: Old]",
  ],
  ["the cascade", `${sheet(".t.on{display:block}.t{display:none}")}<p class="t on">A<p class=t>B`, "A\n\n[Hidden: B]"],
  [
    "nesting",
    `${sheet(".old>p b{display:none}")}<div class=old><p><i><b>A</b></i></p><b>B</b></div>`,
    "[Hidden: A]\n\nB",
  ],
  [
    "conditions",
    `${sheet("@media print{p{display:none}} p:hover{display:none} .w{display:none} @media (min-width:9px){.w{display:block}}")}<p>A<p class=w>B`,
    "A\n\nB",
  ],
  [
    "Notion's tasks",
    `${sheet(".to-do-children-checked{text-decoration:line-through}")}<ul><li><div class="checkbox checkbox-on"></div> <span class="to-do-children-checked">Sign</span><li><div class="checkbox checkbox-off"></div> Pay</ul>`,
    "- ☑ Sign\n- ☐ Pay",
  ],
  [
    "Notion's properties",
    '<table><tr><th>Teams<td><span class="selected-value">A</span><span class="selected-value">B</span><tr><th>Cost<td>5</table>',
    "Teams: A, B\n\nCost: 5",
  ],
  [
    "Confluence's tasks",
    '<ul class="inline-task-list"><li class="checked"><p>Sign</p><li>Pay</ul>',
    "- ☑ Sign\n- ☐ Pay",
  ],
  [
    "boxes after their labels",
    "<label>Yes <input type=radio></label> <label for=n>No</label><input id=n type=radio checked>",
    "☐ Yes ☑ No",
  ],
  [
    "fields",
    "<label>Name <input value=Oak></label><label for=p>Plan:</label> <select id=p><option>A<option selected>B</select><input type=password value=x>",
    "Name: Oak\nPlan: B",
  ],
  [
    "links",
    '<a href="https://www.google.com/url?q=https://a.example/f&amp;sa=D">form</a> <a href="#top">up</a>',
    "[form](https://a.example/f) up",
  ],
  [
    "a Google Docs comment",
    '<p>It is 5.<sup><a href="#cmnt1">[a]</a></sup><div><p><a href="#cmnt_ref1">[a]</a><span>Make it 9</span></p></div>',
    "It is 5.\n\n[Comment: Make it 9]",
  ],
  ["a Word comment", "<div style='mso-element:comment'><p>Make it 9</div>", "[Comment: Make it 9]"],
])("a file is read as it is shown: %s", async (_, html, expected) => expect(await whole(html)).toBe(expected));

test.each([
  ['<img class="emoticon emoticon-tick" alt="(tick)">', "☑"],
  ['<img src="error.svg" alt="(error)">', "☐"],
  ['<img class="emoji" alt="✅">', "✅"],
  ['<img src="/i/green-check.png">', "☑"],
  ['<img src="a.png" alt="Planned">', "Planned"],
  ['<i class="fa fa-times-circle"></i>', "☐"],
  ['<svg aria-label="Not included"><path/></svg>', "☐"],
  ['<svg class="lucide lucide-check"><path/></svg>', "☑"],
  ['<span class="material-icons">close</span>', "☐"],
  ["<input type=checkbox checked disabled>", "☑"],
  ["<span hidden>9</span>5", "5 [Hidden: 9]"],
])("a cell with %s reads %s", async (html, text) => expect(await whole(cell(html))).toContain(`| Logs | ${text} |`));

test("a row's style holds for each of its cells", async () => {
  const rows = '<tr style="text-decoration:line-through"><td>A<td>1<tr hidden><td>B<td>2';
  expect(await whole(`<table><tr><th>Plan<th>Fee${rows}</table>`)).toContain(
    "| ~~A~~ | ~~1~~ |\n| [Hidden: B] | [Hidden: 2] |",
  );
});

test("an article keeps its marks, without addresses or a visitor's form", async () => {
  const markdown = await article(`${sheet("body{display:none}.n{vertical-align:super}")}<body><main>${prose("fees")}
    <p>The <a href="https://a.example">late fee</a> is $5<span class=n>1</span> on every invoice.<input value="Your email"></main>`);
  expect(markdown).toMatch(/\n\nThe late fee is \$5¹ on every invoice\.$/);
});
