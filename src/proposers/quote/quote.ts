import type { Reply } from "../../log/events.ts";
import { onlyReads } from "../../run/calls/traits.ts";
import { followUpReads } from "../../run/follow-up.ts";
import { pleasantry } from "../../run/pleasantry.ts";
import { codeProposer, type Groundwork } from "../../run/proposer.ts";
import { queryArgumentOf } from "../../run/queries.ts";
import { topicOf } from "../../run/ranking.ts";
import type { Run } from "../../run/run.ts";
import { searches } from "../../run/searches.ts";
import { compose } from "./compose.ts";

/** The keyless proposer: it searches every source, follows what it finds, and answers in the sources' own sentences. */
export const quote = codeProposer("quote", groundwork, reply);

/** It calls only tools that are known to read, so it has a person review the searches that merely claim to. */
async function groundwork(run: Run): Promise<Groundwork> {
  if (run.state.turns.length > 0) return {};
  if ((await topicOf(run)).intent.social) return { conclusion: pleasantry };
  return { reviews: run.toolbox.tools.filter(queryArgumentOf) };
}

async function reportUnsearched({ toolbox, permissions, recordGap }: Run): Promise<void> {
  for (const connection of toolbox.connections) {
    const searchable = toolbox.toolsOf(connection).filter(queryArgumentOf);
    const [first] = searchable;
    if (!first || searchable.some((tool) => onlyReads(tool, permissions))) continue;
    const fix = `If so, add "readOnly": ${JSON.stringify([first.definition.name])} to it in the config.`;
    await recordGap(
      `The server ${connection.spec.alias} was not searched, because ${first.name} is not known to only read. ${fix}`,
    );
  }
}

async function reply(run: Run, final: boolean): Promise<Reply> {
  const { length: turn } = run.state.turns;
  if (turn === 0) await reportUnsearched(run);
  const calls = final ? [] : ((await [searches, followUpReads][turn]?.(run)) ?? []);
  if (calls.length > 0)
    return { calls: calls.map((call, at) => ({ id: String(at), ...call })), stop: "done", text: "" };
  if (!run.rank) await run.recordNotice("Passages were ranked by words alone. The ranking model is turned off.");
  return { calls: [], stop: "done", text: (await compose(run)) || "I could not find it." };
}
