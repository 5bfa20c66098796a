import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Database from "libsql";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { openEmbedder } from "../encoders/embedder.ts";
import { embeddingsEndpoint, serve } from "../testing/embeddings.ts";
import { freePort, POSTGRES, runSql, startPostgres } from "../testing/postgres.ts";
import { installed } from "../testing/programs.ts";
import { scratch } from "../testing/scratch.ts";
import { openIndex } from "./index.ts";
import { MOST_AWAITED, SHARE } from "./meaning.ts";
import { sync } from "./sync.ts";

const program = installed(POSTGRES);
const postgres = program && (await startPostgres(program));
afterAll(() => postgres?.stop());

const TOPICS = [/refund|money back/, /shipping|parcel/];
const sourcesOf = (texts) =>
  Object.entries(texts).map(([key, parts]) => ({
    key,
    stamp: JSON.stringify(parts),
    read: () => ({ passages: [parts].flat().map((text) => ({ title: "", text })) }),
  }));
const many = (count, textOf) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`big/${n}`, textOf(n)]));

function open({ embeddings = false, ...place }) {
  const index = openIndex({ ...place, embedder: openEmbedder(embeddings) });
  onTestFinished(() => index.close());
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const scores = async (collections, query, more) =>
    (await index.search(collections, query, { limit: 10, onNotice, ...more })).map(({ key, score }) => [key, score]);
  const keys = async (...args) => (await scores(...args)).map(([key]) => key);
  const holding = async (texts, name = "test") => {
    const collection = index.collection(name);
    await sync(collection, sourcesOf(texts));
    return collection;
  };
  return { index, scores, keys, holding, notices };
}

describe.each(["SQLite", ...(postgres ? ["PostgreSQL"] : [])])("%s", (kind) => {
  const place = async () => ({ home: scratch(), database: kind === "SQLite" ? undefined : await postgres.database() });

  test("ids, accents, CJK and very long words match", async () => {
    const { holding, keys } = open(await place());
    const long = "x".repeat(3000);
    const docs = await holding({
      apart: "114 then POL",
      id: "POL-114 applies",
      fr: "Café\0",
      zh: "我们的退款政策",
      long,
    });
    expect(await keys([docs], "pol-114")).toEqual(["id", "apart"]);
    expect(await keys([docs], "cafe")).toEqual(["fr"]);
    expect(await keys([docs], "退款")).toEqual(["zh"]);
    expect(await keys([docs], long)).toEqual(["long"]);
  });

  test("a word finds its other forms and its compounds, in a folder of several languages", async () => {
    const { holding, keys } = open(await place());
    const docs = await holding({
      days: "Die Urlaubstage verfallen nicht.",
      claim: "Der Anspruch auf die Erstattung ist kurz.",
      yearly: "Die Jahresprämie wird im Mai gezahlt.",
      ru: "Сотрудники получают отпуск.",
      en: "Refunds are paid in May.",
    });
    expect(await keys([docs], "Urlaub")).toEqual(["days"]);
    expect(await keys([docs], "Prämien")).toEqual(["yearly"]);
    expect(await keys([docs], "Erstattungsansprüche")).toEqual(["claim"]);
    expect(await keys([docs], "отпуска")).toEqual(["ru"]);
    expect(await keys([docs], "refunded")).toEqual(["en"]);
  });

  test("a typo is mended to a word of the index, and a notice says so", async () => {
    const { holding, keys, notices } = open(await place());
    const docs = await holding({
      leave: "A sabbatical needs approval from management.",
      id: "POL-114 is the policy.",
      de: "Der Antrag auf die Erstattung ist kurz.",
    });
    expect(await keys([docs], "sabatical")).toEqual(["leave"]);
    expect(notices).toEqual(['Searched for "sabbatical", taking the query to have a typo.']);
    for (const typo of ["managemnt", "aprovals", "asbbatical"]) expect(await keys([docs], typo)).toEqual(["leave"]);
    expect(await keys([docs], "Erstatung")).toEqual(["de"]);
    for (const word of ["police", "115", '"sabatical"']) expect(await keys([docs], word)).toEqual([]);
  });

  test("a quoted phrase matches exactly, however many passages have its words", async () => {
    const { holding, keys, notices } = open(await place());
    const docs = await holding({
      ...many(200, () => "window refund, windows refunded"),
      exact: `${"Much else is said first. ".repeat(9)} The **Refund** [window](a.md) isn’t long.`,
      hamlet: "To be, or not to be",
      zh: "这只小猫很好",
    });
    for (const query of ['"refund window"', "“refund window isn't”", 'Is the "refund window" refunded?'])
      expect(await keys([docs], query)).toEqual(["exact"]);
    for (const query of ['"not to be"', "to be or not to be"]) expect(await keys([docs], query)).toEqual(["hamlet"]);
    expect(await keys([docs], "「猫」")).toEqual(["zh"]);
    for (const query of ['"refund windows long"', "who is it", "?", '""'])
      expect(await keys([docs], query)).toEqual([]);
    expect(await keys([docs], '"not to be"', { keyPrefix: "big/" })).toEqual([]);
    expect(notices).toEqual([]);

    expect((await keys([docs], 'How long is the "return period"?'))[0]).toBe("exact");
    expect(notices).toEqual([expect.stringMatching(/^No passage has the exact words/)]);
  });

  test("no query is read as syntax", async () => {
    const { holding, keys } = open(await place());
    const docs = await holding({ a: "refund" });
    const syntax = fc.constantFrom('"', "'", "\\", "NEAR(", " NOT ", "title:", ":*", "\0", "^", "&!");
    const parts = fc.array(fc.oneof(fc.string({ unit: "binary" }), syntax), { maxLength: 6 });
    const property = fc.asyncProperty(parts, async (drawn) => {
      expect(await keys([docs], `refund ${drawn.join("")}`)).toEqual(["a"]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test("scores depend on the collections asked for, and not on how they are divided", async () => {
    const { holding, scores } = open(await place());
    const small = await holding({ a: "refund window", e: "window" }, "small");
    const alone = await scores([small], "refund window");
    const large = await holding({ b: "refund", c: "refund refund fee", d: "shipping" }, "large");
    expect(await scores([small], "refund window")).toEqual(alone);
    const whole = await holding({
      a: "refund window",
      b: "refund",
      c: "refund refund fee",
      d: "shipping",
      e: "window",
    });
    expect(await scores([small, large], "refund window")).toEqual(await scores([whole], "refund window"));
  });

  test("any history of edits leaves the index that a fresh one would be", async () => {
    const { holding, index } = open(await place());
    const text = fc.array(fc.constantFrom("refund", "window", "fee"), { minLength: 1, maxLength: 3 });
    const parts = fc.array(
      text.map((words) => words.join(" ")),
      { maxLength: 3 },
    );
    const edited = index.collection("edited");
    let fresh = 0;
    const property = fc.asyncProperty(fc.dictionary(fc.constantFrom("a", "b", "c"), parts), async (texts) => {
      await sync(edited, sourcesOf(texts));
      const all = (collection) => collection.match(["refund", "window", "fee"], 20);
      expect(await all(edited)).toEqual(await all(await holding(texts, `fresh ${fresh++}`)));
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("a section that is cut between two terms of a query outranks one that holds only one", async () => {
    const { holding, keys } = open(await place());
    const docs = await holding({ a: ["refund", "other"], b: ["window", "other"], cut: ["refund", "window"] });
    expect(await keys([docs], "refund window")).toEqual(["cut", "cut", "a", "b"]);
  });

  test("by meaning too, a passage gains from its neighbours", async () => {
    const { holding, keys } = open({ ...(await place()), ...(await embeddingsEndpoint(TOPICS)) });
    const docs = await holding({ a: ["refund", "shipping"], b: ["refund", "a refund"] });
    expect((await keys([docs], "money back")).slice(0, 3)).toEqual(["b", "b", "a"]);
  });

  test("a key prefix finds what better matches elsewhere would crowd out, by words and by meaning", async () => {
    const { holding, keys, index } = open({ ...(await place()), ...(await embeddingsEndpoint(TOPICS)) });
    const docs = await holding({ ...many(500, (n) => `refund refund ${n}`), "small/1": "one refund among many words" });
    expect(await keys([docs], "refund", { keyPrefix: "small/" })).toEqual(["small/1"]);
    await index.embed();
    expect(await keys([docs], "money back", { keyPrefix: "small/" })).toEqual(["small/1"]);
  });

  test("sync reads only what changed, drops what is gone, and retries what failed", async () => {
    const { holding, keys } = open(await place());
    const docs = await holding({ same: "kept", edited: "stale", gone: "stale" });
    const fail = () => Promise.reject(new Error("locked"));
    const sources = (read) => [
      { key: "same", stamp: '"kept"', read: fail },
      { key: "edited", stamp: "2", read },
    ];
    expect(await sync(docs, sources(fail))).toEqual([{ key: "edited", reason: "locked" }]);
    expect(await keys([docs], "stale kept")).toEqual(["same"]);
    const passages = [{ title: "", text: "fresh" }];
    expect(
      await sync(
        docs,
        sources(() => ({ passages, meta: { n: 1 } })),
      ),
    ).toEqual([]);
    expect(await docs.passages("edited")).toEqual(passages);
    expect(await docs.metas()).toEqual(new Map([["edited", { n: 1 }]]));
  });

  test.each([0, 1.5])(
    "meaning finds other words, and nothing for an unrelated question (offset %s)",
    async (offset) => {
      const { holding, keys, index } = open({ ...(await place()), ...(await embeddingsEndpoint(TOPICS, offset)) });
      const docs = await holding({ a: "refund", b: "shipping" });
      expect(await index.embed()).toEqual({ missing: 0 });
      expect(await keys([docs], "money back")).toEqual(["a"]);
      expect(await keys([docs], "volcano")).toEqual([]);
    },
  );

  test("a search waits for a few missing vectors, so it gives what a finished index does", async () => {
    const { holding, scores, index, notices } = open({ ...(await place()), ...(await embeddingsEndpoint(TOPICS)) });
    const docs = await holding({ old: "shipping" });
    await index.embed();
    await sync(docs, sourcesOf({ old: "shipping", ...many(300, (n) => `note ${n}`), new: "refund window" }));
    const first = await scores([docs], "money back");
    expect(first.map(([key]) => key)).toEqual(["new"]);
    await index.embed();
    expect(await scores([docs], "money back")).toEqual(first);
    expect(notices).toEqual([]);
  });

  test("vectors that another process left unmade are noticed", async () => {
    const where = await place();
    const { holding, keys } = open({ ...where, ...(await embeddingsEndpoint(TOPICS)) });
    const docs = await holding({ a: "shipping" });
    expect(await keys([docs], "parcel")).toEqual(["a"]);
    await open(where).holding({ a: "shipping", b: "refund" });
    expect(await keys([docs], "money back")).toEqual(["b"]);
  });

  test("a new stamp alone keeps an item's passages", async () => {
    const docs = await open(await place()).holding({ a: "refund" });
    await sync(docs, [{ key: "a", stamp: "touched", read: () => ({ stamp: "touched, same bytes" }) }]);
    expect(await docs.stamps()).toEqual(new Map([["a", "touched, same bytes"]]));
    expect(await docs.passages("a")).toEqual([{ title: "", text: "refund" }]);
  });

  test("vectors outlive edits and renames, belong to their model, and go with their passage", async () => {
    const { script, embeddings } = await embeddingsEndpoint(TOPICS);
    const where = await place();
    const { holding, index } = open({ ...where, embeddings });
    const docs = await holding({ a: ["refund", "fee"], b: "shipping" });
    await sync(index.collection("kept", { searched: false }), sourcesOf({ a: "earlier" }));
    await index.embed();
    await sync(docs, sourcesOf({ a: ["refund", "no fee"], renamed: "shipping" }));
    await index.embed();
    expect(script.texts.map((text) => text.trim())).toEqual(["refund", "fee", "shipping", "no fee"]);

    const other = open({ ...where, embeddings: { ...embeddings, model: "other" } });
    expect(await other.index.collection("test").vectors.countMissing(other.index.embedder.model)).toBe(3);
    await sync(docs, []);
    expect(await docs.vectors.exist(index.embedder.model)).toBe(false);
  });

  test("an abort keeps what is done", async () => {
    const { script, embeddings } = await embeddingsEndpoint(TOPICS);
    const { holding, index } = open({ ...(await place()), embeddings });
    await holding(many(100, (n) => `refund ${n}`));
    const stop = new AbortController();
    script.before = () => script.texts.length && new Promise(() => stop.abort());
    expect(await index.embed(() => {}, stop.signal)).toEqual({ missing: 36 });
    script.before = () => {};
    expect(await index.embed()).toEqual({ missing: 0 });
    expect(script.texts).toHaveLength(100);
  });
});

test("with too many vectors missing, searches go wholly by words and say so, until questions have made them", async () => {
  const { script, embeddings } = await embeddingsEndpoint(TOPICS);
  const home = scratch();
  const texts = { a: "refund", b: "money", ...many(MOST_AWAITED + SHARE + 200, (n) => `note ${n}`) };
  const ask = async () => {
    const { holding, keys, index, notices } = open({ home, embeddings });
    const docs = await holding(texts);
    // The work goes on while a question is answered. Holding it up shows what the question itself waited for.
    let release;
    await index.catchUp(({ done, total }) => {
      if (total > MOST_AWAITED && done >= SHARE) script.before = () => new Promise((resolve) => (release = resolve));
    }, new AbortController().signal);
    const found = await keys([docs], "money back");
    await index.close();
    script.before = () => {};
    release?.();
    return { found: found.sort(), notices };
  };
  const byWords = { found: ["b"], notices: [expect.stringMatching(/by words alone.*warrant index/)] };
  expect([await ask(), await ask(), await ask()]).toEqual([byWords, byWords, { found: ["a", "b"], notices: [] }]);
});

test("once a question has run out of time for the vectors, its searches do not wait again", async () => {
  const { script, embeddings } = await embeddingsEndpoint(TOPICS);
  const { holding, keys, index, notices } = open({ home: scratch(), embeddings });
  const docs = await holding({ a: "refund" });
  const deadline = new AbortController();
  script.before = () => new Promise(() => deadline.abort());
  await index.catchUp(() => {}, deadline.signal);
  expect(await keys([docs], "refund")).toEqual(["a"]);
  expect(notices).toEqual([expect.stringContaining("Not every passage is embedded")]);
});

test("a query that the endpoint refuses goes by words, and says why", async () => {
  const { script, embeddings } = await embeddingsEndpoint(TOPICS);
  const { holding, keys, index, notices } = open({ home: scratch(), embeddings });
  const docs = await holding({ a: "refund" });
  await index.embed();
  script.refusals.push([401, {}], [401, {}]);
  expect(await keys([docs], "refund")).toEqual(["a"]);
  expect(notices).toEqual([expect.stringMatching(/by words alone.*failed: 401/)]);
});

test("a write waits for another process's, and searches go on meanwhile", async () => {
  const home = scratch();
  const { holding, keys } = open({ home });
  const docs = await holding({ a: "refund" });
  const [file] = readdirSync(join(home, "index")).filter((name) => name.endsWith(".db"));
  const other = new Database(join(home, "index", file));
  onTestFinished(() => other.close());
  other.exec("BEGIN IMMEDIATE");
  const writing = docs.put([{ key: "b", stamp: "1", passages: [{ title: "", text: "refund" }] }]);
  expect(await keys([docs], "refund")).toEqual(["a"]);
  other.exec("COMMIT");
  await writing;
  expect(await keys([docs], "refund")).toEqual(["a", "b"]);
});

test("an endpoint's refusal is a problem that holds no key", async () => {
  const url = await serve((request, response) => response.writeHead(401).end(`Bad ${request.headers.authorization}`));
  const { holding, index } = open({ home: scratch(), embeddings: { url, model: "m", apiKey: "sk-secret" } });
  await holding({ a: "refund" });
  expect(await index.embed()).toEqual({
    missing: 1,
    problem: expect.stringMatching(/failed: 401 Bad Bearer \[secret\]$/),
  });
});

test("a bad database URL and a dead server each give one line with no password", async () => {
  expect(() => openIndex({ home: scratch(), database: "user:hunter2@host" })).toThrow(/^The database URL must look/);
  const { holding } = open({ home: scratch(), database: `postgres://me:hunter2@127.0.0.1:${await freePort()}/db` });
  await expect(holding({})).rejects.toThrow(/^Cannot use PostgreSQL at [\d.:]+\/db: connect ECONNREFUSED [\d.:]+$/);
});

test.runIf(postgres)("a missing extension, a wrong password and a newer format are each named", async () => {
  const database = await postgres.database();
  const use = (url) => open({ home: scratch(), database: url }).holding({});
  await runSql(
    database,
    `CREATE USER plain PASSWORD 'right'; GRANT CREATE ON DATABASE ${database.split("/").pop()} TO plain`,
  );
  await expect(use(database.replace(/\/\/.*@/, "//plain:right@"))).rejects.toThrow(/it needs pgvector/);
  await expect(use(database.replace(/\/\/.*@/, "//plain:wrong@"))).rejects.toThrow(/authentication failed/);
  await Promise.all([use(database), use(database)]);
  await runSql(database, "UPDATE warrant_index.format SET version = 99");
  await expect(use(database)).rejects.toThrow(/newer Warrant/);
});
