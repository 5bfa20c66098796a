import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { installed } from "../../testing/programs.ts";
import { tokenizerOf } from "./tokenizer.ts";

const PARTS = [
  "Rückerstattung",
  "возврат",
  "退款政策",
  "환불",
  "ﬁnal ½",
  "😀",
  "𠜎",
  "</s>",
  "<mask>",
  "[SEP]",
  "▁",
  "The",
  "30",
];
const SPACES = [" ", "  ", "\n", "\t", "\u00a0", "\u200b", "\u3000"];

test.each(["multilingual-model", "entailment"].map(installed).filter(Boolean))(
  "any text is split as with the whole vocabulary of %s",
  (folder) => {
    const files = () =>
      ["tokenizer.json", "tokenizer_config.json"].map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
    const [whole, ours] = [new Tokenizer(...files()), tokenizerOf(...files())];
    const part = fc.oneof(fc.constantFrom(...PARTS, ...SPACES), fc.lorem(), fc.string({ unit: "grapheme" }));
    const property = fc.property(fc.array(part), fc.boolean(), (parts, add_special_tokens) => {
      const idsFrom = (tokenizer) => tokenizer.encode(parts.join(""), { add_special_tokens }).ids;
      expect(idsFrom(ours)).toEqual(idsFrom(whole));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  },
);
