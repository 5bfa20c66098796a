import { expect, test } from "vitest";
import { review } from "../evidence/answer.ts";
import { checkExactly } from "../evidence/check/exact.ts";
import { present } from "../evidence/ledger.ts";
import { linesOf } from "../evidence/lines.ts";
import { bullets } from "../proposers/quote/write.ts";
import { aside, link, struck, styled } from "../sources/formats/marks.ts";
import { searchTerms } from "./search-terms.ts";
import { splitText } from "./split.ts";
import { statementsOf } from "./statements.ts";

const sourceOf = (text, more) => ({ id: "S1", tool: "docs__search", ref: "a.docx", title: "Rules", text, ...more });
const faultIn = (claim, text, more) => checkExactly({ claim, passages: [sourceOf(text, more)] })?.reason;
const raised = (before, text, after = "") => styled([{ text: before }, { text, script: "raised" }, { text: after }]);

/** Every statement as `quote` writes it, which the check must pass as a quotation. */
async function quoted(text, more, question) {
  const source = sourceOf(text, more);
  const written = bullets(linesOf(source), question);
  const stages = [async (cases) => cases.map(checkExactly)];
  const { claims } = await review(written.join("\n"), new Map([["S1", source]]), { stages });
  expect(claims.map(({ verdict }) => verdict)).toEqual(written.map(() => "quoted"));
  return written.map((bullet) => bullet.replace(/^- | \[S1\]$/g, ""));
}

test("a raised mark never joins the figure or the word before it", () => {
  const fee = raised("The fee is $50", "1", " a month.");
  expect(faultIn("The fee is $501 a month.", fee)).toMatch(/501/);
  expect(faultIn("The fee is $50 a month.", fee)).toBeUndefined();
  expect(searchTerms(`${fee} ${raised("See the policy", "2")}`)).toEqual(expect.arrayContaining(["50", "polici"]));
});

test("a note's mark after a full stop ends the sentence", async () => {
  expect(await quoted(raised("Notice is 30 days.", "1", " Pay is monthly."))).toHaveLength(2);
});

test("a star between figures does not join them", () => {
  expect(statementsOf({ text: "The **total** is 5*3." })[0].text).toBe("The total is 5*3.");
});

test("a power of ten is its value, and a square metre is a unit", () => {
  const count = raised("Each sample holds 3 × 10", "6", " cells.");
  expect(faultIn("A sample holds 3 million cells.", count)).toBeUndefined();
  expect(faultIn("A sample holds 106 cells.", count)).toMatch(/106/);
  expect(faultIn("The hall covers 40 m2 in all.", raised("The hall covers 40 m", "2", "."))).toBeUndefined();
});

test("struck sentences are labelled, however many and however long", async () => {
  const text = `${struck("Staff sign alone. No receipt is needed.")} A manager signs.`;
  expect(await quoted(text)).toEqual(["(struck) Staff sign alone; No receipt is needed.", "A manager signs."]);
  const pieces = splitText(struck("Staff may approve their own claims. ".repeat(90)));
  expect(new Set(pieces.flatMap(statementsOf).map(({ standing }) => standing))).toEqual(new Set(["struck"]));
});

test("a comment is labelled, and supports no fact", async () => {
  const text = `Notice is 30 days.\n\n${aside("Comment", "Notice is 5 days. Please check.", "Ana")}`;
  expect(await quoted(text)).toEqual([
    "Notice is 30 days.",
    "(comment by Ana) Notice is 5 days.",
    "(comment by Ana) Please check.",
  ]);
  expect(faultIn("Notice is 5 days.", text)).toMatch(/only a comment/);
  expect(faultIn("Ana commented that notice is 5 days.", text)).toBeUndefined();
});

test("a long comment keeps its label in every passage", () => {
  const pieces = splitText(aside("Comment", "This figure looks far too low to me. ".repeat(90)));
  expect(pieces.length).toBeGreaterThan(2);
  expect(new Set(pieces.flatMap(statementsOf).map(({ standing }) => standing))).toEqual(new Set(["comment"]));
});

test("a hidden cell or row is shown as such, and supports no fact", async () => {
  const [rate, van, old] = ["0.45", "Van", "0.60"].map((text) => aside("Hidden", text));
  const text = `| Vehicle | Rate | Old |\n|---|---|---|\n| Car | 0.30 | ${rate} |\n| ${van} | ${old} | |`;
  expect(await quoted(text)).toEqual([
    "Vehicle: Car; Rate: 0.30; Old: [Hidden: 0.45]",
    "(hidden) Vehicle: [Hidden: Van]; Rate: [Hidden: 0.60]",
  ]);
  expect(faultIn("The van rate is 0.60.", text)).toMatch(/hidden/);
});

test.each(["hidden", "rejected", "draft"])("a %s passage is labelled, and supports no fact", async (status) => {
  expect(await quoted("The setup fee is $900.", { status })).toEqual([`(${status}) The setup fee is $900.`]);
  expect(faultIn("The setup fee is $900.", "The setup fee is $900.", { status })).toMatch(/hidden|propos/);
});

test("what OCR read says so, to a person and to a model", async () => {
  expect(await quoted("The rent is $700.", { ocr: true })).toEqual(["(OCR) The rent is $700."]);
  expect(present([sourceOf("The rent is $700.", { ocr: true })])).toContain("read by OCR");
});

test("boxes and short answers stay with their question", async () => {
  expect(await quoted("Is card data stored? ☐ Yes ☑ No")).toEqual(["Is card data stored? ☐ Yes ☑ No"]);
  expect((await quoted("Is card data stored?\n\n☐ Yes ☑ No")).at(-1)).toMatch(/^Is card data stored.* ☐ Yes ☑ No$/);
  expect((await quoted("Are dogs allowed?\n\nNever indoors.")).at(-1)).toMatch(/^Are dogs allowed.* Never indoors/);
});

test("a link's address is given when it is asked for", async () => {
  const text = `Send claims through ${link("the portal", "https://portal.example.com/claims")} each month.`;
  expect(await quoted(text, {}, "How often?")).toEqual(["Send claims through the portal each month."]);
  expect((await quoted(text, {}, "What is the portal's address?"))[0]).toContain("https://portal.example.com/claims");
});
