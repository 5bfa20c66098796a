// `quote` on the rows that are kept aside, or with HALF=tuning on the others. WORDS=1 turns the models off, and SHOW=1 prints the misses.
import { join } from "node:path";
import { createWarrant, type Result } from "../../src/index.ts";
import { answerSets, type Trial, WORK } from "../answer-sets.ts";
import { cacheRankings } from "../cached-models.ts";

type Outcome = "right" | "wrong" | "declined";

function outcomeOf({ answers, longest = Infinity }: Trial, { status, answer, sources }: Result): Outcome {
  if (status === "no_sources") return "declined";
  return answer.length < longest && answers?.(answer, sources[0]?.ref ?? "") ? "right" : "wrong";
}

export default async function measure(data: string): Promise<void> {
  cacheRankings();
  const table: Record<string, object> = {};
  for (const [name, trials] of Object.entries(answerSets(data, process.env.HALF !== "tuning"))) {
    const outcomes = new Map<Trial, Outcome>();
    let marked = 0;
    for (const docs of new Set(trials.map(({ docs }) => docs))) {
      const embeddings = process.env.WORDS ? false : undefined;
      const warrant = createWarrant({ docs, embeddings, model: "quote", store: "memory", home: join(WORK, "home") });
      await warrant.index();
      for (const trial of trials.filter((each) => each.docs === docs)) {
        let follows: string | undefined;
        for (const earlier of trial.before ?? []) follows = (await warrant.ask(earlier, { follows }).result).run;
        const result = await warrant.ask(trial.question, { follows }).result;
        const outcome = outcomeOf(trial, result);
        const isMarked = result.claims.some(({ verdict }) => verdict !== "quoted");
        outcomes.set(trial, outcome);
        marked += Number(isMarked);
        if (process.env.SHOW && (isMarked || outcome !== (trial.answers ? "right" : "declined")))
          console.log(
            `${outcome}${trial.answers ? "" : ", unanswerable"}: ${trial.question}\n${outcome === "declined" ? "" : `${result.answer}\n`}`,
          );
      }
      await warrant.close();
    }
    const share = (some: Trial[], outcome: Outcome) => {
      const { length } = some.filter((trial) => outcomes.get(trial) === outcome);
      return some.length > 0 ? `${(length / some.length).toFixed(2)} (${length} of ${some.length})` : "";
    };
    const [answerable, others] = [true, false].map((has) => trials.filter(({ answers }) => !!answers === has));
    table[name] = {
      right: share(answerable, "right"),
      "unanswerable, declined": share(others, "declined"),
      wrong: share(trials, "wrong"),
      "not all quoted": marked,
    };
  }
  console.table(table);
}
