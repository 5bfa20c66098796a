import { recounts } from "../../evidence/intent.ts";
import { linesOf } from "../../evidence/lines.ts";
import type { Source } from "../../log/result.ts";
import { rankLedger } from "../../run/ranking.ts";
import type { Run } from "../../run/run.ts";
import { isOld } from "../../text/passage.ts";
import { recount } from "./recount/recount.ts";
import { isAnswer, type RankedLine, rankLines } from "./signals.ts";
import { stated } from "./stated.ts";
import { bullets } from "./write.ts";

/** An answer in the sources' own sentences, cited. Empty if they do not answer the question, unless it must answer. */
export async function compose(run: Run, mustAnswer = false): Promise<string> {
  const ranking = await rankLedger(run);
  const ordinary = async (isWanted = (_: Source) => true) => {
    const lines = (await rankLines(ranking, run.embedQuestion)).filter(({ source }) => isWanted(source));
    // An old version, a draft or a comment may fit the question best, and still be the wrong answer.
    const inForce = lines.filter(
      (line) => holds(line) || ranking.question.toLowerCase().includes(line.statement.standing),
    );
    for (const some of [inForce, lines]) if (await isAnswer(ranking, some)) return stated(run, ranking, some);
    return mustAnswer ? stated(run, ranking, inForce.length > 0 ? inForce : lines) : [];
  };
  return recounts(ranking.topic.intent) ? recount(run, ranking, ordinary) : (await ordinary()).join("\n");
}

function holds({ passage, source, statement: { standing } }: RankedLine): boolean {
  return isOld(source) ? !passage.isOutdated : standing === "current" || standing === "unticked";
}

/** The fallback for a run whose model gives no answer. It accepts weaker matches, since the model's searches chose the passages. */
export async function quoteBest(run: Run): Promise<string> {
  const first = [...run.state.ledger.values()].slice(0, 3);
  return (await compose(run, true)) || bullets(first.flatMap((source) => linesOf(source).slice(0, 1))).join("\n");
}
