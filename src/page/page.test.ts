import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInChromium, visit } from "../testing/browser.ts";
import { cliPath } from "../testing/command.ts";
import { call, fromRoot, libraryServer } from "../testing/harness.ts";
import { scratch } from "../testing/scratch.ts";
import { deskFor, FACT } from "../testing/served.ts";

const SEARCH = { calls: [call("library__search", { query: "opening hours" })] };
const CITED = { text: `${FACT} [S1]` };

describeInChromium("the page", () => {
  test("answers, opens a citation, lists the run, and signs out", async () => {
    const config = fromRoot("examples/acme/warrant.json");
    const { page, role, press, see, ask, inspect } = await visit({ ...(await deskFor([])), config });
    await role("link", "slack").waitFor();
    expect(page.url()).not.toContain("token");
    await inspect("ask");
    await ask("What changed in our refund policy, and who discussed it?");
    const citation = role("region", "Answer").getByRole("listitem").filter({ hasText: "Dana" }).getByRole("button");
    await citation.click();
    expect(await page.locator("mark").allInnerTexts()).toEqual([expect.stringMatching(/^I pulled the numbers.*45\.$/)]);
    expect(await page.getByRole("dialog").getByRole("link").getAttribute("href")).toContain("slack.com/archives/");
    await inspect("citation");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await citation.evaluate((button) => button.matches(":focus"))).toBe(true);
    await role("link", "Runs").click();
    await see("Answered");
    await inspect("runs");
    await role("link", "Sources").click();
    await see("Ready");
    await inspect("sources");
    await press("Sign out");
    await role("heading", "Sign in").waitFor();
    await inspect("sign-in");
  });

  test("shows the nearest passages as text, and never as citations", async () => {
    const desk = await deskFor([]);
    const docs = scratch({ "parking.md": "# Parking\n\nVisitors park on level 3, by the `<img src=x>` sign." });
    const { page, role, ask, inspect } = await visit(desk, "--docs", docs, "--model", "quote");
    await ask("What does a yearly parking permit for a motorcycle cost?");
    await role("region", "Nearest passages (not an answer)").getByRole("button", { name: "Parking" }).click();
    expect(await role("dialog", "Nearest passage").innerText()).toMatch(/Not an answer.*<img src=x>/s);
    expect(await page.locator("main :is(.cite, mark, img)").count()).toBe(0);
    await inspect("nearest");
  });

  test("survives a reload in mid-run, follows up, and stops", async () => {
    const release = [];
    const held = (turn) => new Promise((resolve) => release.push(() => resolve(turn)));
    const turns = [SEARCH, held(CITED), held({ text: "On Sundays it opens", hang: true })];
    const { page, role, press, see, ask, inspect } = await visit(await deskFor((_, at) => turns[at]));
    await ask("When does the library open?");
    await see("library__search");
    await page.reload();
    await see("library__search");
    await see("Running");
    release[0]();
    await see("1 of 1 claim passed");
    await ask("And on Sundays?", "Follow-up");
    await role("heading", "And on Sundays?").waitFor();
    await see("1 of 1 claim passed");
    release[1]();
    await role("region", "Draft").getByText("On Sundays it opens").waitFor();
    await page.reload();
    await role("region", "Draft").getByText("On Sundays it opens").waitFor();
    await inspect("running");
    await press("Stop");
    await see("Stopped");
  });

  test("approves one call, and refuses another with a reason", async () => {
    const burn = (book) => ({ calls: [call("library__burn", { book })] });
    const desk = await deskFor([burn("Emma"), burn("Dune\u202e"), { text: "Burnt Emma. [S1]" }]);
    const { page, role, press, see, ask, inspect } = await visit(desk);
    await ask("Burn two books");
    await see('"book": "Emma"');
    await inspect("approval");
    expect(desk.library.calls("burn")).toEqual([]);
    await press("Approve");
    await see("Approved by local.");
    await see('"book": "Dune\\u202e"');
    await role("textbox", "Reason to refuse").fill("I am still reading it");
    await press("Refuse");
    await page.getByRole("region", { name: "Answer" }).waitFor();
    expect(desk.library.calls("burn")).toEqual(['burn {"book":"Emma"}']);
    expect(JSON.stringify(desk.model.requests.at(-1))).toContain("I am still reading it");
  });

  test("gives a notice apart from what could not be read", async () => {
    const docs = scratch({ "branches.csv": "Branch,Opens,Password\nThe library,9 am,Tr0ub4dor&3x\n" });
    const config = join(scratch({ "warrant.json": JSON.stringify({ model: "quote", docs }) }), "warrant.json");
    const { page, see, ask, inspect } = await visit({ ...(await deskFor([])), config });
    await ask("When does the library open?");
    await see("Answered");
    expect(await page.locator("section", { hasText: "Good to know" }).innerText()).toContain(
      "branches.csv were withheld",
    );
    await inspect("notice");
  });

  test("offers no decision on a run that has lapsed", async () => {
    const { page, role, see, ask } = await visit(await deskFor([{ calls: [call("library__burn", { book: "Emma" })] }]));
    await ask("Burn a book");
    await role("button", "Approve").waitFor();
    await page.clock.setFixedTime(Date.now() + 8 * 24 * 60 * 60 * 1000);
    await page.reload();
    await see("so it has lapsed");
    expect(await role("button", "Approve").count()).toBe(0);
  });

  test("takes a run that paused on the command line through its approval and its form", async () => {
    const STORE = scratch({ "contract.txt": "The only signed copy." });
    const config = fromRoot("examples/files/guarded.json");
    const env = { ...(await deskFor([])).env, STORE };
    const plan = [cliPath(), "plan", fromRoot("examples/files/plans/delete.json"), "--config", config];
    expect(spawnSync(process.execPath, plan, { env }).status).toBe(3);
    const { role, press, see, inspect } = await visit({ config, env });
    await role("link", /^Inbox\s*1$/).click();
    await press("Approve");
    await see("Delete contract.txt for good?");
    await inspect("form");
    expect(existsSync(join(STORE, "contract.txt"))).toBe(true);
    await role("checkbox", "Delete it").check();
    await press("Send answer");
    await see("Nothing waits for you");
    await expect.poll(() => existsSync(join(STORE, "contract.txt"))).toBe(false);
  });

  test("keeps hostile text as text, and shows a claim that failed", async () => {
    const hostile = "<img src=/x onerror=alert(1)> <script>alert(1)</script> ![a](/a.png) [b](javascript:alert(1))";
    const { entry } = libraryServer({ RESULT: `${FACT} ${hostile}` });
    const answer = { text: `${FACT} [S1]\n\nIt lends 500 books a day. [S1]\n\n${hostile}` };
    const { page, role, see, ask, inspect } = await visit(await deskFor([SEARCH, answer], { library: entry }));
    await ask(`When? ${hostile}`);
    await see("did not pass the check");
    await see(/^(Contradicted|Unsupported): /);
    await role("button", "S1").first().click();
    expect(await role("region", "Answer").innerText()).toContain("<script>alert(1)</script>");
    expect(await page.getByRole("dialog").innerText()).toContain("onerror=alert(1)");
    expect(await page.locator("main :is(img, script, a)").count()).toBe(0);
    await inspect("hostile");
  });
});
