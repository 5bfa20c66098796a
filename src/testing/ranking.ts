import { describe } from "vitest";
import { installed } from "./programs.ts";

/** The real models, as the config's `ranking`, which overrides the tests' WARRANT_EMBEDDINGS=off. */
export const RANKING = {
  model: installed("ranking"),
  multilingual: installed("multilingual-ranking"),
};

/** A suite that needs the real models. Where they are absent it is skipped, and says so. */
export const withRanking = describe.runIf(Object.values(RANKING).every(Boolean));
