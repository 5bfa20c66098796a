import { EMBEDDING_MODEL, RANKING_MODELS } from "./models.ts";
import { type Language, OnDemand } from "./on-demand.ts";

/**
 * A logit for each text: the higher, the better it answers the question. Undefined if the ranker is off or unavailable.
 * Logits of two languages' models cannot be compared. Without `language`, the question and the texts decide it.
 */
export type Rank = (question: string, texts: string[], language?: Language) => Promise<number[] | undefined>;

/** A question's vector from the default English embedding model, whatever the index uses. Undefined as for `Rank`. */
export type EmbedQuestion = (question: string) => Promise<Float32Array | undefined>;

export type Meaning = { rank: Rank; embedQuestion: EmbedQuestion };

/** Each is a name on Hugging Face, or an absolute path. */
export type RankingOptions = { model?: string; multilingual?: string };

export type Ranker = ReturnType<typeof openRanker>;

/** The models that weigh passages against a question. It loads nothing until it is used. */
export function openRanker(options: RankingOptions = {}) {
  const models = {
    english: new OnDemand("rank", options.model ?? RANKING_MODELS.english),
    multilingual: new OnDemand("rank", options.multilingual ?? RANKING_MODELS.multilingual),
    embedder: new OnDemand("embed", EMBEDDING_MODEL),
  };
  return {
    ...models,
    close: async () => void (await Promise.all(Object.values(models).map((model) => model.close()))),
  };
}
