import { linesOf } from "../../evidence/lines.ts";
import { gapsOf } from "../../run/gaps.ts";
import { rankLedger } from "../../run/ranking.ts";
import type { Run } from "../../run/run.ts";
import { isMessage } from "../../text/passage.ts";
import { clip } from "../../text/phrases.ts";
import { changes } from "./changes.ts";
import { discussion } from "./discussion.ts";
import { isAnswer, rankLines } from "./signals.ts";
import { stated } from "./stated.ts";
import { bullets, section } from "./write.ts";

const ABOUT_MESSAGES = /slack|message|chat/i;

/** An answer in the sources' own sentences, cited. Empty if they do not answer the question, unless it must answer. */
export async function compose(run: Run, mustAnswer = false): Promise<string> {
  const ranking = await rankLedger(run);
  const { intent } = ranking.topic;
  const sources = [...run.state.ledger.values()];
  const lines = await rankLines(ranking, run.embedQuestion);
  if (!mustAnswer && !(await isAnswer(ranking, lines))) return "";
  if (!intent.change && !intent.people) return stated(run, ranking, lines).join("\n");
  const changed = intent.change ? changes(ranking, sources) : [];
  const written = lines.filter(({ source }) => !isMessage(source));
  const told =
    changed.length > 0 || !(mustAnswer || (await isAnswer(ranking, written))) ? [] : stated(run, ranking, written);
  const said = intent.people ? discussion(ranking, sources) : [];
  if (changed.length + told.length + said.length === 0) return "";
  const failures = gapsOf(run.state).filter((gap) => ABOUT_MESSAGES.test(gap));
  const why = failures.length > 0 ? asOneClause(failures) : "no message about it was found";
  return [
    section("What changed:", changed),
    intent.change && told.length > 0 ? "I could not find a record of a change." : "",
    section(said.length > 0 || intent.change ? "The documents say:" : "", told),
    section(intent.people ? "Who discussed it:" : "In messages:", said),
    intent.people && said.length === 0 ? `I could not determine who discussed it: ${why}.` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The fallback for a run whose model gives no answer. It accepts weaker matches, since the model's searches chose the passages. */
export async function quoteBest(run: Run): Promise<string> {
  const first = [...run.state.ledger.values()].slice(0, 3);
  return (await compose(run, true)) || bullets(first.flatMap((source) => linesOf(source).slice(0, 1))).join("\n");
}

/** Without stops or brackets, so that a server's words stay inside the sentence that reports them. */
function asOneClause(failures: string[]): string {
  return clip(
    failures
      .map((failure) => failure.replace(/(?<![.!?])[.!?]+$/, ""))
      .join("; ")
      .replace(/[.!?](?=\s)/g, ";")
      .replace(/[[\]]/g, ""),
    300,
  );
}
