import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { reading } from "../../../testing/reading.ts";

it("gives each value its path, and every digit", async () => {
  const json = '{"limits": {"upload": {"max": 25.10}}, // why\n"id": 12345678901234567891, "zones": ["eu", "us"],}';
  const said = ["limits.upload.max: 25.10", "id: 12345678901234567891", "zones: eu", "zones: us"];
  expect((await reading("a.json", json)).said).toEqual(said);
  expect(
    (await reading("a.yml", "limits:\n  upload: {max: 25.10}\nid: 12345678901234567891\nzones: [eu, us]")).said,
  ).toEqual(said);
});

it("quotes a record whole, from a list or from JSON Lines", async () => {
  const plans = [
    { name: "Basic", price: 10 },
    { name: "Pro", price: 25 },
  ];
  for (const [name, text] of [
    ["a.json", JSON.stringify({ plans })],
    ["a.jsonl", plans.map((plan) => JSON.stringify(plan)).join("\n")],
  ])
    expect((await reading(name, text)).said).toContain("name: Pro; price: 25");
  expect((await reading("a.yml", "plans:\n- name: Pro\n  zones: [eu]")).said).toContain("plans (Pro).zones: eu");
});

it("keeps the signs of a setting that looks like Markdown", async () => {
  const jobs = [
    { name: "sync", at: "*/5 * * * *" },
    { name: "docs", at: "*.md" },
  ];
  expect((await reading("a.json", JSON.stringify({ jobs }))).said).toContain("jobs (sync).at: */5 * * * *");
});

it("follows YAML's aliases, and keeps its comments apart", async () => {
  const { text } = await reading(
    "a.yml",
    "base: &b {tries: 3, wait: 1}\nlive:\n  <<: *b\n  # wait: 9\n  wait: 5\n---\nnext: no",
  );
  expect(text.split("\n\n").slice(2)).toEqual(["live.tries: 3", "[Comment: wait: 9]", "live.wait: 5", "next: no"]);
});

it("refuses aliases that multiply without end", async () => {
  const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`);
  await expect(reading("a.yml", ["a0: &a0 []", ...levels].join("\n"))).rejects.toThrow("over the limit");
});

it("reads an invalid file as lines, still without its credentials", async () => {
  for (const [name, text] of [
    ["a.json", '{"tries": 3\n"token": "sunflower"'],
    ["a.yml", "tries: {{ x }}\ntoken: sunflower"],
    ["a.yml", "tries: {{ x }}\nsecret: |\n  sunflower\nenv:\n- name: API_KEY\n  value: sunflower"],
  ]) {
    const read = await reading(name, text);
    expect(read.text).toContain("tries");
    expect(read.text).not.toContain("sunflower");
  }
});

it("cites the line of a passage's first value, and reads JSON and YAML alike", async () => {
  const leaves = fc.dictionary(fc.stringMatching(/^k[a-d]{1,6}$/), fc.nat(), { minKeys: 1, maxKeys: 90, size: "max" });
  await fc.assert(
    fc.asyncProperty(leaves, async (data) => {
      const source = JSON.stringify({ data }, null, 2);
      const { passages, said } = await reading("a.json", source);
      expect(said).toEqual((await reading("a.yaml", stringify({ data }))).said);
      for (const { text, anchor } of passages)
        expect(source.split("\n")[anchor.slice(1) - 1]).toContain(`"${/k\w+/.exec(text)}"`);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it.each([
  { db: { password: "this is the sunflower" } },
  { type: "service_account", private_key_id: "sunflower", private_key: "-----BEGIN PRIVATE KEY-----\nsunflower\n" },
  {
    mcpServers: {
      a: {
        args: ["--api-key", "sunflower"],
        env: { CRM: "sunflower81kd72hs0a" },
        headers: { Authorization: "Token sunflower" },
      },
    },
  },
  {
    env: [
      { name: "DB_PASSWORD", value: "sunflower" },
      { name: "MODE", value: "live" },
    ],
  },
  { env: [{ name: "API_TOKEN", value: "sunflower" }] },
  {
    users: [
      { id: "a", token: "sunflower" },
      { id: "b", token: "sunflower" },
    ],
  },
  { kind: "Secret", data: { db: "sunflower" } },
  { passwords: ["sunflower"], secrets: { crm: "sunflower" } },
  { url: "postgres://app:sunflower@db/main", environment: ["API_KEY=sunflower"] },
])("withholds the credential in %j", async (data) => {
  for (const read of [await reading("a.json", JSON.stringify(data)), await reading("a.yml", stringify(data))]) {
    expect(JSON.stringify(read)).not.toContain("sunflower");
    expect(read.meta.withheld).not.toEqual([]);
  }
});

it("reads nothing of a Slack export, wherever its files are", async () => {
  const day = JSON.stringify([{ type: "message", ts: "1714557600.000100", text: "Layoffs" }]);
  for (const text of [day, day.slice(0, -3), JSON.stringify([{ id: "G01AB", name: "layoffs", members: [] }])])
    expect(await reading("a.json", text)).toMatchObject({
      passages: [],
      meta: { leftOut: "slack" },
    });
});
