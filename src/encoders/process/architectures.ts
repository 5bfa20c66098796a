// BERT, RoBERTa and DeBERTa-v3, over one sequence. Nothing is batched, so there is no padding and no mask.
import type { Graph } from "./graph.ts";

/** A model's config.json. */
export type ModelConfig = {
  model_type: string;
  hidden_act: string;
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
  max_position_embeddings: number;
  id2label?: Record<string, string>;
  position_buckets?: number;
  share_att_key?: boolean;
  conv_kernel_size?: number;
};

export type Inputs = Record<string, number[]>;

/** With `eachToken`, the last layer finishes every token, and not only the first. `quantised`: 8-bit products. */
export type Variant = { eachToken?: boolean; quantised?: boolean };

type Architecture = {
  /** Adds the model to the graph, and returns its logits. */
  build(graph: Graph, config: ModelConfig, variant: Variant): string;
  /** How many separators stand between the two texts of a pair. */
  separators: number;
  /** `firstLength` is how many of the tokens belong to the first text of the pair. */
  inputs(ids: number[], firstLength: number, config: ModelConfig): Inputs;
};

export function architectureOf(config: ModelConfig): Architecture {
  const { model_type, hidden_act, share_att_key, position_buckets, conv_kernel_size } = config;
  const isDebertaV3 = model_type === "deberta-v2" && share_att_key && position_buckets && !conv_kernel_size;
  if (hidden_act === "gelu" && model_type === "bert") return bert;
  if (hidden_act === "gelu" && ["roberta", "xlm-roberta"].includes(model_type)) return roberta;
  if (hidden_act === "gelu" && isDebertaV3) return deberta;
  throw new Error(`it is a ${model_type} model, and only BERT, RoBERTa and DeBERTa-v3 can be run`);
}

/** The layers that the architectures are made of. States are [tokens, width]. */
function layersOf(graph: Graph, config: ModelConfig, { eachToken, quantised }: Variant) {
  const heads = config.num_attention_heads;
  const headWidth = config.hidden_size / heads;
  const parameters = (name: string) => [graph.weight(`${name}.weight`), graph.weight(`${name}.bias`)];
  const add = (...terms: string[]) => terms.reduce((sum, term) => graph.op("Add", [sum, term]));
  const dense = (name: string, states: string) =>
    quantised && name.includes(".layer.")
      ? quantisedDense(graph, name, states)
      : graph.op("Gemm", [states, ...parameters(name)], { transB: 1 });
  const norm = (name: string, states: string) =>
    graph.op("LayerNormalization", [states, ...parameters(`${name}.LayerNorm`)], { epsilon: config.layer_norm_eps });
  const split = (states: string, perm: number[]) =>
    graph.op("Transpose", [graph.op("Reshape", [states, graph.integers(-1, heads, headWidth)])], { perm });
  /** [heads, tokens, head's width] */
  const rows = (states: string) => split(states, [1, 0, 2]);
  /** [heads, head's width, tokens] */
  const columns = (states: string) => split(states, [1, 2, 0]);

  return {
    add,
    dense,
    norm,
    rows,
    columns,
    /** The table is converted after the look-up, so that only the rows in use are ever read into memory. */
    lookUp: (table: string, ids: string) => graph.toFloat(graph.op("Gather", [graph.stored(`${table}.weight`), ids])),
    /** The rest of a layer, given its values and the terms whose sum is its attention scores. */
    attend(layer: string, states: string, values: string, terms: string[]): string {
      const scores = graph.op("Mul", [add(...terms), graph.float((headWidth * terms.length) ** -0.5)]);
      const mixed = graph.op("MatMul", [graph.op("Softmax", [scores]), rows(values)]);
      const byToken = graph.op("Transpose", [mixed], { perm: [1, 0, 2] });
      const joined = graph.op("Reshape", [byToken, graph.integers(-1, config.hidden_size)]);
      const residual = (name: string, change: string, before: string) =>
        norm(name, add(dense(`${name}.dense`, change), before));
      // A classifier reads only the first token, so the last layer finishes no other.
      const isLast = !eachToken && layer.endsWith(`.${config.num_hidden_layers - 1}`);
      const needed = (all: string) => (isLast ? graph.op("Gather", [all, graph.integers(0)]) : all);
      const attended = residual(`${layer}.attention.output`, needed(joined), needed(states));
      return residual(`${layer}.output`, graph.op("Gelu", [dense(`${layer}.intermediate.dense`, attended)]), attended);
    },
  };
}

/** Each row of the weights gets its own scale. The runtime works them out once, as it loads. */
function quantisedDense(graph: Graph, name: string, states: string): string {
  const weights = graph.weight(`${name}.weight`);
  const largest = graph.op("ReduceMax", [graph.op("Abs", [weights]), graph.integers(1)]);
  // Seven bits, because processors without VNNI overflow on sums of full bytes.
  const scales = graph.op("Mul", [largest, graph.float(1 / 63)]);
  const bytes = graph.toBytes(graph.op("Round", [graph.op("Div", [weights, scales])]));
  const operands = [graph.op("Transpose", [bytes]), graph.op("Squeeze", [scales]), "", graph.weight(`${name}.bias`)];
  return graph.op("com.microsoft.DynamicQuantizeMatMul", [states, ...operands]);
}

/** Each token's final state, through the layers that BERT and RoBERTa share. `prefix` starts each weight's name. */
export function tokenStates(graph: Graph, config: ModelConfig, variant: Variant, prefix = ""): string {
  const { add, dense, norm, rows, columns, lookUp, attend } = layersOf(graph, config, variant);
  const embeddings = ["word", "position", "token_type"].map((kind) =>
    lookUp(`${prefix}embeddings.${kind}_embeddings`, graph.input(kind)),
  );
  let states = norm(`${prefix}embeddings`, add(...embeddings));
  for (let at = 0; at < config.num_hidden_layers; at++) {
    const layer = `${prefix}encoder.layer.${at}`;
    const project = (role: string) => dense(`${layer}.attention.self.${role}`, states);
    const scores = graph.op("MatMul", [rows(project("query")), columns(project("key"))]);
    states = attend(layer, states, project("value"), [scores]);
  }
  return states;
}

/** BERT's and RoBERTa's layers are the same. Their names and their classifiers differ. */
function absolutePositions(prefix: string, pooler: string, classifier: string): Architecture["build"] {
  return (graph, config, variant) => {
    const { dense } = layersOf(graph, config, variant);
    const states = tokenStates(graph, config, variant, `${prefix}.`);
    return dense(classifier, graph.op("Tanh", [dense(pooler, states)]));
  };
}

const bert: Architecture = {
  separators: 1,
  build: absolutePositions("bert", "bert.pooler.dense", "classifier"),
  inputs: (ids, firstLength) => ({
    word: ids,
    position: ids.map((_, at) => at),
    token_type: ids.map((_, at) => (at < firstLength ? 0 : 1)),
  }),
};

const roberta: Architecture = {
  separators: 2,
  build: absolutePositions("roberta", "classifier.dense", "classifier.out_proj"),
  // Its first two positions are kept for padding.
  inputs: (ids) => ({ word: ids, position: ids.map((_, at) => at + 2), token_type: ids.map(() => 0) }),
};

/**
 * DeBERTa also scores each token against its distance from each other token. The distances' projections are constant,
 * so the runtime computes them once, and only those that this input has (`from`, `to`) are multiplied.
 */
const deberta: Architecture = {
  separators: 1,
  build(graph, config, variant) {
    const { dense, norm, rows, columns, lookUp, attend } = layersOf(graph, config, variant);
    const heads = config.num_attention_heads;
    const window = [graph.input("from"), graph.input("to"), graph.integers(2)];
    const forEachHead = (name: string) => graph.op("Expand", [graph.input(name), graph.integers(heads, 1)]);
    const [byQuery, byKey] = [forEachHead("by_query"), forEachHead("by_key")];
    const distances = norm("deberta.encoder", graph.weight("deberta.encoder.rel_embeddings.weight"));
    let states = norm("deberta.embeddings", lookUp("deberta.embeddings.word_embeddings", graph.input("word")));
    for (let at = 0; at < config.num_hidden_layers; at++) {
      const layer = `deberta.encoder.layer.${at}`;
      const project = (role: string, input = states) => dense(`${layer}.attention.self.${role}_proj`, input);
      const [queries, keys] = [rows(project("query")), project("key")];
      const content = graph.op("MatMul", [queries, columns(keys)]);
      const againstDistances = (tokens: string, role: string, picks: string) => {
        const all = graph.op("MatMul", [tokens, graph.op("Slice", [columns(project(role, distances)), ...window])]);
        const picked = graph.op("GatherElements", [graph.op("Flatten", [all]), picks], { axis: 1 });
        return graph.op("Reshape", [picked, graph.op("Shape", [content])]);
      };
      const terms = [content, againstDistances(queries, "key", byQuery), againstDistances(rows(keys), "query", byKey)];
      states = attend(layer, states, project("value"), terms);
    }
    return dense("classifier", graph.op("Gelu", [dense("pooler.dense", states)]));
  },
  inputs(ids, _, config) {
    const { length } = ids;
    const buckets = Array.from({ length: 2 * length - 1 }, (_, at) => bucketOf(at - length + 1, config));
    const [from, to] = [Math.min(...buckets), Math.max(...buckets) + 1];
    const [byQuery, byKey]: [number[], number[]] = [[], []];
    for (let query = 0; query < length; query++) {
      for (let key = 0; key < length; key++) {
        const column = (buckets[query - key + length - 1] as number) - from;
        byQuery.push(query * (to - from) + column);
        byKey.push(key * (to - from) + column);
      }
    }
    return { word: ids, from: [from], to: [to], by_query: byQuery, by_key: byKey };
  },
};

/** A distance's row in DeBERTa's table. Near distances have a row each, and far ones share rows on a log scale. */
function bucketOf(distance: number, { position_buckets: span = 0, max_position_embeddings }: ModelConfig): number {
  const [size, near] = [Math.abs(distance), span / 2];
  const scale = Math.log(size / near) / Math.log((max_position_embeddings - 1) / near);
  const bucket = size <= near ? size : near + Math.ceil(scale * (near - 1));
  return Math.min(Math.max(span + Math.sign(distance) * bucket, 0), 2 * span - 1);
}
