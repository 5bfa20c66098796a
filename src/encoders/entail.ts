import type { OnProgress } from "./download.ts";
import { ENTAILMENT_MODELS } from "./models.ts";
import { type Language, OnDemand } from "./on-demand.ts";

export type { Language };

export type Pair = { premise: string; hypothesis: string };

/** The model's logits. */
export type Entailment = { entailment: number; neutral: number; contradiction: number };

/** Undefined if that model is off or unavailable, or time has run out. */
export type Entail = (pairs: Pair[], model: Language) => Promise<Entailment[] | undefined>;

/** Each is a name on Hugging Face, or an absolute path. */
export type EntailmentOptions = { model?: string; multilingual?: string };

export type Entailer = ReturnType<typeof openEntailer>;

/** The entailment models, for any number of runs at once. It loads nothing until it is used. */
export function openEntailer(options: EntailmentOptions = {}) {
  const models = {
    english: new OnDemand("entail", options.model ?? ENTAILMENT_MODELS.english),
    multilingual: new OnDemand("entail", options.multilingual ?? ENTAILMENT_MODELS.multilingual),
  };

  /** Rejects if the model is not downloaded, or fails. */
  async function entail(pairs: Pair[], language: Language, signal?: AbortSignal): Promise<Entailment[]> {
    const local = models[language];
    const texts = pairs.map(({ premise, hypothesis }) => [premise, hypothesis]);
    return (await local.encode(texts, signal)).map((logits) => {
      // A model with two labels cannot tell a contradiction from a lack of support.
      const { entailment, neutral = logits.not_entailment, contradiction = -Infinity } = logits;
      if (entailment !== undefined && neutral !== undefined) return { entailment, neutral, contradiction };
      throw new Error(`${local.name} is not an entailment model: its labels are ${Object.keys(logits).join(", ")}`);
    });
  }

  return {
    ...models,
    prepare: (language: Language, onProgress: OnProgress, signal?: AbortSignal) =>
      models[language].prepare(onProgress, signal),
    entail,
    warm: () => models.english.warm(),
    close: async () => void (await Promise.all(Object.values(models).map((model) => model.close()))),
  };
}
