import { readFileSync } from "node:fs";
import { type ModelFiles, openSession, tensor, tokenizerIn } from "./runtime.ts";

const EMBEDDED_TOKENS = 256;

export async function loadEmbedder({ folder, weights }: ModelFiles) {
  const tokenizer = tokenizerIn(folder);
  const session = await openSession(readFileSync(weights));
  const row = (values: number[]) => tensor(values, [1, values.length]);

  return async ([text = ""]: string[]) => {
    const ids: number[] = tokenizer.encode(text.slice(0, EMBEDDED_TOKENS * 16)).ids;
    // Truncates, but keeps the end-of-sequence token.
    ids.splice(EMBEDDED_TOKENS - 1, ids.length - EMBEDDED_TOKENS);
    const output = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && { token_type_ids: row(ids.map(() => 0)) }),
    });
    const states = output.sentence_embedding ?? output.last_hidden_state;
    if (!states) throw new Error("it is not an embedding model");
    return meanOf(states.data as Float32Array, states.dims.at(-1) as number);
  };
}

function meanOf(rows: Float32Array, width: number): Float32Array {
  const sums = new Float32Array(width);
  for (let at = 0; at < rows.length; at++) sums[at % width] = (sums[at % width] as number) + (rows[at] as number);
  return sums.map((sum) => (sum * width) / rows.length);
}
