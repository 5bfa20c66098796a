import fc from "fast-check";
import { expect, test } from "vitest";
import { authorOf, renderMessage } from "./render.ts";

const nameOf = (id) => ({ U1: "Ada Byron", C1: "general" })[id];
const render = (message) => renderMessage(message, nameOf);
const mrkdwn = (text) => ({ type: "mrkdwn", text });
const section = (...elements) => ({ type: "rich_text_section", elements });
const plain = (text) => ({ type: "text", text });

test.each([
  ["<@U1> and <@U9> in <#C1|> or <#C9|old>", "@Ada Byron and @U9 in #general or #old"],
  ["<!here> <!subteam^S1|@ops> <!date^1^{date}|1 May>", "@here @ops 1 May"],
  ["<https://a.example/?x=1&amp;y=2|the plan>", "the plan (https://a.example/?x=1&y=2)"],
  ["<mailto:a@b.example|a@b.example> <https://a.example>", "a@b.example https://a.example"],
])("renders %s", (text, expected) => expect(render({ text })).toBe(expected));

test("what a person typed comes back as typed", () => {
  const typed = fc.string({ unit: fc.constantFrom("<", ">", "&", "@U1", "lt;", "amp;", "|", "a") });
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  fc.assert(
    fc.property(typed, (text) => render({ text: escaped(text) }) === text),
    { seed: 1 },
  );
});

test("rich text is read once, also under a summary", () => {
  const list = { type: "rich_text_list", elements: [section(plain("one")), section(plain("two"))] };
  const blocks = [{ type: "rich_text", elements: [section(plain("Ask "), { type: "user", user_id: "U1" }), list] }];
  expect(render({ text: "", blocks })).toBe("Ask @Ada Byron\n- one\n- two");
  expect(render({ text: "Ask <@U1|ada>\n1. one\n2. two", blocks })).toBe("Ask @Ada Byron\n1. one\n2. two");
  expect(render({ text: "Ask <@U1>", blocks })).toBe("Ask @Ada Byron\n- one\n- two");
  expect(render({ text: "New task", blocks })).toBe("New task\nAsk @Ada Byron\n- one\n- two");
});

test("reads an app's blocks and tables, without its buttons", () => {
  const blocks = [
    { type: "header", text: { type: "plain_text", text: "Alert" } },
    { type: "section", text: mrkdwn("Disk full"), fields: [mrkdwn("Host: db1")] },
    { type: "table", rows: [["a", "b"].map((text) => ({ type: "raw_text", text }))] },
    { type: "actions", elements: [{ type: "button", text: mrkdwn("Dismiss") }] },
  ];
  expect(render({ text: "Alert", blocks })).toBe("Alert\nDisk full\nHost: db1\n| a | b |\n| --- | --- |");
});

test("says whose words an attachment holds, and uses its fallback last", () => {
  const attachments = [{ author_name: "Bo", text: "Ship it", fallback: "unused" }, { fallback: "Build passed" }];
  expect(render({ attachments })).toBe("From Bo: Ship it\nBuild passed");
});

test("names a file, without the address that downloads it", () => {
  const files = [{ title: "Notes", preview: "Line one", url_private: "https://files.slack.com/f?t=secret" }];
  expect(render({ files })).toBe("File: Notes\nLine one");
});

test.each([
  [{ user: "U1" }, "Ada Byron"],
  [{ user: "U9", user_profile: { real_name: "A Guest" } }, "A Guest"],
  [{ user: "U9" }, "U9"],
  [{ subtype: "file_comment", comment: { user: "U1" } }, "Ada Byron"],
  [{ subtype: "bot_message", user: "U1", username: "Pager" }, "Pager"],
  [{ bot_id: "B1" }, "bot B1"],
])("the author of %j is %s", (message, author) => expect(authorOf(message, nameOf)).toBe(author));

test("struck text is marked, and other tildes are left", () => {
  expect(render({ text: "It is ~90 days~ 45, or ~5 to ~10. `~a~`" })).toBe("It is ~~90 days~~ 45, or ~5 to ~10. `~a~`");
  const blocks = [
    { type: "rich_text", elements: [section({ ...plain("90"), style: { strike: true } }, plain(" 45"))] },
  ];
  for (const text of ["", "90 45", "~90~ 45"]) expect(render({ text, blocks })).toBe("~~90~~ 45");
});

test("a pasted table has its header and its blank cells", () => {
  const cell = (text) => text && { type: "rich_text", elements: [section(plain(text))] };
  const rows = [
    ["Plan", "Note", "Fee"],
    ["A|B\nC", null, "5"],
  ].map((row) => row.map(cell));
  expect(
    render({ text: "Prices", attachments: [{ fallback: "[no preview]", blocks: [{ type: "table", rows }] }] }),
  ).toBe("Prices\n| Plan | Note | Fee |\n| --- | --- | --- |\n| A\\|B C |  | 5 |");
});

test.each([
  [{ name: "terms.pdf", filetype: "pdf" }, "File (not read): terms.pdf"],
  [{ title: "Runbook", filetype: "quip" }, "Canvas (not read): Runbook"],
  [{ title: "Log", preview: "One", lines_more: 9 }, "File (only its start was read): Log\nOne"],
  [{ id: "F1", mode: "hidden_by_limit" }, "File (not read)"],
])("says what was not read of %j", (file, text) => expect(render({ files: [file] })).toBe(text));
