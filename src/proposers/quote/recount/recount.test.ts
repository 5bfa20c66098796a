import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { LocalModel } from "../../../encoders/local.ts";
import { fromRoot, libraryServer, openWarrant } from "../../../testing/harness.ts";
import { RANKING, withRanking } from "../../../testing/ranking.ts";
import { scratch } from "../../../testing/scratch.ts";

/** Asks the questions as one conversation, and gives the last answer. Every claim must be a quotation. */
function askerOf(config) {
  const warrant = openWarrant(config);
  return async (...questions) => {
    let result;
    for (const question of questions) result = await warrant.ask(question, { follows: result?.run }).result;
    expect(result.claims.filter(({ verdict }) => verdict !== "quoted")).toEqual([]);
    return result.status === "no_sources" ? "declined" : result.answer;
  };
}

/** A copy, so that this repository's history is not the example's. */
function acme() {
  const root = scratch();
  cpSync(fromRoot("examples/acme"), root, { recursive: true });
  return { docs: join(root, "handbook"), slack: { export: join(root, "slack") } };
}

function handbookInGit() {
  const docs = scratch();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=a@example.com", ...args], { cwd: docs });
  const commit = (date, files) => {
    for (const [name, text] of Object.entries(files))
      text ? writeFileSync(join(docs, name), text) : rmSync(join(docs, name));
    git("add", "-A");
    git("commit", "-qm", "Edit", "--no-gpg-sign", "--date", `${date}T12:00:00`);
  };
  const leave = (days) => `# Time off\n\nEveryone gets ${days} days of paid vacation a year. Ask your manager first.`;
  const meals = (dollars) => `# Travel\n\nMeals on a trip are covered up to $${dollars} a day.`;
  git("init", "-q");
  commit("2024-01-10", {
    "leave.md": leave(15),
    "travel.md": meals(50),
    "gym.md": "# Gym\n\nWe pay for a gym membership.",
  });
  commit("2025-02-01", { "leave.md": leave(18) });
  commit("2026-03-01", { "leave.md": leave(20) });
  commit("2026-05-01", { "travel.md": meals(65), "gym.md": "" });
  return { docs };
}

// It keeps the models loaded from one test to the next.
const keeper = new LocalModel("rank", RANKING.model ?? "");
afterAll(() => keeper.close());

for (const [method, suite, ranking] of [
  ["meaning", withRanking, RANKING],
  ["words", describe, false],
]) {
  suite(`by ${method}`, () => {
    test("a document's own account of its changes, and the thread about them", async () => {
      if (ranking) await keeper.encode([["", ""]]);
      const ask = askerOf({ ...acme(), ranking });
      const answer = await ask("Did the refund policy get stricter? Who pushed for that?");
      expect(answer).toMatch(
        /60 days to 45.*restocking fee.*Who discussed it:.*Marcus Webb.*Elena Vasquez.*Settled then/s,
      );
      expect(answer).not.toMatch(/14 days|hotel/);
      expect(await ask("How long do customers have to ask for a refund?", "What was it before?")).toMatch(
        /^Before:\n- Was: .*60 days/,
      );
      expect(await ask("What changed in the handbook in 2026?")).toMatch(
        /^(?!.*14 days).*45 days.*Shipping policy, 2026-09-01/s,
      );
      expect(await ask("Who discussed the dress code?")).toBe("declined");
    });

    test("git's history, by figures, by dates and of a deleted file", async () => {
      const ask = askerOf({ ...handbookInGit(), ranking });
      expect(await ask("When did we go from 18 to 20 days?")).toMatch(
        /^(?!.*15 days).*2026-03-01, now: .*20 days.*Was: .*18 days/s,
      );
      expect(await ask("When did we go from 21 to 25 days?")).not.toContain("What changed");
      expect(await ask("What changed in the handbook in 2026?")).toMatch(
        /^(?!.*15 days)(?=.*\$65)(?=.*20 days).*Gym.*was deleted/s,
      );
      expect(await ask("What changed in 2019?")).toBe("declined");
      expect(await ask("What happened to the gym membership?")).toMatch(/2026-05-01.*(?:deleted|removed)/);
      expect(await ask("Which documents were deleted?")).toMatch(/^What changed:\n- Gym, 2026-05-01: [^\n]*$/);
      expect(await ask("How many vacation days do I get?", "What was it before?")).toMatch(
        /^Before:\n- Was: .*18 days/,
      );
      expect(await ask("Did the travel policy change in 2025?")).toMatch(
        /^I could not find a record of a change in 2025\..*2026-05-01/s,
      );
      expect(await ask("Who changed the meal limit for a trip?")).toMatch(/2026-05-01, Ada, now: .*\$65/);
    });

    test("a changelog, by its headings' dates and for another document's subject", async () => {
      const docs = scratch({
        "CHANGELOG.md":
          "# Changelog\n\n## 2026-09-01\n- Added a bike allowance.\n\n## March 2025\n- Laptops are replaced every 3 years instead of 4.",
        "laptops.md": "# Laptops\n\nLaptops are replaced every 3 years.",
      });
      const ask = askerOf({ docs, ranking });
      expect(await ask("What’s new?")).toMatch(/2026-09-01: Added a bike allowance.*March 2025: Laptops/s);
      expect(await ask("What changed in 2026?")).not.toContain("Laptops");
      expect(await ask("Did the laptop policy change?")).toMatch(/^What changed:\n- March 2025: .*instead of 4/);
    });

    test("a lone record from another server gives its change, and why nobody is named", async () => {
      const RESULT =
        "[POL-114] Refund policy v4, effective 2026-07-01. Refunds are available within 30 days of delivery, reduced from 60 days in v3";
      const ask = askerOf({ mcpServers: { records: libraryServer({ RESULT }).entry }, ranking });
      expect(await ask("What changed in our refund policy this quarter, and who discussed it?")).toMatch(
        /2026-07-01.*reduced from 60 days.*could not determine who discussed it: no message/s,
      );
    });

    test("a question that only sounds like one about change or people keeps its answer", async () => {
      const docs = scratch({
        "acme.md":
          "# Acme\n\nAcme changed its name to Zenith in 1998. Rosa Diaz proposed the theory of tidal drift in 1931.",
      });
      const ask = askerOf({ docs, ranking });
      expect(await ask("When did Acme change its name?")).toContain("Zenith in 1998");
      expect(await ask("Who proposed the theory of tidal drift?")).toMatch(/^(?!.*could not).*Rosa Diaz/s);
    });
  });
}
