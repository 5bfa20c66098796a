import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { UsageError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { openIndex } from "../../search/index.ts";
import { connect } from "../../testing/connect.ts";
import { scratch } from "../../testing/scratch.ts";
import { slackServer } from "./server.ts";

const DAY = 86_400;
const NEW_YEAR_2026 = 1_767_225_600;
const ts = (seconds) => `${NEW_YEAR_2026 + seconds}.000100`;
const said = (seconds, text, more = {}) => ({ type: "message", user: "U1", ts: ts(seconds), text, ...more });
const link = (seconds) => `https://team.slack.com/archives/C1/p${ts(seconds).replace(".", "")}`;

function filesOf(days, folder = "") {
  const all = {
    "channels.json": [
      { id: "C1", name: "general", purpose: { value: "News" } },
      { id: "C12", name: "café", is_archived: true },
    ],
    "users.json": [{ id: "U1", name: "ada", deleted: true, profile: { real_name: "Ada Byron" } }],
    ...days,
  };
  const bytes = (content) => (content instanceof Uint8Array ? content : strToU8(JSON.stringify(content)));
  return Object.fromEntries(Object.entries(all).map(([name, content]) => [folder + name, bytes(content)]));
}

const folderOf = (days) => scratch(filesOf(days));
const saved = (bytes) => join(scratch({ "export.zip": bytes }), "export.zip");

async function open(path, home = scratch(), reach = {}) {
  const index = openIndex({ home });
  onTestFinished(() => index.close());
  const server = slackServer({ export: path, workspace: "team", index, ...reach });
  const client = await connect(server);
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  const search = async (query, more) => (await call("search_messages", { query, ...more })).structuredContent.passages;
  const thread = async (ref) => (await call("get_thread", { ref })).structuredContent.passages;
  return { server, call, search, thread };
}

const texts = (passages) => passages.map(({ text }) => text);

const DEBATE = {
  "general/2026-01-01.json": [said(0, "Refunds in 30 days?", { thread_ts: ts(0) }), said(60, "Lunch is here")],
  "general/2026-01-02.json": [said(DAY, "Settled on 45", { thread_ts: ts(0) })],
};

test("cites a message by its permalink, and follows its thread across days", async () => {
  const { search, thread } = await open(folderOf(DEBATE));
  const ref = `${link(DAY)}?thread_ts=${ts(0)}&cid=C1`;
  expect(await search("settled")).toEqual([
    {
      ref,
      kind: "message",
      partOf: link(0),
      title: "#general",
      author: "Ada Byron",
      date: "2026-01-02",
      text: "Settled on 45",
    },
  ]);
  for (const each of [ref, link(DAY), link(0)]) {
    expect(texts(await thread(each))).toEqual(["Refunds in 30 days?", "Settled on 45"]);
  }
  expect((await search("lunch"))[0]).not.toHaveProperty("partOf");
});

test.each([
  ["Where is the offsite?", "The offsite is in Ghent."],
  ["where’s the ofsite", "The offsite is in Ghent."],
  ['"lunch is late"', "Lunch is late"],
  ["who is it", "Who is it?"],
  ["Antrag", "Die Anträge sind da"],
])("%s finds its own short message in a long conversation", async (query, text) => {
  const chat = ["Hi", "Late lunch", "Lunch is late", "Die Anträge sind da", "The offsite is in Ghent.", "Who is it?"];
  const day = chat.map((each, at) => said(each.startsWith("Die") ? 9000 : at, each));
  const { search } = await open(folderOf({ "general/2026-01-01.json": day }));
  expect(texts(await search(query))).toEqual([text]);
});

test("a conversation that holds all the words outranks a message that holds one", async () => {
  const day = [said(0, "Tent tent tent"), said(9000, "About the tent"), said(9060, "Its zip broke")];
  const { search } = await open(folderOf({ "general/2026-01-01.json": day }));
  expect(texts(await search("tent zip"))).toEqual(["About the tent", "Its zip broke", "Tent tent tent"]);
});

test("a long thread gives a few matching messages to a search, and all to get_thread", async () => {
  const day = Array.from({ length: 70 }, (_, n) => said(n, n === 55 ? "needle" : `hay ${n}`, { thread_ts: ts(0) }));
  const { search, thread } = await open(folderOf({ "general/2026-01-01.json": day }));
  expect(texts(await search("needle"))).toEqual(["needle"]);
  expect(await search("hay", { limit: 4 })).toHaveLength(4);
  expect(texts(await thread(link(55)))).toEqual(texts(day));
});

test("filters by channel and dates, however many better hits lie outside them", async () => {
  const { search, call } = await open(
    folderOf({
      "general/2026-01-01.json": Array.from({ length: 400 }, (_, n) => said(n * 2000, "budget")),
      "general/2026-02-01.json": [said(31 * DAY, "a late word on the yearly budget")],
      "cafe\u0301/2026-01-01.json": [said(5, "the budget for coffee beans")],
    }),
  );
  const february = { after: "2026-02-01", before: "2026-02-01", limit: 1 };
  expect(texts(await search("budget", february))).toEqual(["a late word on the yearly budget"]);
  expect(await search("yearly", { before: "2026-01-31" })).toEqual([]);
  expect(texts(await search("budget", { channel: "#Café" }))).toEqual(["the budget for coffee beans"]);
  expect(await search("coffee", { channel: "general" })).toEqual([]);
  expect((await call("list_channels")).content[0].text).toBe("#café (archived)\n#general: News");
});

test.each([
  ["search_messages", { query: "a", channel: "nope" }, "list_channels"],
  ["search_messages", { query: "a", after: "01/02/2026" }, "YYYY-MM-DD"],
  ["get_thread", { ref: "general" }, "not a Slack permalink"],
  ["get_thread", { ref: link(7) }, "No message"],
])("%s explains what is wrong with %j", async (name, args, advice) => {
  const result = await (await open(folderOf(DEBATE))).call(name, args);
  expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(advice) }] });
});

test("private channels and direct messages are read only when asked for, whatever was indexed before", async () => {
  const folder = folderOf({
    "channels.json": [
      { id: "C1", name: "general" },
      { id: "C2", name: "marked", is_private: true },
    ],
    "groups.json": [{ id: "G1", name: "board" }],
    "mpims.json": [{ id: "G2", name: "trio" }],
    "dms.json": [{ id: "D1", members: ["U1", "U2"] }],
    ...Object.fromEntries(
      ["general", "marked", "board", "trio", "D1"].map((name) => [`${name}/2026-01-01.json`, [said(0, "merger")]]),
    ),
  });
  const home = scratch();
  for (const [reach, titles] of [
    [{ private: true, direct: true }, ["#board", "#general", "#marked", "#trio", "@Ada Byron, @U2"]],
    [{ private: true }, ["#board", "#general", "#marked"]],
    [{ direct: true }, ["#general", "#trio", "@Ada Byron, @U2"]],
    [{}, ["#general"]],
  ]) {
    const { search, call } = await open(folder, home, reach);
    expect((await search("merger")).map(({ title }) => title).sort()).toEqual(titles);
    expect((await call("list_channels")).content[0].text.replaceAll(" (private)", "")).toBe(titles.join("\n"));
    expect(!(await call("get_thread", { ref: link(0).replace("C1", "G1") })).isError).toBe(reach.private === true);
    expect(!(await call("get_thread", { ref: link(0).replace("C1", "D1") })).isError).toBe(reach.direct === true);
  }
});

test("says so when private channels are asked of an export without them", async () => {
  const { server } = await open(folderOf(DEBATE), scratch(), { private: true });
  expect(await server.refresh(() => {})).toEqual({ gaps: [expect.stringContaining("no groups.json")] });
});

test("leaves out words that were taken back", async () => {
  const day = [said(0, "merger", { subtype: "message_deleted" }), said(1, "No merger")];
  const { search } = await open(folderOf({ "general/2026-01-01.json": day }));
  expect(texts(await search("merger"))).toEqual(["No merger"]);
});

test("a zip, a wrapped zip, a wrapped folder and UTF-16 files read as the folder does", async () => {
  const expected = await (await open(folderOf(DEBATE))).search("refunds settled lunch");
  expect(expected).toHaveLength(3);
  const utf16 = Object.entries(DEBATE).map(([name, day]) => [
    name,
    Buffer.from(`\ufeff${JSON.stringify(day)}`, "utf16le"),
  ]);
  for (const path of [
    saved(zipSync(filesOf(DEBATE))),
    saved(zipSync({ ...filesOf(DEBATE, "My export/"), "__MACOSX/My export/._channels.json": new Uint8Array(4) })),
    scratch(filesOf(DEBATE, "My export/")),
    folderOf(Object.fromEntries(utf16)),
  ]) {
    expect(await (await open(path)).search("refunds settled lunch")).toEqual(expected);
  }
});

test("an unchanged export is not read again, and a changed one is followed", async () => {
  const [folder, home] = [folderOf(DEBATE), scratch()];
  const [first, second] = [vi.fn(), vi.fn()];
  await (await open(folder, home)).server.refresh(first);
  const { server, search } = await open(folder, home);
  await server.refresh(second);
  expect(first).toHaveBeenCalled();
  expect(second).not.toHaveBeenCalled();

  rmSync(join(folder, "general/2026-01-02.json"));
  writeFileSync(join(folder, "general/2026-01-03.json"), JSON.stringify([said(2 * DAY, "Settled on 50")]));
  await server.refresh(second);
  expect(texts(await search("settled"))).toEqual(["Settled on 50"]);
});

test("an interrupted refresh is finished by the next call", async () => {
  const { server, search } = await open(folderOf(DEBATE));
  await expect(server.refresh(() => {}, AbortSignal.abort())).rejects.toThrow(/abort/);
  expect(await search("settled")).toHaveLength(1);
});

test("a broken day and a stray folder are gaps, each time, and the rest is read", async () => {
  const broken = { "general/2026-01-03.json": strToU8('[{"text": "cut'), "garbled/2026-01-01.json": [] };
  const { server, call } = await open(folderOf({ ...DEBATE, ...broken }));
  const { gaps } = await server.refresh(() => {});
  expect(gaps.toSorted()).toEqual([
    expect.stringContaining("1 of the Slack export's folders"),
    "Could not read general/2026-01-03.json in the Slack export: it is not valid JSON.",
  ]);
  expect(await server.refresh(() => {})).toEqual({ gaps });
  const { structuredContent } = await call("search_messages", { query: "settled" });
  expect(structuredContent).toMatchObject({ gaps, passages: [{ text: "Settled on 45" }] });
});

test.each([
  ["it does not exist", () => join(scratch(), "missing.zip")],
  ["it has no channels.json", () => scratch({ "notes.md": "" })],
  ["it has no channels.json", () => saved(zipSync({ "notes.md": new Uint8Array() }))],
  ["it holds several exports", () => scratch({ ...filesOf({}, "a/"), ...filesOf({}, "b/") })],
  ["not a zip file", () => saved("not a zip")],
  ["channels.json in the Slack export: it is not a list", () => folderOf({ "channels.json": {} })],
])("says of something that is no export: %s", async (reason, make) => {
  const error = await open(make())
    .then(({ server }) => server.refresh(() => {}))
    .catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(reason);
});

function zipThatDeclares(bytes) {
  const zip = Buffer.from(zipSync(filesOf({ ...DEBATE, "general/2026-01-03.json": new Uint8Array(300_000) })));
  const unpackedSizeOfLastEntry = zip.lastIndexOf("PK\x01\x02") + 24;
  zip.writeUInt32LE(bytes, unpackedSizeOfLastEntry);
  return saved(zip);
}

test("refuses a zip by the size that it declares, before unpacking it", async () => {
  const { server } = await open(zipThatDeclares(LIMITS.documentBytes + 1));
  await expect(server.refresh(() => {})).rejects.toThrow(/limit of 200 MB. Unpack it/);
});

test("stops unpacking a file that is larger than the zip declares", async () => {
  const { server, search } = await open(zipThatDeclares(10));
  expect(await server.refresh(() => {})).toEqual({ gaps: [expect.stringMatching(/01-03.json.*too many bytes/)] });
  expect(await search("settled")).toHaveLength(1);
});

test("every message is in exactly one conversation, which each of its links opens, in order", async () => {
  const message = fc.record({ at: fc.nat(20_000), parent: fc.option(fc.nat(2), { freq: 2 }) });
  const history = fc.uniqueArray(message, { selector: ({ at }) => at, minLength: 3, maxLength: 60, size: "max" });
  const property = fc.asyncProperty(history, async (messages) => {
    const threadOf = ({ parent }, n) => (parent === null || n < 3 ? {} : { thread_ts: ts(messages[parent].at) });
    const day = messages.map((each, n) => said(each.at, `${each.at}`, threadOf(each, n)));
    const { thread } = await open(folderOf({ "general/2026-01-01.json": day }));
    const conversations = new Map();
    for (const { at } of messages) {
      const times = texts(await thread(link(at))).map(Number);
      expect(times).toContain(at);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      conversations.set(times.join(), times);
    }
    expect([...conversations.values()].flat()).toHaveLength(messages.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test.each([
  ["folder", folderOf],
  ["zip", (days) => saved(zipSync(filesOf(days, "Grid export/")))],
])("reads every workspace of an Enterprise Grid export in a %s", async (_, pack) => {
  const day = (text, user = "U1") => [said(0, text, { user })];
  const { server, search } = await open(
    pack({
      "general/2026-01-01.json": day("budget shared"),
      "teams/east/channels.json": [
        { id: "C2", name: "general" },
        { id: "C12", name: "café" },
      ],
      "teams/east/groups.json": [{ id: "G1", name: "board" }],
      "teams/east/users.json": [{ id: "U2", real_name: "Bo East" }],
      "teams/east/general/2026-01-01.json": day("budget east", "U2"),
      "teams/east/board/2026-01-01.json": day("budget private"),
      "teams/west/channels.json": [{ id: "C3", name: "sales" }],
      "teams/west/sales/2026-01-01.json": day("budget west"),
      "teams/west/garbled/2026-01-01.json": day("budget stray"),
      "teams/north/groups.json": [],
    }),
  );
  expect((await server.refresh(() => {})).gaps).toEqual([
    expect.stringContaining("no teams/north/channels.json"),
    expect.stringContaining("1 of the Slack export's folders went unread"),
  ]);
  expect((await search("budget")).map(({ title, author, text }) => `${title} ${author}: ${text}`).sort()).toEqual([
    "#east/general Bo East: budget east",
    "#general Ada Byron: budget shared",
    "#sales Ada Byron: budget west",
  ]);
  expect(texts(await search("budget", { channel: "east/general" }))).toEqual(["budget east"]);
});
