import { resolve } from "node:path";
import { digestOf } from "../../../base/digest.ts";
import type { Index } from "../../../search/index.ts";
import { type SyncEntry, sync } from "../../../search/sync.ts";
import type { Progress } from "../../built-in.ts";
import { withhold } from "../../credentials/withhold.ts";
import { type Channel, type ChannelKind, isCalled, titleOf } from "../channel.ts";
import { siteOf } from "../permalink.ts";
import type { Visit, Workspace } from "../workspace.ts";
import { type Chunk, chunksOf, monthTerm } from "./conversations.ts";
import { type Archive, findArchive } from "./files.ts";
import { findMessages, findThread, keyOf } from "./find.ts";
import { readExport } from "./read.ts";

export type ExportOptions = {
  /** A zip or a folder. */
  export: string;
  /** The TEAM of TEAM.slack.com, which an export does not state. */
  workspace?: string;
  index: Index;
};

/** Metadata stored with each channel, and once for the export as a whole. */
type ExportMeta = { channel?: Channel; months?: string[]; gaps: string[]; notices?: string[] };

/** Raise it when messages are rendered or grouped differently, and exports are read again. */
const FORMAT = 5;
/** The item that is written last, so its stamp says that the whole export is indexed. */
const WHOLE = "whole export";
const GAPS_NAMED = 10;

export function exportedWorkspace(options: ExportOptions, kinds: ChannelKind[]): Workspace {
  const path = resolve(options.export);
  const site = siteOf(options.workspace);
  findArchive(path);
  // Each set of channel kinds has its own collection, so private messages never reach a run that may not read them.
  const stored = options.index.collection<Chunk, ExportMeta>(`slack:${kinds.join()} ${site} ${path}`);
  const closing = new AbortController();
  let latest: Promise<ExportMeta[]> | undefined;

  async function update(onProgress?: (progress: Progress) => void, signal?: AbortSignal): Promise<ExportMeta[]> {
    const archive = findArchive(path);
    const stamp = digestOf([FORMAT, archive.stamp]);
    if ((await stored.stamps()).get(WHOLE) !== stamp) {
      const report = (done: number, total: number) => onProgress?.({ label: "Slack", done, total });
      const stop = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
      const [failure] = await sync(stored, await entriesOf(archive, site, kinds, stamp), report, stop);
      if (failure) {
        await stored.remove([WHOLE]);
        throw new Error(`Could not index the Slack export: ${failure.reason}`);
      }
    }
    return [...(await stored.metas()).values()];
  }

  /** Updates are queued, and one that failed is tried again by the next caller. */
  function queue(work: () => Promise<ExportMeta[]>): Promise<ExportMeta[]> {
    const turn = (latest ?? Promise.resolve()).then(work, work);
    latest = turn;
    turn.catch(() => {
      if (latest === turn) latest = undefined;
    });
    return turn;
  }

  const notes = () => latest ?? queue(update);

  const channels = async () => (await notes()).flatMap(({ channel }) => channel ?? []);

  const visit: Visit = {
    channels: async () => ({ channels: await channels(), gaps: [] }),
    channel: async (given) => (await channels()).find((each) => isCalled(each, given)),
    async search(query) {
      const all = await notes();
      const months = [...new Set(all.flatMap(({ months = [] }) => months))];
      const found = await findMessages({ index: options.index, stored, months }, query);
      return { ...found, gaps: gapsIn(all, query.channel?.id) };
    },
    async thread(address) {
      const gaps = gapsIn(await notes(), address.channel);
      return { passages: await findThread(stored, address), gaps };
    },
  };

  return {
    visit: () => visit,
    async refresh(onProgress, signal) {
      const all = await queue(() => update(onProgress, signal));
      const notices = all.flatMap((each) => each.notices ?? []);
      return { gaps: gapsIn(all), ...(notices.length > 0 && { notices }) };
    },
    async close() {
      closing.abort();
      await Promise.allSettled([latest]);
    },
  };
}

async function entriesOf(
  archive: Archive,
  site: string,
  kinds: ChannelKind[],
  stamp: string,
): Promise<SyncEntry<Chunk, ExportMeta>[]> {
  const { channels, gaps, history } = await readExport(await archive.open(), site, kinds);
  const read = async (channel: Channel) => {
    const { messages, gaps } = await history(channel);
    const months = [...new Set(messages.map(({ passage }) => monthTerm(passage.date)))];
    const purpose = await withhold(channel.purpose ?? "");
    const kinds = new Set(purpose.kinds);
    for (const { passage } of messages) {
      const safe = await withhold(passage.text);
      passage.text = safe.text;
      for (const kind of safe.kinds) kinds.add(kind);
    }
    const notices = kinds.size ? [`Credentials in ${titleOf(channel)} were withheld: ${[...kinds].join(", ")}.`] : [];
    return {
      meta: { channel: { ...channel, purpose: purpose.text }, months, gaps, notices },
      passages: chunksOf(messages, site),
    };
  };
  return [
    ...channels.map((channel) => ({ key: keyOf(channel.id), stamp, read: () => read(channel) })),
    { key: WHOLE, stamp, read: () => ({ meta: { gaps }, passages: [] }) },
  ];
}

/** The gaps that affect one channel, or all of them. */
function gapsIn(notes: ExportMeta[], channelId?: string): string[] {
  const gaps = notes.flatMap(({ channel, gaps }) => (channelId && channel && channel.id !== channelId ? [] : gaps));
  const more = gaps.length - GAPS_NAMED;
  return more > 1 ? [...gaps.slice(0, GAPS_NAMED), `${more} more files of the Slack export could not be read.`] : gaps;
}
