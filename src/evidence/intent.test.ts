import { afterAll, describe, expect, test } from "vitest";
import { openEmbedder } from "../encoders/embedder.ts";
import { installed } from "../testing/programs.ts";
import { intentOf, KINDS } from "./intent.ts";

const model = installed("model");
const embedder = openEmbedder({ model });
const embed = async (text) => (await embedder.embed([text]))[0];
afterAll(() => embedder.close());

async function kinds(question, by) {
  const intent = await intentOf(question, by);
  return KINDS.filter((kind) => intent[kind]).join(" ");
}

const PLAIN = [
  ["What changed in our refund policy, and who discussed it?", "change people"],
  ["Did the refund policy get stricter? Who pushed for that?", "change people"],
  ["When did we go from 18 to 20 days?", "change"],
  ["What’s new?", "change"],
  ["What was it before?", "past"],
  ["Thanks! Tell me more.", "more"],
  ["ok great", "social"],
  ["Thanks. How long do refunds take?", ""],
  ["How do I change my password?", ""],
  ["Who approves refunds?", ""],
  ["sabatical", ""],
  ["constructor", ""],
  ["退款期限是多久?", ""],
  ["?", ""],
];

test.each(PLAIN)("by words: %s", async (question, expected) => expect(await kinds(question)).toBe(expected));

describe.runIf(model)("by meaning", () => {
  test.each([
    ...PLAIN,
    ["Have the parking rules been altered?", "change"],
    ["Who advocated for it?", "people"],
    ["How did the climate change in the Eocene?", ""],
    ["Who wrote Hamlet?", ""],
  ])("%s", async (question, expected) => expect(await kinds(question, embed)).toBe(expected));
});
