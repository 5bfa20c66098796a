import { expect, it } from "vitest";
import { commandIn } from "../testing/command.ts";
import { libraryServer } from "../testing/harness.ts";

it('gives the nearest passages of a "keep": false server, and does not store them', async () => {
  const library = libraryServer({ RESULT: "The vault code is tangerine." }, { keep: false });
  const warrant = commandIn({ "w.json": JSON.stringify({ mcpServers: { library: library.entry } }) });
  const { run, nearest } = (await warrant("ask", "When is payday?", "--config", "w.json", "--json")).json();
  expect(nearest).toMatchObject([{ text: expect.stringContaining("tangerine") }]);
  const { stdout } = await warrant("show", run, "--json");
  expect(JSON.parse(stdout).nearest).toMatchObject([{ title: expect.stringContaining("erased"), text: "" }]);
  expect(stdout).not.toContain("tangerine");
});
