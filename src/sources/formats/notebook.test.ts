import { expect, it } from "vitest";
import { reading } from "../../testing/reading.ts";

it("reads a notebook's Markdown, code and outputs by cell", async () => {
  const frame = "<table><tr><th>Plan</th><th>Churn</th></tr><tr><td>Pro</td><td>4%</td></tr></table>";
  const outputs = [
    { text: ["\u001b[1mmean 3.5\u001b[0m\n"] },
    { data: { "text/html": [frame], "text/plain": "cut" } },
    { data: { "image/png": "AAAA", "text/plain": ["<Figure size 640x480>"] } },
  ];
  const cells = [
    { cell_type: "markdown", source: ["# Churn\n", "It fell."] },
    { cell_type: "code", source: '# load it\ntoken = "sunflower"', outputs },
  ];
  const { passages, said, text } = await reading("a.ipynb", JSON.stringify({ cells }));
  expect(passages.map(({ title, anchor }) => title + anchor)).toEqual(["Churn#cell=1", "Churn#cell=2"]);
  expect(said).toEqual(expect.arrayContaining(["It fell.", "# load it", "mean 3.5", "Plan: Pro; Churn: 4%"]));
  expect(text).not.toMatch(/sunflower|Figure|AAAA/);
  await expect(reading("a.ipynb", "{")).rejects.toThrow("damaged");
});
