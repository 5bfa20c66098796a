import { expect, test } from "vitest";
import { zip } from "../../testing/office.ts";
import { readDocument } from "../docs/read.ts";

const page = (body) => `<html><head><title/><link rel="stylesheet" href="a.css"/></head><body>${body}</body></html>`;
const parts = {
  "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
  "OPS/book.opf": `<package><dc:title>Rules</dc:title><item id="a" href="a.xhtml"/><item id="b" href="b%201.xhtml"/>
    <spine><itemref idref="b"/><itemref idref="a"/></spine></package>`,
  "OPS/a.css": ".n { vertical-align: super }",
  "OPS/a.xhtml": page(
    '<h1>Fees</h1><p><span class="n"/>$5<span class="n">1</span></p><aside epub:type="footnote">Net.</aside>',
  ),
  "OPS/b 1.xhtml": page("<h1>Scope</h1><p>All staff.</p>"),
};
const encrypted = (path) => zip({ ...parts, "META-INF/encryption.xml": `<e><enc:CipherReference URI="${path}"/></e>` });

test("a book is read in the order of its spine, with its styles, even if a font is encrypted", async () => {
  expect((await readDocument("a.epub", encrypted("OPS/font.otf"))).passages).toMatchObject([
    { title: "Rules › Scope", text: "All staff.", anchor: "#section=1" },
    { title: "Rules › Fees", text: "$5¹\n\n[Note: Net.]", anchor: "#section=2" },
  ]);
});

test("DRM and a missing chapter are named", async () => {
  await expect(readDocument("a.epub", encrypted("OPS/a.xhtml"))).rejects.toThrow("locked with DRM");
  const { "OPS/a.xhtml": _, ...rest } = parts;
  expect((await readDocument("a.epub", zip(rest))).meta.unread).toContain("section 2 is missing");
});
