import { UsageError } from "../../base/errors.ts";
import { describeAction } from "../../log/actions.ts";
import { answerWithDoubts } from "../../log/doubt.ts";
import { NEAREST } from "../../log/nearest.ts";
import type { Result, Source } from "../../log/result.ts";
import { summaryOf } from "../../log/store.ts";
import { readRun } from "../../run/reopen.ts";
import { factsAbout } from "../../text/passage.ts";
import { clip, localTime, printable } from "../../text/phrases.ts";
import { renderAnswer, renderPending } from "../answer.ts";
import type { Options } from "../options.ts";
import { withStore } from "../settings.ts";
import { print, printJson, table, tell } from "../terminal.ts";
import { renderTrace } from "../trace.ts";

export async function runs(options: Options & { limit: number }): Promise<void> {
  const { limit, json } = options;
  const listed = (await withStore(options, (store) => store.list({ limit }))).map(summaryOf);
  if (json) return printJson({ runs: listed });
  if (listed.length === 0) return tell('No runs yet. Try: warrant ask "QUESTION" --docs FOLDER');
  const when = (started: string) => localTime(started).slice(0, 16);
  const room = Math.max(30, (process.stdout.columns || 160) - 46);
  print(
    table(
      listed.map(({ run, started, status, question }) => [run, when(started), status, printable(clip(question, room))]),
    ),
  );
}

export async function show(run: string, options: Options & { markdown?: boolean }): Promise<void> {
  const { json, markdown } = options;
  const state = await withStore(options, (store) => readRun(store, run));
  const { events, result, usage } = state;
  if (markdown) {
    if (!result) throw new UsageError(`Run ${run} has no answer to export yet.`);
    return print(renderMarkdown(state.question, result));
  }
  const pending = state.pending;
  if (json)
    return printJson({
      ...summaryOf({ run, first: events[0], last: events.at(-1) }),
      pending,
      usage,
      ...result,
      events,
    });
  const ending = result
    ? renderAnswer(result)
    : pending.length > 0
      ? renderPending(run, pending)
      : `If it is no longer going: warrant resume ${run}`;
  print(`${renderTrace(run, events)}\n\n${ending}`);
}

export async function forget(run: string, options: Options): Promise<void> {
  if (!(await withStore(options, (store) => store.forget(run))))
    throw new UsageError(`There is no run "${run}". \`warrant runs\` lists them.`);
  tell(`Run ${run} is erased.`);
}

/** A run as a standalone document: the answer, then each cited passage in full. */
export function renderMarkdown(question: string, result: Result): string {
  const { run, status, sources, nearest = [], gaps, notices, actions } = result;
  const list = (title: string, items: string[]) =>
    items.length > 0 && `## ${title}\n\n${items.map((item) => `- ${literal(item)}`).join("\n")}`;
  const passage = ({ id, title, ref, text, ...facts }: Source) => {
    const place = /^https?:\/\/[^\s<>]+$/.test(ref) ? `<${ref}>` : literal(ref);
    const about = [place, ...factsAbout(facts).map(literal)].join(" · ");
    return `### ${id}\n\n**${literal(title)}**\n\n${about}\n\n${inert(text).replace(/^/gm, "> ")}`;
  };
  const passages = (title: string, all: Source[]) =>
    all.length > 0 && [`## ${title}`, ...all.map(passage)].join("\n\n");
  const linked = inert(answerWithDoubts(result)).replace(
    /\\\[(S\d+)\\\]/g,
    (_, id) => `[\\[${id}\\]](#${id.toLowerCase()})`,
  );
  const sections = [
    `# ${literal(question)}`,
    linked,
    list("Actions", actions.map(describeAction)),
    list("Gaps", gaps),
    list("Notices", notices),
    passages("Sources", sources),
    passages(NEAREST, nearest),
    `Warrant run ${run}: ${status}.`,
  ];
  return printable(sections.filter(Boolean).join("\n\n"));
}

/** Keeps lists, tables and emphasis, but no HTML, image or link. */
function inert(markdown: string): string {
  return markdown.replace(/[\\<[\]]/g, "\\$&");
}

function literal(text: string): string {
  return inert(text.replace(/\s+/g, " ")).replace(/[*_`#]/g, "\\$&");
}
