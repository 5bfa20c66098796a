import { fingerprintOf } from "../app/fingerprint.ts";
import { refreshIndex, refreshSources } from "../app/indexing.ts";
import { newRunId, openingFor } from "../app/opening.ts";
import { policyOf } from "../app/policy.ts";
import type { SharedParts } from "../app/shared.ts";
import { RunState } from "../log/state.ts";
import { Overtaken, summaryOf } from "../log/store.ts";
import { Permissions } from "../run/calls/permissions.ts";
import { onlyReads } from "../run/calls/traits.ts";
import { cutShort } from "../run/conclude.ts";
import { checkRules } from "../run/dead-rules.ts";
import { append } from "../run/journal.ts";
import { leftOutLine } from "../text/phrases.ts";
import { decider } from "./decisions.ts";
import { Dispatcher, type ServiceOptions } from "./dispatcher.ts";
import { LOCAL, Refused, type RunView, type Service, type SourcesView, validating } from "./service.ts";
import { watch } from "./watch.ts";

const RECENT = 50;

export async function openService(parts: SharedParts, options: ServiceOptions): Promise<Service> {
  const { queue, origin, onError } = options;
  const [store, proposer, { toolbox, builtIns }] = [parts.store(), await parts.proposer(), await parts.sources()];
  await checkRules(policyOf(parts.settings).rules, toolbox.connections);
  const dispatcher = new Dispatcher(parts, store, options);
  const { drivers } = dispatcher;
  const closing = new AbortController();
  const index: Pick<SourcesView, "indexing" | "gaps" | "skipped"> = { gaps: [], skipped: [] };

  async function readOwn(person: string, id: string): Promise<RunState> {
    const state = new RunState(id, await store.read(id));
    if (!state.opening || (state.opening.owner ?? LOCAL) !== person)
      throw new Refused("not_found", "There is no such run.");
    return state;
  }

  function viewOf({ id, events, pending, result }: RunState): RunView {
    return {
      ...summaryOf({ run: id, first: events[0], last: events.at(-1) }),
      pending,
      result: result && (drivers.unkeptResults.get(id) ?? result),
    };
  }

  await dispatcher.start();
  toolbox.start().catch(onError);
  const onProgress = (indexing: SourcesView["indexing"]) => Object.assign(index, { indexing });
  const show = ({ gaps, unreadParts, skipped = [] }: Awaited<ReturnType<typeof refreshSources>>) =>
    Object.assign(index, { gaps: [...gaps, ...unreadParts], skipped: skipped.map(leftOutLine) });
  // What was left out is shown at once, since the vectors and scans may take hours.
  refreshSources(builtIns, onProgress, closing.signal)
    .then(show)
    .then(() => refreshIndex(builtIns, onProgress, closing.signal))
    .then(show, onError)
    .finally(() => Object.assign(index, { indexing: undefined }));

  return {
    async start(person, { question, follows, readOnly }) {
      const before = follows === undefined ? undefined : await readOwn(person, follows);
      if (before && !before.result) throw new Refused("conflict", "The run that this follows has not ended.");
      const opening = validating(() => openingFor(question, proposer, parts.settings.budget, before));
      const state = new RunState(newRunId());
      await dispatcher.admit(state.id);
      try {
        const fingerprint = origin ? fingerprintOf(state.id, parts.settings, proposer.name) : undefined;
        const started = { ...opening, owner: person, readOnly, origin, fingerprint };
        await append(store, state, started);
        await dispatcher.dispatch(state.id, started);
      } catch (error) {
        dispatcher.release(state.id);
        throw error;
      }
      return state.id;
    },

    decide: decider(store, dispatcher, readOwn),

    async cancel(person, id) {
      if ((await readOwn(person, id)).result) throw new Refused("conflict", "The run has already ended.");
      await drivers.stop(id);
      // A driver in another process sees the cancellation at its next append, which precedes any tool call.
      for (let state = await readOwn(person, id); !state.result; state = await readOwn(person, id)) {
        await cutShort(store, state, "stopped", "The run was cancelled.").catch(
          (error) => error instanceof Overtaken || Promise.reject(error),
        );
      }
    },

    async list(person, { limit, paused }) {
      const listed = await store.list({ limit, paused, owner: person });
      // A run whose terminal was killed at the prompt never logged its pause.
      const recent = paused && person === LOCAL ? await store.list({ limit: RECENT, owner: person }) : [];
      const atPrompt = recent.filter(({ last }) => last.type !== "run_paused").map(summaryOf);
      return [...listed.map(summaryOf), ...atPrompt.filter(({ status }) => status === "paused")]
        .sort((a, b) => b.started.localeCompare(a.started))
        .slice(0, limit);
    },
    read: async (person, id) => viewOf(await readOwn(person, id)),

    async *watch(person, id, after, signal) {
      await readOwn(person, id);
      yield* watch(store, drivers, id, after, signal);
    },

    async sources() {
      const permissions = new Permissions(parts.home);
      const servers = toolbox.connections.map((connection) => {
        const tools = toolbox.toolsOf(connection);
        return {
          alias: connection.spec.alias,
          tools: tools.length,
          reads: tools.filter((tool) => onlyReads(tool, permissions)).length,
          outage: connection.outage,
        };
      });
      return { model: proposer.name, servers, ...index };
    },

    async close() {
      closing.abort();
      await queue?.close();
      await drivers.stopAll();
    },
  };
}
