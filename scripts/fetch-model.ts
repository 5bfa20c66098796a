// Downloads the default models, and links each under `.cache` for the tests.
import { rmSync, symlinkSync } from "node:fs";
import { download, folderOf } from "../src/encoders/download.ts";
import {
  EMBEDDING_MODEL,
  ENTAILMENT_MODELS,
  MULTILINGUAL_EMBEDDING_MODEL,
  RANKING_MODELS,
} from "../src/encoders/models.ts";

for (const [link, model, job] of [
  [".cache/model", EMBEDDING_MODEL, "embed"],
  [".cache/multilingual-model", MULTILINGUAL_EMBEDDING_MODEL, "embedMultilingual"],
  [".cache/ranking", RANKING_MODELS.english, "rank"],
  [".cache/multilingual-ranking", RANKING_MODELS.multilingual, "rank"],
  [".cache/entailment", ENTAILMENT_MODELS.english, "entail"],
  [".cache/multilingual-entailment", ENTAILMENT_MODELS.multilingual, "entail"],
] as const) {
  await download(model, job, () => {});
  rmSync(link, { force: true });
  symlinkSync(folderOf(model), link);
}
