import { architectureOf, type ModelConfig, type Variant } from "./architectures.ts";
import { Graph } from "./graph.ts";
import { openPrepared } from "./prepared.ts";
import { type ModelFiles, openSession, readJson, tensor, tokenizerIn } from "./runtime.ts";

/** What the models were trained on, less the tokens that frame a pair. */
const PAIR_TOKENS = 508;
const QUESTION_TOKENS = 128;
const CLAIM_TOKENS = 1024;

async function loadPairModel({ folder, weights }: ModelFiles, variant: Variant) {
  const config: ModelConfig = readJson(folder, "config.json");
  const architecture = architectureOf(config);
  const graph = await Graph.over(weights);
  const open = variant.quantised ? openPrepared : openSession;
  const session = await open(graph.encode(architecture.build(graph, config, variant)), weights);
  const tokenizer = tokenizerIn(folder);
  const [start, separator] = tokenizer.encode("").ids as [number, number];

  return {
    labels: config.id2label ?? {},
    // A "[SEP]" in a source is text, and must not end the premise.
    idsOf: (text: string): number[] =>
      tokenizer.encode(text.slice(0, CLAIM_TOKENS * 16).replace(/\[(CLS|SEP|PAD|MASK)\]|<\/?(s|pad|mask)>/g, "$1$2"), {
        add_special_tokens: false,
      }).ids,
    async run(first: number[], second: number[]) {
      const head = [start, ...first, ...Array<number>(architecture.separators).fill(separator)];
      const inputs = architecture.inputs([...head, ...second, separator], head.length, config);
      const { logits } = await session.run(
        Object.fromEntries(Object.entries(inputs).map(([name, values]) => [name, tensor(values)])),
      );
      return logits?.data as Float32Array;
    },
  };
}

/** Takes a question and a passage, and gives one logit. */
export async function loadRanker(files: ModelFiles) {
  const { idsOf, run } = await loadPairModel(files, { quantised: true });
  return async ([question = "", passage = ""]: string[]) =>
    (await run(...fitQuestion(idsOf(question), idsOf(passage)))).at(-1);
}

/** Takes a premise and a claim, and gives a logit for each label. Eight bits would let more false claims pass. */
export async function loadEntailer(files: ModelFiles) {
  const { labels, idsOf, run } = await loadPairModel(files, {});
  return async ([premise = "", claim = ""]: string[]) => {
    const logits = await run(...fitClaim(idsOf(premise), idsOf(claim)));
    return Object.fromEntries(Array.from(logits, (logit, at) => [labels[at]?.toLowerCase(), logit]));
  };
}

function fitQuestion(question: number[], passage: number[]): [number[], number[]] {
  const kept = question.slice(0, QUESTION_TOKENS);
  return [kept, passage.slice(0, PAIR_TOKENS - kept.length)];
}

/** Only the premise is ever cut: the end of a claim must not pass unread. */
function fitClaim(premise: number[], claim: number[]): [number[], number[]] {
  if (claim.length > CLAIM_TOKENS) throw new Error(`a claim is longer than ${CLAIM_TOKENS} tokens`);
  return [premise.slice(0, Math.max(PAIR_TOKENS - claim.length, PAIR_TOKENS / 2)), claim];
}
