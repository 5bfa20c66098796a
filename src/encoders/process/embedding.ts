import type { Tensor } from "onnxruntime-web";
import type { Reading } from "../models.ts";
import { tokenStates } from "./architectures.ts";
import { condense } from "./condense.ts";
import { Graph } from "./graph.ts";
import { openPrepared } from "./prepared.ts";
import { type ModelFiles, openSession, readJson, tensor, tokenizerIn } from "./runtime.ts";

const EMBEDDED_TOKENS = 256;
/** Time grows with the tokens. With 64, questions about handbooks found their passage less often. */
const CONDENSED_TOKENS = 96;
/** What the multilingual model was trained on. */
const MULTILINGUAL_TOKENS = 128;

/** A model that is published in ONNX. */
export async function loadEmbedder({ folder, weights }: ModelFiles) {
  const tokenizer = tokenizerIn(folder);
  const session = await openSession(weights);
  const row = (values: number[]) => tensor(values, [1, values.length]);

  return async ([text = ""]: string[], { condensed }: Reading = {}) => {
    const encoded = tokenizer.encode(text.slice(0, EMBEDDED_TOKENS * 16));
    const [start, end] = [encoded.ids[0], encoded.ids.at(-1)] as [number, number];
    const inner = { ids: encoded.ids.slice(1, -1), tokens: encoded.tokens.slice(1, -1) };
    const ids = condensed ? [start, ...condense(inner, CONDENSED_TOKENS - 2), end] : cut(encoded.ids, EMBEDDED_TOKENS);
    const output = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      ...(session.inputNames.includes("token_type_ids") && { token_type_ids: row(ids.map(() => 0)) }),
    });
    return meanOf(output.sentence_embedding ?? output.last_hidden_state);
  };
}

/** The multilingual model, which is BERT in safetensors. */
export async function loadMultilingualEmbedder({ folder, weights }: ModelFiles) {
  const tokenizer = tokenizerIn(folder);
  const graph = await Graph.over(weights);
  const states = tokenStates(graph, readJson(folder, "config.json"), { eachToken: true, quantised: true });
  const session = await openPrepared(graph.encode(states), weights);

  return async ([text = ""]: string[]) => {
    const ids = cut(tokenizer.encode(text.slice(0, MULTILINGUAL_TOKENS * 8)).ids, MULTILINGUAL_TOKENS);
    const inputs = { word: tensor(ids), position: tensor([...ids.keys()]), token_type: tensor(ids.map(() => 0)) };
    return meanOf((await session.run(inputs)).logits);
  };
}

/** Keeps the end-of-sequence token. */
function cut(ids: number[], length: number): number[] {
  return ids.toSpliced(length - 1, ids.length - length);
}

function meanOf(states?: Tensor): Float32Array {
  if (!states) throw new Error("it is not an embedding model");
  const [rows, width] = [states.data as Float32Array, states.dims.at(-1) as number];
  const sums = new Float32Array(width);
  for (let at = 0; at < rows.length; at++) sums[at % width] = (sums[at % width] as number) + (rows[at] as number);
  return sums.map((sum) => (sum * width) / rows.length);
}
