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
    "## Fees\n\n3. One\n  - Inner\n4. ~~60~~ 10^2\n\n\\# of days\n\n" +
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
