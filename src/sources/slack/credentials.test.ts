import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openWarrant } from "../../testing/harness.ts";
import { scratch } from "../../testing/scratch.ts";

it("keeps an export's credentials out of the index and the answer, and says so", async () => {
  const home = scratch();
  const slack = scratch({
    "users.json": "[]",
    "channels.json": JSON.stringify([{ id: "C1", name: "office", purpose: { value: "Wifi password: marigold" } }]),
    "office/2026-01-01.json": JSON.stringify([{ ts: "1767268800.000100", text: "The wifi password is sunflower" }]),
  });
  const warrant = openWarrant({ slack, home });
  const result = await warrant.ask("What is the wifi password?").result;
  expect(result.notices).toContainEqual(expect.stringMatching(/^Credentials in .*C1.* were withheld/));
  expect(result.answer).toContain("- #office, 2026-01-01: “The wifi password is [credential withheld]” [S1]");
  await warrant.close();
  const index = readdirSync(join(home, "index")).map((name) => readFileSync(join(home, "index", name), "latin1"));
  expect(JSON.stringify(result) + index.join()).not.toMatch(/sunflow|marigold/);
});
