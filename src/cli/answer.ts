import { describeAction } from "../log/actions.ts";
import { citedRefs } from "../log/cited.ts";
import { answerWithDoubts, DOUBTS } from "../log/doubt.ts";
import { excerptOf, NEAREST } from "../log/nearest.ts";
import type { Claim, Pending, Result, Source } from "../log/result.ts";
import { plainText } from "../text/markup.ts";
import { factsAbout } from "../text/passage.ts";
import { clip, exactly, printable } from "../text/phrases.ts";
import { painterFor, wrap } from "./terminal.ts";

const paint = painterFor(process.stdout);
const MOST_GAPS = 10;

/** The answer, then the list of its sources, which code writes and never the model. */
export function renderAnswer(result: Result): string {
  const { run, answer, claims, sources, nearest = [], gaps, notices, actions, status, pending } = result;
  if (status === "paused") {
    const decided = actions.filter(({ outcome }) => outcome !== "waiting");
    const settled = wrap(section("Actions", bullets(decided.map(describeAction))));
    return [settled, renderPending(run, pending)].filter(Boolean).join("\n\n");
  }
  const marked = printable(answerWithDoubts(result))
    .replace(/\[S\d+\]/g, (citation) => paint("cyan", citation))
    .replace(/\[unverified: [^[\]]*\]/g, (mark) => paint(styleOf(mark), mark));
  // A plan's answer already gives the reason for each step that failed.
  const actionLines = actions.map(({ reason = "", ...action }) =>
    describeAction(answer.includes(reason) ? action : { ...action, reason }),
  );
  const said = [answer, ...actions.map(({ reason }) => reason)].join("\n");
  const untold = gaps.filter((gap) => !said.includes(gap.slice(gap.indexOf(": ") + 1).trim()));
  const gapLines = bullets(untold.slice(0, MOST_GAPS));
  if (untold.length > MOST_GAPS) gapLines.push(`- and ${untold.length - MOST_GAPS} more, which --json lists`);
  return wrap(
    [
      marked,
      section("Actions", bullets(actionLines)),
      section("Sources", claims.length > 0 ? sources.map((source) => renderSource(source, claims)) : []),
      section(NEAREST, nearest.map(renderNearest)),
      section("Gaps", gapLines),
      section("Notices", bullets(notices)),
    ]
      .filter(Boolean)
      .join("\n\n"),
  );
}

export function renderPending(run: string, pending: Pending[]): string {
  const calls = pending.map(({ questionId, call, tool, args, reason, form }) => {
    const detail =
      form &&
      (form.mode === "url" ? `Open: ${printable(form.url)}` : `Form: ${exactly(form.requestedSchema.properties)}`);
    return [
      `${paint("cyan", pending.length > 1 ? `${call} ${questionId}` : call)} ${paint("bold", tool)} ${exactly(args)}`,
      wrap(printable(reason).replace(/^/gm, "   ")),
      detail && `   ${detail}`,
    ]
      .filter(Boolean)
      .join("\n");
  });
  const input = pending.some(({ form }) => form?.mode === "form") ? " --input '{…}'" : "";
  const one = pending.length > 1 ? "   (all of them, or one with --question ID)" : "";
  const named = pending.length === 1 ? ` --question ${pending[0]?.questionId}` : "";
  return [
    paint("bold", "Paused: a person must decide."),
    ...calls,
    `warrant approve ${run}${named}${input}${one}\nwarrant deny ${run}${named}`,
  ].join("\n\n");
}

/** A claim that could not be checked is not known to be wrong, so its mark has no warning colour. */
function styleOf(mark: string): Parameters<typeof paint>[0] {
  if (mark.startsWith(`[unverified: ${DOUBTS.unchecked};`)) return "bold";
  return [mark.startsWith(`[unverified: ${DOUBTS.contradicted};`) ? "red" : "yellow", "bold"];
}

const bullets = (items: string[]) => items.map((item) => `- ${printable(item)}`);

function section(title: string, lines: string[]): string {
  return lines.length > 0 ? [paint("bold", title), ...lines].join("\n") : "";
}

function about(source: Source): string {
  return printable([source.title, ...factsAbout(source)].filter(Boolean).join(" · "));
}

/** It has no id and no colour, so that it cannot be taken for a citation. */
function renderNearest(source: Source): string {
  const { ref, title } = source;
  const lines = [about(source), ref !== title && paint("dim", printable(ref)), printable(excerptOf(source))];
  return `- ${lines.filter(Boolean).join("\n  ")}`;
}

function renderSource(source: Source, claims: Claim[]): string {
  const { id, title } = source;
  // Skips a sentence that the claim already quotes in full.
  const relied = claims.flatMap(({ text, support = [] }) =>
    support.filter(({ source, sentence }) => source === id && !text.includes(clip(plainText(sentence), 2000))),
  );
  const refs = citedRefs(source, claims);
  const sentences = [...new Set(relied.map(({ sentence }) => `“${printable(clip(plainText(sentence), 300))}”`))];
  const lines = [
    `${paint("cyan", `[${id}]`)} ${about(source)}`,
    ...refs.map((each) => each !== title && paint("dim", each)),
    ...sentences,
  ];
  return lines.filter(Boolean).join("\n     ");
}
