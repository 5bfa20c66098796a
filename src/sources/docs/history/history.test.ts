import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join, relative } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { openIndex } from "../../../search/index.ts";
import { connect } from "../../../testing/connect.ts";
import { openWarrant } from "../../../testing/harness.ts";
import { scratch } from "../../../testing/scratch.ts";
import { editsBetween, editsIn, writeEdit } from "../../../text/edits.ts";
import { docsServer } from "../server.ts";

const policy = (days, extra = "") =>
  `# Refund policy\n\nRefunds are given within ${days} days of delivery. Gift cards are excluded.\n\nWrite to support for help. ${extra}\n`;

function repository() {
  const root = scratch({ "docs/other.md": "# Other\n\nNothing here.", "private/.keep": "" });
  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: root },
    );
  git("init", "-q");
  const commit = (date, files = {}) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
    git("add", "-A");
    git("commit", "-qm", `Edit of ${date}`, "--date", `${date}T23:30:00-08:00`);
  };
  return { root, git, commit, docs: join(root, "docs") };
}

async function history(docs, name, home = scratch()) {
  const warrant = openWarrant({ docs, home });
  const { sources } = await warrant.plan([{ tool: "docs__document_history", args: { ref: join(docs, name) } }]).result;
  await warrant.close();
  return sources.map(({ date, text }) => [date, text]);
}

it("gives dated differences from git, through a rename, and none for a change of markup", async () => {
  const { git, commit, docs } = repository();
  commit("2024-01-05", { "docs/old.md": policy(60) });
  commit("2024-06-01", { "docs/old.md": policy(30) });
  git("mv", "docs/old.md", "docs/refunds é.md");
  commit("2025-02-02", { "docs/refunds é.md": policy("**30**") });
  commit("2025-03-03", { "docs/refunds é.md": policy(30, "Sale items are final.") });
  writeFileSync(join(docs, "refunds é.md"), policy(30));
  expect(await history(docs, "refunds é.md:3")).toEqual([
    [new Date().toLocaleDateString("sv"), "Removed: Sale items are final."],
    ["2025-03-03", "Added: Sale items are final."],
    [
      "2024-06-01",
      "Was: Refunds are given within 60 days of delivery.\nNow: Refunds are given within 30 days of delivery.",
    ],
  ]);
  const { answer, status } = await openWarrant({ docs }).ask("What changed in our refund policy?").result;
  expect([status, answer]).toEqual([
    "answered",
    expect.stringMatching(/2024-06-01, now: Refunds are given within 30 days.*Was: .*60 days/s),
  ]);
});

it("does not follow a file out of the folder, or run what the repository's config names", async () => {
  const { root, git, commit, docs } = repository();
  commit("2024-01-05", { "private/refunds.md": policy(60, "The secret margin is 40%.") });
  git("mv", "private/refunds.md", "docs/refunds.md");
  commit("2024-06-01", { "docs/refunds.md": policy(60) });
  for (const key of ["core.fsmonitor", "diff.external", "core.pager"]) git("config", key, `touch ${join(root, "ran")}`);
  expect(await history(docs, "refunds.md")).toEqual([]);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

it("withholds the credentials in old versions and in commits' subjects", async () => {
  const { git, commit, docs } = repository();
  commit("2024-01-05", { "docs/office.md": "Wifi password: sunflower" });
  writeFileSync(join(docs, "office.md"), "Ask at the desk.");
  git("commit", "-qam", "Change the wifi password to Tulip-2024");
  const plan = [{ tool: "docs__document_history", args: { ref: join(docs, "office.md") } }];
  const { sources } = await openWarrant({ docs }).plan(plan).result;
  expect(sources[0].text).toContain("Wifi password: [credential withheld]");
  expect(JSON.stringify(sources)).not.toMatch(/sunflower|Tulip/);
});

it("runs no git from among the documents", async () => {
  const { root, commit, docs } = repository();
  commit("2024-01-05", { "docs/refunds.md": policy(60) });
  commit("2024-06-01", { "docs/refunds.md": policy(30), "docs/git": `#!/bin/sh\ntouch ${join(root, "ran")}` });
  chmodSync(join(docs, "git"), 0o755);
  vi.stubEnv("PATH", [".", docs, process.env.PATH].join(delimiter));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await history(docs, "refunds.md")).toHaveLength(1);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

it("does not fetch a missing version by the repository's own command", async () => {
  const { root, git, commit, docs } = repository();
  commit("2024-01-05", { "docs/refunds.md": policy(60) });
  const blob = git("rev-parse", "HEAD:docs/refunds.md").toString().trim();
  commit("2024-06-01", { "docs/refunds.md": policy(30) });
  rmSync(join(root, ".git", "objects", blob.slice(0, 2), blob.slice(2)));
  const remote = { url: root, promisor: "true", uploadpack: `touch ${join(root, "ran")}; false` };
  for (const [key, value] of Object.entries(remote)) git("config", `remote.origin.${key}`, value);
  git("config", "protocol.file.allow", "always");
  await history(docs, "refunds.md");
  expect(existsSync(join(root, "ran"))).toBe(false);
});

it("does not merge again with the repository's own driver", async () => {
  const { root, git, commit, docs } = repository();
  commit("2024-01-05", { "docs/refunds.md": policy(60), ".gitattributes": "*.md merge=own" });
  git("checkout", "-qb", "side");
  commit("2024-02-01", { "docs/refunds.md": policy(60, "Sale items are final.") });
  git("checkout", "-q", "-");
  commit("2024-03-01", { "docs/refunds.md": policy(30) });
  git("merge", "-q", "side", "-m", "Merge");
  git("config", "merge.own.driver", `touch ${join(root, "ran")}`);
  git("config", "log.diffMerges", "remerge");
  const changes = await history(docs, "refunds.md");
  expect([existsSync(join(root, "ran")), changes.length]).toEqual([false, 2]);
});

it("gives what indexing saw where there is no git, follows a rename, and erases it with the file", async () => {
  const [docs, home] = [scratch({ "a.md": policy("sixtyseven") }), scratch()];
  expect(await history(docs, "a.md", home)).toEqual([]);
  writeFileSync(join(docs, "a.md"), policy(30));
  utimesSync(join(docs, "a.md"), new Date(2026, 4, 6), new Date(2026, 4, 6));
  const seen = await history(docs, "a.md", home);
  expect(seen).toEqual([["2026-05-06", expect.stringMatching(/^Was: .*sixtyseven.*\nNow: .*30 days/)]]);
  renameSync(join(docs, "a.md"), join(docs, "b.md"));
  expect(await history(docs, "b.md", home)).toEqual(seen);
  rmSync(join(docs, "b.md"));
  await history(docs, "b.md", home);
  expect(
    readdirSync(join(home, "index"))
      .map((name) => readFileSync(join(home, "index", name), "latin1"))
      .join(),
  ).not.toContain("sixtyseven");
});

it("accounts for every sentence that differs, once", () => {
  const sentences = fc.uniqueArray(
    fc
      .array(fc.constantFrom("fee", "day", "card", "30", "60", "not"), { minLength: 1, maxLength: 5 })
      .map((words) => words.join(" ")),
  );
  const property = fc.property(sentences, sentences, (before, after) => {
    const edits = editsIn({ text: editsBetween(before, after).map(writeEdit).join("\n"), status: "change" });
    expect(edits.flatMap(({ was }) => was ?? []).sort()).toEqual(before.filter((text) => !after.includes(text)).sort());
    expect(edits.flatMap(({ now }) => now ?? [])).toEqual(after.filter((text) => !before.includes(text)));
  });
  fc.assert(property, { seed: 1 });
});

/** Calls the server's tools as any MCP client does. */
async function server(docs, home = scratch()) {
  const index = openIndex({ home });
  onTestFinished(() => index.close());
  const builtIn = docsServer({ folders: [docs], index });
  const client = await connect(builtIn);
  const call = async (name, args) => {
    await builtIn.refresh(() => {});
    return client.callTool({ name, arguments: args });
  };
  const changes = async (args) =>
    (await call("document_history", args)).structuredContent.passages.map(
      ({ date, partOf, text }) => `${date} ${relative(docs, partOf)} ${text.split("\n")[0]}`,
    );
  return { call, changes };
}

it("gives a folder's changes by dates and by words, with those of added and deleted files", async () => {
  const { git, commit, docs } = repository();
  mkdirSync(join(docs, "people"));
  commit("2024-01-05", { "docs/refunds.md": policy(60), "docs/people/leave.md": "# Leave\n\nYou get 18 days off." });
  commit("2025-02-02", { "docs/people/leave.md": "# Leave\n\nYou get 20 days off.", "private/pay.md": "Pay is low." });
  commit("2025-12-31", { "docs/refunds.md": policy(30), "docs/people/gym.md": "# Gym\n\nWe pay for a gym." });
  git("rm", "-q", "docs/people/gym.md");
  git("mv", "docs/people/leave.md", "docs/people/holidays.md");
  commit("2026-03-03");
  const { call, changes } = await server(docs);
  const [deleted, added, refunds, leave] = [
    "2026-03-03 people/gym.md This document was deleted.",
    "2025-12-31 people/gym.md This document was added.",
    "2025-12-31 refunds.md Was: Refunds are given within 60 days of delivery.",
    "2025-02-02 people/holidays.md Was: You get 18 days off.",
  ];
  expect(await changes({})).toEqual([deleted, added, refunds, leave]);
  expect(await changes({ since: "2025-03", until: "2025" })).toEqual([added, refunds]);
  expect(await changes({ ref: join(docs, "people") })).toEqual([deleted, added, leave]);
  expect(await changes({ ref: "people/gym.md" })).toEqual([deleted, added]);
  expect(await changes({ query: "18 20" })).toEqual([leave]);
  expect(await changes({ query: "pay", since: "2026" })).toEqual([deleted]);
  for (const args of [{ ref: "../private" }, { ref: "nowhere" }, { since: "March" }, { since: "2026", until: "2025" }])
    expect((await call("document_history", args)).isError).toBe(true);
});

it("keeps out of a deleted file's history what was kept out of the index", async () => {
  const { git, commit, docs } = repository();
  commit("2024-01-05", { "docs/refunds.md": policy(60) });
  mkdirSync(join(docs, "hr"));
  const files = {
    "docs/office.md": "# Office\n\nWifi password: sunflower\n\nWe sit upstairs.",
    "docs/notes.txt": "ann lavender",
    "docs/.hidden.md": "The plan is marigold.",
    "docs/hr/.warrantignore": "pay.md",
    "docs/hr/pay.md": "Bob earns tulips.",
  };
  commit("2024-02-02", files);
  git("mv", "docs/notes.txt", "docs/logins.txt");
  commit("2024-03-03");
  git("rm", "-qr", "docs/office.md", "docs/logins.txt", "docs/.hidden.md", "docs/hr");
  commit("2024-04-04");
  const result = JSON.stringify(await (await server(docs)).call("document_history", {}));
  expect(result).toMatch(/We sit upstairs.*Credentials in [^"]*office.md were withheld/s);
  expect(result).not.toMatch(/sunflower|lavender|marigold|tulips|pay\.md/);
});

it("tells of a file that was deleted where there is no git, and not of one that was renamed or came back", async () => {
  const docs = scratch({ "gym.md": "We pay for a gym.", "a.md": policy(30) });
  const { changes } = await server(docs);
  expect(await changes({})).toEqual([]);
  rmSync(join(docs, "gym.md"));
  renameSync(join(docs, "a.md"), join(docs, "b.md"));
  expect(await changes({})).toEqual([`${new Date().toLocaleDateString("sv")} gym.md This document was deleted.`]);
  writeFileSync(join(docs, "gym.md"), "We pay for a gym.");
  expect(await changes({})).toEqual([]);
});

it("dates a passage by the commit of its text, unless that date could mislead", async () => {
  const { root, git, commit, docs } = repository();
  mkdirSync(join(docs, "archive"));
  commit("2024-01-05", { "docs/a.md": "Tents are renamed.", "docs/edited.md": "Tents are cheap." });
  git("mv", "docs/a.md", "docs/renamed.md");
  commit("2025-02-02", {
    "docs/archive/old.md": "Tents are old.",
    "docs/own.md": "Date: 2020-01-01\n\nTents are dated.",
  });
  writeFileSync(join(docs, "edited.md"), "Tents are dear.");
  const dates = async (folder) => {
    const { passages } = (await (await server(folder)).call("semantic_search", { query: "tents" })).structuredContent;
    return Object.fromEntries(passages.flatMap(({ partOf, date }) => (date ? [[relative(folder, partOf), date]] : [])));
  };
  expect(await dates(docs)).toEqual({ "renamed.md": "2024-01-05", "own.md": "2020-01-01" });
  const clone = scratch();
  git("clone", "-q", "--depth=1", `file://${root}`, clone);
  expect(await dates(join(clone, "docs"))).toEqual({ "own.md": "2020-01-01" });
});

it("compares a document with those that it supersedes, by id or by path", async () => {
  const version = (fields, days) => `---\n${fields.join("\n")}\n---\n${policy(days)}`;
  const docs = scratch({
    "first.md": version(["date: 2023-01-01"], 90),
    "second.md": version(["id: POL-2", "date: 2024-01-01", "supersedes: first.md"], 60),
    "third.md": version(["id: POL-3", "date: 2025-01-01", "supersedes: POL-2"], 30),
    "draft.md": version(["date: 2025-06-01", "supersedes: POL-3", "status: draft"], 7),
  });
  const { changes } = await server(docs);
  expect(await changes({ ref: join(docs, "third.md") })).toEqual([
    "2025-01-01 third.md Was: Refunds are given within 60 days of delivery.",
    "2024-01-01 third.md Was: Refunds are given within 90 days of delivery.",
  ]);
  expect(await changes({ until: "2024" })).toHaveLength(1);
});
