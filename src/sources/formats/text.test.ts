import fc from "fast-check";
import { expect, test } from "vitest";
import { statementsOf } from "../../text/statements.ts";
import { readDocument } from "../docs/read.ts";

const read = async (text, name = "a.md") => (await readDocument(name, Buffer.from(text))).passages;
const textOf = async (text, name?) => (await read(text, name)).map((passage) => passage.text).join("\n---\n");

test.each([
  ["A.\n\n<!--\n# Old\nB.\n-->\n\nC.", "A.\n\n[Comment: # Old B.]\n\nC."],
  ["It is <!-- was 9 --> 5\ndays. %%ask Legal%%", "It is 5\ndays.\n\n[Comment: was 9]\n\n[Comment: ask Legal]"],
  ["<!-- prettier-ignore -->\n| a |\n<!-- or b -->\n| c |", "| a |\n| c |\n\n[Comment: or b]"],
  ["$50<sup>1</sup>, CO<sub>2</sub>, <del>9</del> <S>8</S> 5", "$50¹, CO₂, ~~9~~ ~~8~~ 5"],
  ["<del>\n\n- One\n- Two\n\n</del>", "- ~~One~~\n- ~~Two~~"],
  ['It is <span style="display:none">9</span>5 <input type="checkbox" checked> Paid', "It is 5 ☑ Paid\n\n[Hidden: 9]"],
  ["It is $50[^net].\n\nMore.\n\n[^net]: Before\n    tax.", "It is $50¹.\n\n[Note: Before tax.]\n\nMore."],
])("Markdown %j reads as it is shown", async (text, expected) => expect(await textOf(text)).toBe(expected));

test.each([
  "```html\n<!-- a --> <s>b</s>\n# of c\n```",
  "Use `<!-- a -->` and `[^a]`.",
  "7 %% 2\nand 9 %% 4",
  "[^a-z] <s> <!-- open",
])("%j is left alone", async (text) => expect(await textOf(text)).toBe(text));

test("a heading's passage is cited by its own line, whatever was moved above it", async () => {
  const part = fc.constantFrom(
    "<!--\na b\n\nc\n-->",
    "x[^n] %%y%%",
    "[^n]: z",
    "<del>\nq\n</del>",
    "```\n<!--\n```",
    "",
  );
  const property = fc.asyncProperty(
    fc.array(part, { maxLength: 8 }),
    fc.constantFrom("\n", "\r\n"),
    async (parts, end) => {
      const lines = `---\ncost: {a: 1, b: 2}\n---\n${parts.join("\n")}\n# End\nLast.`.split("\n");
      expect((await read(lines.join(end))).at(-1)).toMatchObject({ text: "Last.", anchor: `:${lines.length}` });
    },
  );
  await fc.assert(property, { seed: 1 });
});

test("in plain text, a hash is a heading only before a title", async () => {
  expect(await read("Seats\n\n# of seats: 25\n\n# Used: 18", "a.txt")).toMatchObject([
    { title: "a", text: expect.stringMatching(/of seats: 25.*Used: 18/s) },
  ]);
  expect(await read("# Seats\n\nThere are 25.", "a.txt")).toMatchObject([{ title: "Seats" }]);
  expect(await read("## seats\n# of seats: 25", "a.txt")).toMatchObject([{ title: "seats", text: "\\# of seats: 25" }]);
});

test.each([
  ["---\ntitle: Oak\nrenews on: 2027-01-31\nteams:\n  - A\n  - B\n---", "renews on: 2027-01-31\nteams: A, B"],
  ["---\ntitle: Oak\ncost:\n  net: 1.10\n  tax: 2\n---", "cost net: 1.10\ncost tax: 2"],
  ["---\ntitle: Oak\npeople:\n- name: A\n  role: B\n---", "people: name A, role B"],
  [
    "---\ntitle: Oak\nnote: a: b\nchannel: #ops\nby: @ann\nrisk: !high\n---",
    "note: a: b\nchannel: #ops\nby: @ann\nrisk: !high",
  ],
  ["---\ntitle: Oak\n# cost: 9\ncost: 5\n---", "[Comment: cost: 9]\ncost: 5"],
  [
    '+++\ntitle = "Oak"\nrenews = 2027-01-31\nversion = 1.10\n[cost]\nnet = 5\n+++',
    "renews: 2027-01-31\nversion: 1.10\ncost net: 5",
  ],
])("front matter %j is kept", async (front, text) => {
  const items = text.replace(/^(?=\w)/gm, "- ");
  expect(await read(`${front}\n`)).toMatchObject([{ title: "Oak", text: items, anchor: ":3" }]);
});

test("a title that is not valid YAML loses nothing", async () => {
  expect(await read("---\ntitle: *New*\ndate: 2026-01-02\n---\nText.")).toMatchObject([
    { title: "*New*", date: "2026-01-02", text: "Text.", anchor: ":5" },
  ]);
});

test.each([
  ["---\nstatus: Rejected\n---", "rejected"],
  ["---\nstatus: proposed\n---", "draft"],
  ["+++\ndraft = true\n+++", "draft"],
  ["# Use queues\n\n## Status\n\nRejected", "rejected"],
  ["# Use queues\n\n**Status:** Draft", "draft"],
  ["---\nstatus: accepted\ndraft: false\n---", undefined],
  ["Claim 7\nStatus: Rejected", undefined],
])("%j has the status %s", async (top, status) => expect((await read(`${top}\n\nText.`)).at(-1).status).toBe(status));

test("properties and lines that start with a hash are statements of their own", async () => {
  const [passage] = await read("---\nnet cost: 5\ntax: 1\n---\n# of seats: 25\n# of rooms: 3", "a.txt");
  expect(statementsOf(passage).map(({ text }) => text)).toEqual([
    "net cost: 5",
    "tax: 1",
    "# of seats: 25",
    "# of rooms: 3",
  ]);
});
