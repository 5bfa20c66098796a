import { architectureOf, type Inputs, type ModelConfig } from "./architectures.ts";
import { Graph } from "./graph.ts";
import { type ModelFiles, openSession, readJson, tensor, tokenizerIn } from "./runtime.ts";

/** What the classifiers were trained on, less the three tokens that frame a pair. */
const PAIR_TOKENS = 509;
const QUESTION_TOKENS = 128;
const CLAIM_TOKENS = 1024;

export async function loadClassifier({ job, folder, weights }: ModelFiles & { job: string }) {
  const config: ModelConfig = readJson(folder, "config.json");
  const architecture = architectureOf(config);
  const graph = await Graph.over(weights);
  const session = await openSession(graph.encode(architecture.build(graph, config)), weights);
  const tokenizer = tokenizerIn(folder);
  const [start, separator] = tokenizer.encode("").ids as [number, number];
  // A "[SEP]" in a source is text, and must not end the premise.
  const idsOf = (text: string): number[] =>
    tokenizer.encode(text.slice(0, CLAIM_TOKENS * 16).replace(/\[(CLS|SEP|PAD|MASK)\]/g, "$1"), {
      add_special_tokens: false,
    }).ids;

  return async ([one = "", other = ""]: string[]) => {
    const [first, second] = (job === "rank" ? fitQuestion : fitClaim)(idsOf(one), idsOf(other));
    const ids = [start, ...first, separator, ...second, separator];
    const inputs: Inputs = architecture.inputs(ids, first.length + 2, config);
    const { logits } = await session.run(
      Object.fromEntries(Object.entries(inputs).map(([name, values]) => [name, tensor(values)])),
    );
    return Object.fromEntries(
      Array.from(logits?.data as Float32Array, (logit, at) => [config.id2label[at]?.toLowerCase(), logit]),
    );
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
