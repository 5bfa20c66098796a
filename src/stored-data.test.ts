import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { commandIn } from "./testing/command.ts";
import { fromRoot } from "./testing/harness.ts";
import { POSTGRES, runSql, startPostgres } from "./testing/postgres.ts";
import { installed } from "./testing/programs.ts";
import { scratch } from "./testing/scratch.ts";
import { served } from "./testing/served.ts";
import { localValues, refundPolicy, workplaceIn } from "./testing/stored-data/workplace.ts";

const MAILED = "mail: Closed on Monday\n";
const AN_HOUR = 3_600_000;
const postgresProgram = installed(POSTGRES);
let postgres;

beforeAll(async () => {
  postgres = postgresProgram && (await startPostgres(postgresProgram));
});
afterAll(() => postgres?.stop());

/**
 * A workplace whose home and database hold what the release stored, as if that was an hour ago.
 * `staleTerms` are altered in the index, as if the release had stemmed those words otherwise.
 */
async function restored(kind, staleTerms = []) {
  const fixtures = fromRoot(`src/testing/stored-data/8b70666/${kind}`);
  const database = kind === "postgres" ? await postgres.database() : undefined;
  const workplace = await workplaceIn(scratch(), database);
  const { root, config, env } = workplace;
  const values = localValues(workplace);
  const { madeAt, token, results } = JSON.parse(readFileSync(join(fixtures, "printed.json"), "utf8"));
  // A pause lapses after seven days.
  const shift = Date.now() - AN_HOUR - madeAt;
  const read = (file) =>
    readFileSync(join(fixtures, file), "utf8")
      .replace(/\{\{[\w.]+\}\}/g, (placeholder) => values[placeholder])
      .replace(/(?<="at":)\d{13}/g, (at) => `${Number(at) + shift}`);

  const altered = (sql, term) => sql.replace(new RegExp(`\\b${term}\\b`, "g"), `old${term}`);
  if (database) await runSql(database, staleTerms.reduce(altered, read("database.sql")));
  for (const file of readdirSync(fixtures, { recursive: true })) {
    if (!/^home.*\.(sql|txt)$/.test(file)) continue;
    const path = join(
      root,
      file.slice(0, -4).replace(/(?<=index\/)\w+/, (name) => values[`{{${name}}}`]),
    );
    mkdirSync(dirname(path), { recursive: true });
    if (file.endsWith(".txt")) writeFileSync(path, read(file));
    else {
      const db = new Database(path);
      db.exec(read(file));
      db.close();
      if (!file.includes("index")) continue;
      // Opened again, since a dump declares its full-text table behind the connection's back.
      const index = new Database(path);
      for (const term of staleTerms) index.exec(`UPDATE terms SET text = replace(text, '${term}', 'old${term}')`);
      index.close();
    }
  }

  const command = commandIn({}, env);
  const warrant = async (...args) => {
    const { stdout, stderr } = await command(
      ...args,
      "--json",
      ...(args[0] === "permissions" ? [] : ["--config", config]),
    );
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout);
  };
  const serve = async () => {
    const { send } = await served(workplace, "serve");
    const api = (path, body = undefined) =>
      send(`/api/runs${path}`, { body, headers: { authorization: `Bearer ${token}` } });
    const resultOf = async (run) => {
      await expect.poll(async () => (await api(`/${run}`)).body.result).toBeDefined();
      return (await api(`/${run}`)).body.result;
    };
    return { api, resultOf };
  };
  return { ...workplace, command, warrant, serve, results, sent: () => readFileSync(join(root, "sent.log"), "utf8") };
}

describe.for(["sqlite", ...(postgresProgram ? ["postgres"] : [])])("what release 8b70666 stored in %s", (kind) => {
  test("each run is listed, and shown with all that the release printed", async () => {
    const { warrant, command, config, results } = await restored(kind);
    const { finished, remembering, followUp, paused } = results;

    const listed = (await warrant("runs")).runs.map(({ run, status }) => [run, status]);
    expect(listed.reverse()).toEqual(Object.values(results).map(({ run, status }) => [run, status]));
    for (const result of [finished, remembering, followUp])
      expect(await warrant("show", result.run)).toMatchObject({ ...result, notices: [], actions: expect.any(Array) });
    expect((await warrant("show", remembering.run)).actions).toMatchObject([{ tool: "post__pin", outcome: "ok" }]);
    expect((await warrant("show", paused.run)).pending).toMatchObject(paused.pending);
    for (const flags of [[], ["--markdown"]])
      expect((await command("show", finished.run, "--config", config, ...flags)).stdout).toContain("have 45 days");
  });

  test("a paused run is approved, and its action is sent once", async () => {
    const { warrant, command, config, results, sent } = await restored(kind);

    expect(await warrant("approve", results.paused.run)).toMatchObject({
      status: "answered",
      actions: [{ tool: "post__mail", args: { text: "Closed on Monday" }, outcome: "ok" }],
    });
    expect((await command("approve", results.paused.run, "--config", config)).stderr).toContain("already finished");
    expect(sent()).toBe(MAILED);
  });

  test("a person's token signs them in, to follow up their follow-up and approve their paused run", async () => {
    const { serve, results, model, sent } = await restored(kind);
    const { api, resultOf } = await serve();
    const { finished, served, followUp, servedPaused } = results;

    expect(await resultOf(followUp.run)).toMatchObject(followUp);
    // With PostgreSQL the token is Ana's, and the command line's runs are not hers.
    expect((await api(`/${finished.run}`)).status).toBe(kind === "postgres" ? 404 : 200);

    const { body } = await api("", { question: "Remind me of the refund window.", follows: followUp.run });
    expect(await resultOf(body.run)).toMatchObject({ status: "answered", sources: [{ text: served.sources[0].text }] });
    for (const earlier of ["How long is the refund window?", "Parcels leave the warehouse on Tuesdays"])
      expect(JSON.stringify(model.requests[0].messages)).toContain(earlier);

    expect(await api(`/${servedPaused.run}/approve`, {})).toMatchObject({ status: 202 });
    expect(await resultOf(servedPaused.run)).toMatchObject({ status: "answered", actions: [{ outcome: "ok" }] });
    expect(sent()).toBe(MAILED);
  });

  test("the index keeps its vectors and its history, and adds to that history", async () => {
    const { warrant, root, embeddings } = await restored(kind);

    // No word is shared, so only a vector can find it.
    expect((await warrant("search", "money back")).hits[0].text).toContain("45 days");
    expect((await warrant("search", "canteen")).hits[0].text).toContain("closes at three");
    expect(JSON.stringify(embeddings.requests)).not.toMatch(/45 days|Tuesdays|closes at three/);

    const [refunds, plan] = [join(root, "handbook/refunds.md"), join(root, "plan.json")];
    writeFileSync(refunds, refundPolicy(60));
    writeFileSync(plan, JSON.stringify([{ tool: "docs__document_history", args: { ref: refunds } }]));
    const { run } = await warrant("plan", plan);
    const trace = JSON.stringify(await warrant("show", run));
    expect(trace).toMatch(/Was: Customers have 30 days[^"]*Now: Customers have 45 days/);
    expect(trace).toMatch(/Was: Customers have 45 days[^"]*Now: Customers have 60 days/);
  });

  test("the index gets today's terms, and needs no new vectors for that", async () => {
    const { warrant, embeddings } = await restored(kind, ["warehous", "close"]);

    expect((await warrant("search", "warehouse")).hits[0].text).toContain("Tuesdays");
    expect((await warrant("search", "closing")).hits[0].text).toContain("closes at three");
    expect(JSON.stringify(embeddings.requests)).not.toMatch(/45 days|Tuesdays|closes at three/);
  });

  test("a remembered permission covers its tool, and no other", async () => {
    const { warrant, sent } = await restored(kind);

    expect((await warrant("permissions")).servers).toMatchObject([{ tools: [{ tool: "pin", grant: "allow" }] }]);
    expect((await warrant("ask", "Pin the notice.")).status).toBe("answered");
    expect((await warrant("ask", "Mail the notice.")).status).toBe("paused");
    expect(sent()).toBe("pin: Closed on Monday\n");
  });
});
