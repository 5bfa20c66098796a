import fc from "fast-check";
import { expect, test } from "vitest";
import { splitText } from "./split.ts";
import { asProse, bodyOf } from "./statements.ts";

test("passages follow headings and know their line, whatever the line ends", () => {
  const text = "Intro\n\n# A\n## B\n\nOne.\n\n## Empty\n## C ##\n```\n# comment\n```\n\nD\n===\nTwo.";
  for (const end of ["\n", "\r\n", "\r", " \n"]) {
    expect(splitText(text.replaceAll("\n", end))).toEqual([
      { headings: [], text: "Intro", line: 1 },
      { headings: ["A", "B"], text: "One.", line: 6 },
      { headings: ["A", "Empty"], text: "Empty", line: 8 },
      { headings: ["A", "C"], text: "```\n# comment\n```", line: 10 },
      { headings: ["D"], text: "Two.", line: 16 },
    ]);
  }
});

test("breaks at a paragraph first, and at a sentence before a wrapped line", () => {
  const texts = (text) => splitText(text, 40).map((piece) => piece.text);
  expect(texts("First part.\n\nSecond one. It has two sentences.")).toEqual([
    "First part.",
    "Second one. It has two sentences.",
  ]);
  expect(texts("Ask Dr. Lee first. The next is\nwrapped over a line.")).toEqual([
    "Ask Dr. Lee first.",
    "The next is\nwrapped over a line.",
  ]);
});

test("table rows stay whole under their header", () => {
  const header = "| Item | Price |\n|---|---|";
  const rows = Array.from({ length: 200 }, (_, n) => `| Item ${n}. Large | ${"9".repeat(n === 50 ? 1200 : 2)} |`);
  const pieces = splitText([header, ...rows].join("\n"));
  expect(pieces.length).toBeGreaterThan(4);
  expect(pieces.every(({ text }) => text.startsWith(header))).toBe(true);
  expect(pieces.flatMap(({ text }) => text.split("\n").slice(2))).toEqual(rows);
  for (const { text, line } of pieces.slice(1)) expect(text.split("\n")[2]).toBe(rows[line - 3]);
});

const textOf = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 200, size: "max" });

test("prose keeps every character, in order, within the size and on its line", () => {
  const prose = textOf("word", "Stop. ", " ", "\n", "\n\n", "😀", "語。", "- ").map((parts) => parts.join(""));
  const property = fc.property(prose, fc.integer({ min: 2, max: 80 }), (text, size) => {
    const pieces = splitText(text, size);
    const bare = (each) => each.replace(/\s/g, "");
    expect(bare(pieces.map((piece) => piece.text).join(""))).toBe(bare(text));
    for (const piece of pieces) {
      expect(piece.text.length).toBeLessThanOrEqual(size);
      expect(piece.text.isWellFormed()).toBe(true);
      expect(text.split("\n")[piece.line - 1]).toContain(piece.text.split("\n")[0]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("no word is lost among headings, fences and tables", () => {
  const marked = textOf("# W", "## W", "### W", "W", "", "===", "---", "```", "| W | W |", "|-|-|");
  const property = fc.property(marked, (lines) => {
    let count = 0;
    const text = lines.join("\n").replace(/W/g, () => `w${count++}`);
    const kept = splitText(text, 60).flatMap((piece) => [...piece.headings, piece.text]);
    expect(new Set(kept.join(" ").match(/w\d+/g)).size).toBe(count);
  });
  fc.assert(property, { seed: 1 });
});

test("a wide header does not multiply the text", () => {
  const text = `|${"h".repeat(3000)}|\n|-|\n${"|a|\n".repeat(20_000)}`;
  expect(splitText(text).reduce((sum, piece) => sum + piece.text.length, 0)).toBeLessThan(3 * text.length);
});

test("a list that is cut keeps its lead-in and its parents, and code its fence", () => {
  const items = Array.from({ length: 30 }, (_, n) => `${n % 6 ? "  " : ""}- Item ${n}`);
  const code = Array.from({ length: 30 }, (_, n) => `limit_${n} = ${n}`);
  const text = [
    "We are strict. Never refund these:",
    "",
    ...items,
    "",
    "Set these:",
    "```",
    ...code,
    "```",
    "Done.",
  ].join("\n");
  const meanings = (text) => bodyOf({ text }).map(asProse);
  for (const size of [40, 70, 150]) {
    const pieces = splitText(text, size);
    expect(new Set(pieces.flatMap((piece) => meanings(piece.text)))).toEqual(new Set(meanings(text)));
    for (const piece of pieces) expect(piece.text).toContain(text.split("\n")[piece.line - 1].trim());
  }
});
