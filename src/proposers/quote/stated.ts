import type { Ranking } from "../../evidence/relevance.ts";
import { queryOf } from "../../run/queries.ts";
import type { Run } from "../../run/run.ts";
import { chooseLines, furtherLines } from "./choose.ts";
import type { RankedLine } from "./signals.ts";
import { bullets } from "./write.ts";

/** What the sources now say, as bullets. */
export function stated({ state }: Run, { question, topic }: Ranking, lines: RankedLine[]): string[] {
  const [best] = lines;
  if (!best || !topic.intent.more) return bullets(chooseLines(question, lines, [...state.ledger.values()]), question);
  const reading = [...state.calls.values()].find(
    ({ args, ended }) => !queryOf(args) && ended?.found.includes(best.source.id),
  );
  const said = state.exchanges.map(({ answer }) => answer).join("\n");
  return bullets(furtherLines(best, state.sources(reading?.ended?.found ?? []), said));
}
