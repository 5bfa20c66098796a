import { readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { UsageError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { openIndex } from "../../search/index.ts";
import { connect } from "../../testing/connect.ts";
import { pdf } from "../../testing/office.ts";
import { scratch } from "../../testing/scratch.ts";
import { docsServer } from "./server.ts";

async function serve(...folders) {
  const home = scratch();
  const index = openIndex({ home });
  onTestFinished(() => index.close());
  const server = docsServer({ folders, index });
  const client = await connect(server);
  const call = (name, args) => client.callTool({ name, arguments: args });
  const find = async (query, args) => (await call("semantic_search", { query, ...args })).structuredContent.passages;
  return { home, call, find, refresh: () => server.refresh(() => {}) };
}

const doc = (fields, body = "The refund window.") => `---\n${fields}\n---\n${body}`;
const statuses = (passages) => Object.fromEntries(passages.map(({ partOf, status }) => [basename(partOf), status]));

test("a passage carries its line, title, id and date, and no front matter", async () => {
  const policy = doc("ID: POL-114\neffective: 1 March 2024", "# Refunds\n\n## Window\n\nThirty days.");
  const folder = scratch({ "handbook/a.md": policy, "handbook/b.txt": "**Last updated:** May 2, 2023\n\nParking." });
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(folder);
  const { find, call } = await serve(join(folder, "handbook"));
  cwd.mockRestore();
  const passages = await find("POL-114");
  expect(passages).toEqual([
    {
      ref: "handbook/a.md:9",
      partOf: "handbook/a.md",
      title: "POL-114 Refunds › Window",
      text: "Thirty days.",
      date: "2024-03-01",
    },
  ]);
  expect(await find("parking")).toMatchObject([{ title: "b", date: "2023-05-02" }]);
  for (const ref of ["handbook/a.md:9", "handbook/a.md"]) {
    expect((await call("get_document", { ref })).structuredContent).toEqual({ passages });
  }
});

test("front matter that is malformed, or only looks like it, stays text", async () => {
  const { find } = await serve(scratch({ "a.md": doc("Parking is free."), "b.md": doc("rule: Parking: [a\nid: 7") }));
  expect(await find("parking")).toMatchObject(Array(2).fill({ text: expect.stringContaining("Parking") }));
});

test("the current version comes first, and old ones are found and marked", async () => {
  const folder = scratch({
    "a.md": doc("id: POL-1"),
    "b.md": doc("status: Superseded"),
    "c.md": "The refund window.",
    "Archive/d.md": "The refund window.",
    "z.md": doc("id: POL-2\nsupersedes: [pol-1, c.md]"),
  });
  const { find, refresh } = await serve(folder);
  const found = await find("refund window");
  expect(found[0].partOf).toBe(join(folder, "z.md"));
  expect(statuses(found)).toEqual({
    "a.md": "superseded",
    "b.md": "superseded",
    "c.md": "superseded",
    "d.md": "archived",
  });
  rmSync(join(folder, "z.md"));
  await refresh();
  expect(statuses(await find("refund"))).toEqual({ "b.md": "superseded", "d.md": "archived" });
});

test("a draft, a future version or an earlier one supersedes nothing", async () => {
  const version = (date, more = "") => doc(`id: POL-1\nsupersedes: POL-1\neffective: ${date}${more}`);
  const folder = scratch({
    "old.md": version("2020-01-01"),
    "now.md": version("2021-01-01"),
    "draft.md": version("2022-01-01", "\nstatus: draft"),
    "future.md": version("2999-01-01"),
  });
  expect(statuses(await (await serve(folder)).find("refund"))).toEqual({ "draft.md": "draft", "old.md": "superseded" });
});

test("hidden files, node_modules and links are neither searched nor read", async () => {
  const outside = scratch({ "secret.md": "refund" });
  const folder = scratch({ "a.md": "refund", ".b.md": "refund", ".git/c.md": "refund", "node_modules/d.md": "refund" });
  symlinkSync(outside, join(folder, "out"));
  symlinkSync(join(outside, "secret.md"), join(folder, "link.md"));
  const { find, call } = await serve(folder);
  expect(await find("refund")).toMatchObject([{ ref: join(folder, "a.md:1") }]);
  for (const path of [".b.md", "link.md", "out/secret.md", `../${basename(outside)}/secret.md`]) {
    expect((await call("get_document", { ref: `${folder}/${path}` })).isError).toBe(true);
  }
});

test("a running server notices edits, and a deleted file leaves nothing on disk", async () => {
  const folder = scratch({ "a.md": "Thirty days.", "b.md": "zanzibar" });
  const { find, home } = await serve(folder);
  expect(await find("zanzibar")).toHaveLength(1);
  writeFileSync(join(folder, "a.md"), "Ninety days.");
  rmSync(join(folder, "b.md"));
  const later = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  expect(await find("days zanzibar")).toMatchObject([{ text: "Ninety days." }]);
  const stored = readdirSync(join(home, "index")).map((name) => readFileSync(join(home, "index", name), "latin1"));
  expect(stored.join()).toContain("Ninety");
  expect(stored.join()).not.toMatch(/zanzibar/);
});

test("files that cannot be read are gaps where they may matter, and stop nothing", async () => {
  const folder = scratch({ "a.md": "refund", "binary.txt": "a\0\0\0\0\0\0b", "huge.md": "", "scan.pdf": "" });
  truncateSync(join(folder, "huge.md"), LIMITS.documentBytes + 1);
  const { call, refresh } = await serve(folder);
  const gaps = [/binary\.txt: /, /huge\.md: .*200 MB/, /scan\.pdf/].map((gap) => expect.stringMatching(gap));
  expect(await refresh()).toEqual({ gaps, unreadParts: [] });
  const search = async (query) => (await call("semantic_search", { query })).structuredContent;
  const notices = ["3 files could not be read; `warrant index` lists them."];
  expect(await search("refund")).toEqual({ passages: [expect.objectContaining({ text: "refund" })], notices });
  expect(await search("huge refund")).toMatchObject({ gaps: [gaps[1]], notices });
  expect(await search("parking")).toEqual({ passages: [], gaps });
});

test("collections are listed and can be chosen, and one inside another gives no doubles", async () => {
  const folder = scratch({ "a.md": "refund", "hr/b.md": "refund" });
  const { find, call } = await serve(folder, join(folder, "hr"));
  expect((await call("list_collections", {})).structuredContent.collections).toEqual([
    { name: folder, documents: 2 },
    { name: join(folder, "hr"), documents: 1 },
  ]);
  expect(await find("refund")).toHaveLength(2);
  expect(await find("refund", { collection: "hr" })).toHaveLength(1);
  expect((await call("semantic_search", { query: "refund", collection: "legal" })).isError).toBe(true);
});

test("a long document is read in parts, and says so", async () => {
  const folder = scratch({ "a.md": Array.from({ length: 450 }, (_, n) => `# H${n}\nText ${n}`).join("\n") });
  const { call } = await serve(folder);
  const read = async (ref) => (await call("get_document", { ref: join(folder, ref) })).structuredContent;
  expect((await read("a.md")).gaps).toEqual([expect.stringContaining("passages 0 to 399 of 450")]);
  expect((await read("a.md:200")).passages.at(-1).text).toBe("Text 449");
});

test("a missing folder is refused at once, with the fix", () => {
  const open = () => docsServer({ folders: [join(scratch(), "nowhere")], index: openIndex({ home: scratch() }) });
  expect(open).toThrow(UsageError);
  expect(open).toThrow(/nowhere: it does not exist.*--docs/);
});

test("a page that waits for OCR is a gap wherever its document is used, and a blank page is none", async () => {
  const folder = scratch({
    "lease.pdf": pdf([[["The rent is due monthly."]], "scan", [], "scan"]),
    "a.md": "Parking.",
  });
  const { call, refresh } = await serve(folder);
  const gapsOf = async (name, args) => (await call(name, args)).structuredContent.gaps;
  const gaps = [expect.stringMatching(/yet to read 2 pages of .*lease\.pdf/)];
  expect(await refresh()).toEqual({ gaps, unreadParts: [] });
  expect(await gapsOf("semantic_search", { query: "rent" })).toEqual(gaps);
  expect(await gapsOf("get_document", { ref: join(folder, "lease.pdf") })).toEqual(gaps);
  expect(await gapsOf("semantic_search", { query: "parking" })).toBeUndefined();
});

test("lists documents a page at a time, in all folders or one", async () => {
  const notes = Array.from({ length: 120 }, (_, n) => [`notes/${1000 + n}.md`, "A note."]);
  const folder = scratch({ ...Object.fromEntries(notes), "HR/old/leave.md": doc("title: Leave\ndate: 2020-01-02") });
  const { call } = await serve(folder, join(folder, "HR"));
  const list = async (args) => (await call("list_documents", args)).structuredContent;

  const first = await list({});
  const second = await list({ offset: first.nextOffset });
  expect([first.total, first.documents.length, second.nextOffset]).toEqual([121, 100, undefined]);
  expect(new Set([...first.documents, ...second.documents].map(({ ref }) => ref)).size).toBe(121);
  const leave = { ref: join(folder, "HR/old/leave.md"), title: "Leave", date: "2020-01-02", status: "archived" };
  for (const name of ["hr", "old/", "HR/old", join(folder, "HR")])
    expect(await list({ folder: name })).toEqual({ documents: [leave], total: 1 });
  for (const name of ["note", "leave.md", "/etc"])
    expect((await call("list_documents", { folder: name })).isError).toBe(true);
});

test("opens a document by its plain name, and lists those that share one", async () => {
  const folder = scratch({
    "money/refund_rules-v2.md": doc("id: POL-114\ntitle: Money back"),
    "uk/leave.md": "# Time off\n\nSee Money back.",
    "us/leave.md": "# Time off\n\nTen days.",
    "travel/README.md": "# Trips\n\nBy train.",
    "zh.md": "# 休假制度\n\n二十天。",
  });
  const { call } = await serve(folder);
  const open = async (ref) => basename((await call("get_document", { ref })).structuredContent.passages[0].partOf);

  for (const name of ["refund_rules-v2.md", "Refund Rules V2", "money back", "pol-114", "POL-114 Money back"])
    expect(await open(name)).toBe("refund_rules-v2.md");
  expect(await open("Travel")).toBe("README.md");
  expect(await open("US/leave")).toBe("leave.md");
  expect(await open("休假制度")).toBe("zh.md");
  for (const ref of ["leave", "LEAVE.md", "time off"]) {
    expect(await call("get_document", { ref })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/^2 documents.*\n.*uk\/leave.md\)\n.*us\/leave.md\)$/) }],
    });
  }
  for (const ref of ["money", "back", "", "../leave.md"])
    expect((await call("get_document", { ref })).content[0].text).toMatch(/^No indexed document/);
  expect((await call("document_history", { ref: "money back" })).isError).toBeUndefined();
});
