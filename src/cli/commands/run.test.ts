import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { cliPath } from "../../testing/command.ts";
import { scratch } from "../../testing/scratch.ts";

it("takes no command of chat for a question, and starts afresh after /new", () => {
  const docs = scratch({ "parking.md": "# Parking\n\nVisitors park on level 3 of the garage." });
  const env = { WARRANT_HOME: scratch(), WARRANT_EMBEDDINGS: "off", WARRANT_ENTAILMENT: "off" };
  const warrant = (args, input) =>
    spawnSync(process.execPath, [cliPath(), ...args], { env, input, cwd: docs, encoding: "utf8" });
  const lines = ["Where do visitors park?", "/help", "/nope", "Which level?", "/new", "/garage is where?"];
  const { stderr } = warrant(["chat", "--docs", docs], lines.join("\n"));
  expect(stderr).toMatch(/\/exit +Ends the chat.*There is no command \/nope/s);
  const [fresh, second, first, ...others] = JSON.parse(warrant(["runs", "--json"]).stdout).runs;
  expect([fresh.question, fresh.follows, second.follows, others]).toEqual([lines[5], undefined, first.run, []]);
});
