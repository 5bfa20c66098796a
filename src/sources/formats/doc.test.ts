import { readFileSync } from "node:fs";
import CFB from "cfb";
import fc from "fast-check";
import { expect, test } from "vitest";
import { office } from "../../testing/office.ts";
import { readDoc } from "./doc.ts";
import { formatOf } from "./formats.ts";

/** Saved by LibreOffice as Word 97. */
const TERMS = readFileSync(new URL("../../testing/files/terms.doc", import.meta.url));

function changed(stream, change) {
  const container = CFB.parse(Buffer.from(TERMS));
  change(CFB.find(container, stream).content);
  return CFB.write(container, { type: "buffer" });
}

test("a Word 97 file keeps its marks, notes, fields and tables", () => {
  const { markdown, unread } = readDoc(TERMS);
  expect(unread).toBe("files embedded in it could not be read");
  expect(markdown.split("\n\n")).toEqual([
    "Policy 12",
    "## Terms",
    "1. The fee is ~~$90~~ ~~$80~~ $75¹.",
    "[Hidden: The floor is $60.]",
    "[Note: ¹ Before tax.]",
    "1(a) Up to 10⁶ of CO₂ at 20 µm or 5 µs.",
    "[Comment by Ann: Too high.]",
    "~~Cash is accepted.~~",
    "Within 30 days: café, €5, Москва, 東京.",
    "☑ Air ☐ Sea ☑ Rail",
    "Billed: Yearly",
    "Name: Ida",
    "See [the form](https://a.example/f).",
    "| Plan | Price | Price |\n| --- | --- | --- |\n| Plan | Net | Gross |\n| Team |  | 12 |",
    "Take \uFFFD",
    "End.",
    "In a box.",
  ]);
});

test.each([
  [/password/, changed("WordDocument", (bytes) => (bytes[11] |= 1))],
  [/Word 95/, changed("WordDocument", (bytes) => (bytes[0] = 0xdc))],
  [/damaged/, TERMS.subarray(0, 3000)],
])("a file is refused with the reason %s", (reason, bytes) => {
  expect(() => readDoc(bytes)).toThrow(reason);
});

test("a chain of sectors that loops is refused", () => {
  const bytes = Buffer.from(TERMS);
  const [table, directory] = [512 * (bytes.readUInt32LE(76) + 1), bytes.readUInt32LE(48)];
  bytes.writeUInt32LE(directory, table + 4 * directory);
  expect(() => readDoc(bytes)).toThrow(/damaged/);
});

test("a damaged file is read or refused in plain words", () => {
  const damage = fc.array(fc.tuple(fc.nat(TERMS.length - 1), fc.nat(255)), { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(damage, (changes) => {
      const bytes = Buffer.from(TERMS);
      for (const [at, value] of changes) bytes[at] = value;
      try {
        readDoc(bytes);
      } catch (error) {
        expect(error.message).toMatch(/^it is /);
      }
    }),
    { seed: 15, numRuns: 60 },
  );
});

test.each([
  ["a.doc", "{\\rtf1 Fee {\\strike 9}}"],
  ["a.doc", "\ufeff<html><p>Fee <s>9</s></p></html>"],
  ["a.doc", "MIME-Version: 1.0\r\nContent-Type: text/html\r\n\r\n<p>Fee <s>9</s></p>"],
  ["a.doc", office("<document><p><t>Fee </t><r><rPr><strike/></rPr><t>9</t></r></p></document>")],
  ["a.docx", "{\\rtf1 Fee {\\strike 9}}"],
])("%s is read by its content (%#)", async (name, bytes) => {
  expect((await formatOf(name).read(Buffer.from(bytes))).markdown).toContain("Fee ~~9~~");
});

test("plain text is a .doc, but not a .docx", async () => {
  const bytes = Buffer.from("Fee 9");
  expect((await formatOf("a.doc").read(bytes)).markdown).toBe("Fee 9");
  await expect(formatOf("a.docx").read(bytes)).rejects.toThrow(/not what its name says/);
});
