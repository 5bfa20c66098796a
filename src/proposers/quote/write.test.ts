import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { review } from "../../evidence/answer.ts";
import { checkExactly } from "../../evidence/check/exact.ts";
import { linesOf } from "../../evidence/lines.ts";
import { readDocument } from "../../sources/docs/read.ts";
import { bullets } from "./write.ts";

const stages = [async (cases) => cases.map(checkExactly)];

async function notQuotedOf(passage) {
  const source = { id: "S1", tool: "docs__search", ref: "a.md", title: "Rules", ...passage };
  const { claims } = await review(bullets(linesOf(source)).join("\n"), new Map([["S1", source]]), { stages });
  return claims.filter(({ verdict }) => verdict !== "quoted").map(({ text }) => text);
}

it("writes an item with its lead-in, and with its standing", async () => {
  const text =
    "Not covered:\n- Taxis\n  - Night fares\n- ~~Trains~~\n- [ ] Flights\n\n| Item | Note |\n|---|---|\n| Bus | Ask first. Keep the ticket. |";
  expect(bullets(linesOf({ id: "S1", ref: "a.md", title: "Rules", text })).slice(0, 2)).toEqual([
    "- Not covered: Taxis: Night fares [S1]",
    "- (struck) Not covered: Trains [S1]",
  ]);
  expect(await notQuotedOf({ text })).toEqual([]);
  expect(await notQuotedOf({ text, status: "superseded" })).toEqual([]);
});

it("quotes every statement of the example's documents whole", async () => {
  const folder = "examples/acme";
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".md"));
  expect(names.length).toBeGreaterThan(5);
  for (const name of names) {
    const { passages } = await readDocument(name, readFileSync(`${folder}/${name}`));
    for (const passage of passages) expect(await notQuotedOf(passage)).toEqual([]);
  }
});
