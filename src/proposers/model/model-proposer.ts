import { intentOf } from "../../evidence/intent.ts";
import { fitTools } from "../../llm/fit-tools.ts";
import type { Model } from "../../llm/model.ts";
import { isOllama } from "../../llm/ollama.ts";
import { unknownPriceNotice } from "../../llm/prices.ts";
import { messageTokens } from "../../llm/size.ts";
import type { Menu, OfferedTool } from "../../log/events.ts";
import type { RunState } from "../../log/state.ts";
import { longestSilence, mayRetry } from "../../run/budget.ts";
import { CALL_TOOL } from "../../run/calls/own-tools.ts";
import { chooseMenu } from "../../run/menu/menu.ts";
import { gist, signatureOf } from "../../run/menu/slim.ts";
import { pleasantry } from "../../run/pleasantry.ts";
import { NO_TOKENS, type Proposer } from "../../run/proposer.ts";
import { clip } from "../../text/phrases.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { prefetch } from "./prefetch.ts";
import { bestPassages, startTranscript, type Transcript, transcriptOf } from "./transcript.ts";

export type ModelSettings = { contextTokens?: number; prefetch?: boolean };

// Estimates are raised by this factor, since JSON, code and numbers take more tokens than prose.
const MARGIN = 4 / 3;
const JSON_OVERHEAD = 1.1;
const CONTEXT_TOKENS = 128_000;
/** From this size of context on, the menu is not scaled down. */
const ROOMY_TOKENS = 16_000;
const FIRST_PASSAGE_TOKENS = 1500;
const RECALLED_PASSAGE_TOKENS = 8000;
/** A longer question is not repeated in the system prompt. If Ollama drops it, its token count shows that. */
const PINNED_QUESTION_LENGTH = 2000;

/** A language model as the proposer. */
export function modelProposer(model: Model, settings: ModelSettings = {}): Proposer {
  const windowOf = (state: RunState) =>
    Math.min(
      settings.contextTokens ?? CONTEXT_TOKENS,
      ...state.all("model_failed").flatMap(({ failure }) => failure.window ?? []),
    );
  return {
    name: model.name,
    cost: (tokens) => model.cost(tokens),
    model,
    // Its first turn takes about as long as servers take to start, so the two overlap.
    needsLiveTools: ({ opening }) => Boolean(opening?.earlier?.reads?.length),

    async groundwork(run) {
      const { calls, question, draft } = run.state;
      if (calls.size > 0 || !(await intentOf(question)).social)
        return { reads: await prefetch(run, settings.prefetch) };
      // The model has its turn all the same, since "ok" may take up something that it offered.
      return draft === undefined ? {} : { conclusion: pleasantry };
    },

    async prepare(run, budgetRoom, final) {
      const { state } = run;
      if (model.cost(NO_TOKENS) === null) await run.recordNotice(unknownPriceNotice(model.name));
      // The rest of the context is for the reply.
      const room = Math.min(budgetRoom, windowOf(state) * 0.85);
      const current = transcriptFor(model, state);
      const input = current && inputOf(state, current);
      if (input && input <= room) return input;

      const menu = final
        ? { tools: [], more: "" }
        : (menuInUse(state) ?? fitMenu(model.name, await chooseMenu(run, Math.min(1, room / ROOMY_TOKENS))));
      const spare = room / MARGIN - sizeOf(startTranscript(state, menu, [], final));
      const most = state.usage.steps === 0 ? FIRST_PASSAGE_TOKENS : RECALLED_PASSAGE_TOKENS;
      // Research goes on after a fresh start, so it leaves room for more results.
      const passages = await bestPassages(run, Math.min(spare * (final ? 0.85 : 0.6), most));
      await run.record(startTranscript(state, menu, passages, final));
      return inputOf(state, transcriptFor(model, state) as Transcript);
    },

    propose: (run, allowance, signal) =>
      model.complete({
        ...(transcriptFor(model, run.state) as Transcript),
        toolsOff: allowance.final,
        maxOutputTokens: Math.min(allowance.outputTokens, Math.max(256, windowOf(run.state) - allowance.inputTokens)),
        signal,
        // Ollama sends nothing while it loads a model or reads a prompt, which can take minutes.
        silenceMs: isOllama(model.name) ? undefined : longestSilence(run.state.budget),
        mayRetry: (waitMs, used) => mayRetry(run, allowance, waitMs, used),
        onText: (delta) => run.emit({ type: "text_streamed", delta }),
        onRetry: (reason, waitMs) => run.emit({ type: "model_retried", reason, waitMs }),
      }),
  };
}

/** Ollama drops the oldest messages to fit its window, but never the system prompt, so that holds the question too. */
function transcriptFor(model: Model, state: RunState): Transcript | undefined {
  const transcript = transcriptOf(state);
  if (!transcript || !isOllama(model.name)) return transcript;
  const question = JSON.stringify(clip(state.question, PINNED_QUESTION_LENGTH));
  return { ...transcript, system: `${transcript.system}\n\nThe user asked: ${question}` };
}

/** A fresh transcript keeps the menu, for the cache's sake, unless the window has since proved smaller. */
function menuInUse({ events }: RunState): Menu | undefined {
  const last = events.findLast((event) =>
    event.type === "transcript_started"
      ? event.blob?.menu.tools.length
      : event.type === "model_failed" && event.failure.window,
  );
  return last?.type === "transcript_started" ? last.blob?.menu : undefined;
}

function sizeOf(value: unknown): number {
  return estimateTokens(JSON.stringify(value));
}

/** The provider's own count for what it has seen, and a cautious estimate for what is new. */
function inputOf(state: RunState, transcript: Transcript): number {
  const counted = state.transcript.findLast((event) => event.type === "model_replied")?.tokens;
  if (!counted) return Math.ceil(sizeOf(transcript) * MARGIN);
  const added = transcript.messages.slice(transcript.messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const sinceCounted = counted.input + counted.output + (sizeOf(added) + 20 * added.length) * MARGIN;
  return Math.ceil(
    Math.max(
      sinceCounted,
      sizeOf([transcript.system, transcript.tools]) + messageTokens(transcript.messages) * JSON_OVERHEAD,
    ),
  );
}

const CALL_TOOL_BY_TEXT: OfferedTool = {
  ...CALL_TOOL,
  inputSchema: {
    ...CALL_TOOL.inputSchema,
    properties: { name: { type: "string" }, arguments: { type: "string", description: "A JSON object, as text." } },
  },
};

/** The menu as this model's provider accepts it. A tool that it would refuse is listed for `call_tool`, with the reason. */
export function fitMenu(modelName: string, menu: Menu): Menu {
  const callTool = fitTools(modelName, [CALL_TOOL]).tools.length > 0 ? CALL_TOOL : CALL_TOOL_BY_TEXT;
  const offered = menu.tools.map((tool) => (tool.name === CALL_TOOL.name ? callTool : tool));
  const { tools, setAside } = fitTools(modelName, offered);
  const lines = offered.flatMap(({ name, description, inputSchema }) => {
    const reason = setAside.find((tool) => tool.name === name)?.reason;
    if (!reason) return [];
    return `${name}${signatureOf(inputSchema, 6)}: ${gist(description, 70)} (set aside: ${reason})`.replace(
      /\s+/g,
      " ",
    );
  });
  return {
    tools,
    more: [menu.more, ...(lines.length > 0 ? ["Only through call_tool:", ...lines] : [])].join("\n").trim(),
  };
}
