import { architectureOf, type ModelConfig, type Variant } from "./architectures.ts";
import { Graph } from "./graph.ts";
import { openPrepared } from "./prepared.ts";
import { type ModelFiles, openSession, readJson, tensor, tokenizerIn } from "./runtime.ts";

/** What the models were trained on, less the tokens that frame a pair. */
const PAIR_TOKENS = 508;
const QUESTION_TOKENS = 128;
const CLAIM_TOKENS = 1024;
const ANSWER_TOKENS = 40;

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
    /** `secondAt` is the position of the second text's first token. */
    async run(first: number[], second: number[]) {
      const head = [start, ...first, ...Array<number>(architecture.separators).fill(separator)];
      const inputs = architecture.inputs([...head, ...second, separator], head.length, config);
      const { logits } = await session.run(
        Object.fromEntries(Object.entries(inputs).map(([name, values]) => [name, tensor(values)])),
      );
      return { logits: logits?.data as Float32Array, secondAt: head.length };
    },
  };
}

/** Takes a question and a passage, and gives one logit. */
export async function loadRanker(files: ModelFiles) {
  const { idsOf, run } = await loadPairModel(files, { quantised: true });
  return async ([question = "", passage = ""]: string[]) =>
    (await run(...fitQuestion(idsOf(question), idsOf(passage)))).logits.at(-1);
}

/** Takes a premise and a claim, and gives a logit for each label. Eight bits would let more false claims pass. */
export async function loadEntailer(files: ModelFiles) {
  const { labels, idsOf, run } = await loadPairModel(files, {});
  return async ([premise = "", claim = ""]: string[]) => {
    const { logits } = await run(...fitClaim(idsOf(premise), idsOf(claim)));
    return Object.fromEntries(Array.from(logits, (logit, at) => [labels[at]?.toLowerCase(), logit]));
  };
}

/** Takes a question and a passage's sentences. Gives each the log-odds of its likeliest answer against there being none. */
export async function loadReader(files: ModelFiles) {
  const { idsOf, run } = await loadPairModel(files, { eachToken: true, quantised: true });
  return async ([question = "", ...sentences]: string[]) => {
    const parts = sentences.map((sentence, at) => idsOf(at === 0 ? sentence : ` ${sentence}`));
    const [asked, read] = fitQuestion(idsOf(question), parts.flat());
    const { logits, secondAt } = await run(asked, read);
    const odds = (start: number, end: number) => (logits[2 * start] as number) + (logits[2 * end + 1] as number);
    let from = secondAt;
    return parts.map(({ length }) => {
      const to = Math.min(from + length, secondAt + read.length);
      let best = -Infinity;
      for (let start = from; start < to; start++)
        for (let end = start; end < Math.min(to, start + ANSWER_TOKENS); end++) best = Math.max(best, odds(start, end));
      from = to;
      return best - odds(0, 0);
    });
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
