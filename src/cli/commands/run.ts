import { createInterface } from "node:readline";
import { UsageError } from "../../base/errors.ts";
import { isRecord, parseJson } from "../../base/json.ts";
import { readJsonFile } from "../../config/file.ts";
import type { Answer } from "../../log/result.ts";
import { PlanRejected } from "../../proposers/plan/plan.ts";
import { readRun } from "../../run/reopen.ts";
import type { Options } from "../options.ts";
import { follow, withWarrant } from "../session.ts";
import { originOf, settingsFrom, settingsOfRun, withStore } from "../settings.ts";
import { isInteractive, painterFor, print, printJson, tell } from "../terminal.ts";

export async function ask(question: string, options: Options): Promise<void> {
  await withWarrant(await settingsFrom(options), (warrant) =>
    follow((person) => warrant.ask(question, { ...person, origin: originOf(options) }), options),
  );
}

/** A slash and one word. "/api/v2 is down: why?" and "/tmp is full: why?" are questions. */
const COMMAND = /^\/[\w?-]*$/;
const REPLIES: Record<string, string> = {
  "/help": [
    "Ask a question, then follow it up.",
    "/new   Starts a new conversation",
    "/help  Shows this",
    "/exit  Ends the chat, as does Ctrl-D",
  ].join("\n"),
  "/new": "The next question starts a new conversation.",
};

export async function chat(options: Options): Promise<void> {
  await withWarrant(await settingsFrom(options), async (warrant, signal) => {
    let follows: string | undefined;
    for await (const line of isInteractive() ? typedLines(signal) : createInterface({ input: process.stdin, signal })) {
      const question = line.trim();
      if (signal.aborted || /^\/?(exit|quit)$/.test(question)) break;
      if (!question) continue;
      const command = COMMAND.exec(question)?.[0];
      if (command === "/new") follows = undefined;
      if (command) {
        tell(REPLIES[command] ?? `There is no command ${command}. /help lists them.`);
        continue;
      }
      const result = await follow(
        (person) => warrant.ask(question, { ...person, follows, origin: originOf(options) }),
        options,
      );
      // A follow-up would miss whatever the paused run does once it resumes.
      if (result.status === "paused") break;
      follows = result.run;
    }
  });
}

/** Opens readline for one line at a time, so that a run's prompts can use the terminal in between. */
async function* typedLines(signal: AbortSignal): AsyncGenerator<string> {
  const paint = painterFor(process.stderr);
  const history: string[] = [];
  tell(paint("dim", "Ask a question, then follow it up. /help lists the commands, and Ctrl-D ends the chat."));
  while (!signal.aborted) {
    tell("");
    const input = createInterface({ input: process.stdin, output: process.stderr, history, signal });
    const line = await new Promise<string | undefined>((resolve) => {
      input.once("close", () => resolve(undefined)).question(paint("cyan", "> "), resolve);
    });
    input.close();
    if (line === undefined) return tell("");
    yield line;
  }
}

export async function plan(
  file: string,
  options: Options & { check?: boolean; onRefusal: "stop" | "skip" },
): Promise<void> {
  const steps = await readJsonFile(file);
  const { check, json, onRefusal } = options;
  await withWarrant(await settingsFrom(options), async (warrant) => {
    try {
      if (!check)
        return await follow(
          (person) => warrant.plan(steps, { ...person, onRefusal, origin: originOf(options) }),
          options,
        );
      await warrant.check(steps);
      return json ? printJson({ problems: [] }) : print("Every step is valid. Nothing was run.");
    } catch (error) {
      if (json && error instanceof PlanRejected) printJson({ problems: error.problems });
      throw error;
    }
  });
}

type ReopenOptions = Options & { question?: string; call?: string; input?: string; reason?: string; cancel?: boolean };

export async function reopen(verb: "approve" | "deny" | "resume", id: string, options: ReopenOptions): Promise<void> {
  const { call, reason, cancel } = options;
  const input = options.input === undefined ? undefined : formInput(options.input);
  const state = await withStore(options, (store) => readRun(store, id));
  const ruling = { questionId: options.question, call, input, reason, cancel, at: performance.timeOrigin };
  const settings = await settingsOfRun(state, originOf(options).options, true);
  await withWarrant(settings, (warrant) => follow((person) => warrant[verb](id, { ...person, ...ruling }), options));
}

function formInput(json: string): Answer["content"] {
  const input = parseJson(json);
  if (!isRecord(input)) throw new UsageError(`--input takes a JSON object, such as '{"confirm": true}'.`);
  return input as Answer["content"];
}
