import { expect, it } from "vitest";
import { needsOf } from "./needs.ts";

it("parts a request into its steps, but not a list into its items", () => {
  expect(needsOf("Compare apples, pears and figs, then draw a bar chart. Send it to Ann.").steps).toEqual([
    "Compare apples, pears and figs",
    "draw a bar chart.",
    "Send it to Ann.",
  ]);
});

it("names a path by its kind of file, and a URL by its host", () => {
  expect(needsOf("Summarise https://www.example.com/music/a.pdf in ~/weather/out.md.")).toEqual({
    whole: "Summarise the example.com URL in a md file.",
    steps: ["write md file"],
  });
});

it("bounds the work for a long request", () => {
  expect(needsOf("Do this one thing. ".repeat(5000)).steps).toHaveLength(8);
});
