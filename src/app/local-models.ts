import { resolve } from "node:path";
import type { Settings } from "../config/schema.ts";
import { type Entailer, openEntailer } from "../encoders/entail.ts";
import { openRanker, type Ranker } from "../encoders/meaning.ts";

/** Undefined if entailment is turned off. */
export function entailerFor({ entailment, root }: Settings): Entailer | undefined {
  if (entailment === false || (!entailment && process.env.WARRANT_ENTAILMENT === "off")) return undefined;
  return openEntailer(located(entailment, root));
}

/** Undefined if ranking is turned off. Whoever turns embeddings off wants no download, so that turns it off too. */
export function rankerFor({ ranking, embeddings, root }: Settings): Ranker | undefined {
  const isWordsOnly = embeddings === false || (!embeddings && process.env.WARRANT_EMBEDDINGS === "off");
  return ranking === false || (!ranking && isWordsOnly) ? undefined : openRanker(located(ranking, root));
}

function located(models: Record<string, string | undefined> = {}, root = ".") {
  return Object.fromEntries(
    Object.entries(models).map(([key, model]) => [key, model?.startsWith(".") ? resolve(root, model) : model]),
  );
}
