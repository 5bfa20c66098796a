import fc from "fast-check";
import { expect, test } from "vitest";
import { condense } from "./condense.ts";

const IDS = { the: 1996, of: 1997, ref: 25416, "##und": 8630, window: 3332, parcel: 20463 };
const NAMES = Object.fromEntries(Object.entries(IDS).map(([token, id]) => [id, token]));
const condensed = (tokens, budget) =>
  condense({ tokens, ids: tokens.map((token) => IDS[token]) }, budget).map((id) => NAMES[id]);

test.each([
  [8, "the ref ##und window of ref ##und parcel"],
  [6, "the ref ##und window of parcel"],
  [5, "ref ##und window of parcel"],
  [3, "ref ##und window"],
])("repeats go first, then common words, then the end (%i tokens)", (budget, kept) => {
  expect(condensed("the ref ##und window of ref ##und parcel".split(" "), budget).join(" ")).toBe(kept);
});

test("a text keeps within its budget, and is whole if it fits", () => {
  const property = fc.property(fc.array(fc.constantFrom(...Object.keys(IDS))), fc.nat(12), (tokens, budget) => {
    if (tokens.length <= budget) expect(condensed(tokens, budget)).toEqual(tokens);
    else expect(condensed(tokens, budget).length).toBeLessThanOrEqual(budget);
  });
  fc.assert(property, { seed: 1 });
});
