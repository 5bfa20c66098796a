import { afterAll, expect, onTestFinished, test } from "vitest";
import { createWarrant } from "../../app/warrant.ts";
import { LocalModel } from "../../encoders/local.ts";
import { fromRoot } from "../../testing/harness.ts";
import { RANKING, withRanking } from "../../testing/ranking.ts";
import { scratch } from "../../testing/scratch.ts";

const HANDBOOK = {
  "us/leave.md": "# Leave\n\nEmployees get 15 days of paid vacation a year.",
  "uk/leave.md": "# Leave\n\nEmployees get 28 days of paid vacation a year.",
  "bikes.md": "# Bikes\n\nIf your bicycle is stolen from the garage, the building's insurer pays for a new one.",
  "lost.md": "# Lost property\n\nUmbrellas that are found in the lobby go to the front desk.",
  "sabbatical.md": "# Sabbatical\n\nAfter five years you may take a sabbatical of eight weeks. It is paid in full.",
  "client.md":
    "# Client settings\n\n- `maxRetryCount` is how often a failed request is sent again, and is 4 by default.\n- `maxPoolSize` is how many connections stay open, and is 20 by default.",
  "parking.md":
    "# Parking\n\nA parking permit costs $40 a month. However, electric cars park free.\n\n## Permits\n\nThe office manager approves parking permits.\n\n## Visitors\n\nVisitors use level 1, and sign in at the barrier.",
  "training.md": "# Training\n\nThe training budget is $900 a year. The head of your department approves courses.",
  "returns.md": "# Returns\n\nThese cannot be returned:\n\n- Gift cards\n- Opened software\n- Engraved items",
};

/** Asks the questions as one conversation, and gives the last result. */
function askerOf(config) {
  const warrant = createWarrant({ model: "quote", home: scratch(), ranking: RANKING, ...config });
  onTestFinished(() => warrant.close());
  return async (...questions) => {
    let result;
    for (const question of questions) result = await warrant.ask(question, { follows: result?.run }).result;
    expect(result.claims.filter(({ verdict }) => verdict !== "quoted")).toEqual([]);
    return result;
  };
}

withRanking("quote", () => {
  // Keeps the models loaded from test to test.
  const held = new LocalModel("rank", RANKING.model ?? "");
  afterAll(() => held.close());
  const handbook = async () => {
    await held.runtime();
    return askerOf({ docs: scratch(HANDBOOK) });
  };

  test.each([
    ["Someone stole my bike at work. Do I get a replacement?", "pays for a new one"],
    ["sabatical", "eight weeks"],
    ["maxRetryCount default", "is 4 by default"],
    ["What’s the training budget?", "$900"],
    ["How much is a parking permit?", "However, electric cars park free"],
    ["What can't be returned?", "These cannot be returned: Engraved items"],
  ])("answers %s", async (question, fact) => {
    expect((await (await handbook())(question)).answer).toContain(fact);
  });

  test("declines what only shares a word, and gives the nearest passages apart", async () => {
    const { status, claims, sources, nearest } = await (await handbook())("When was the company founded?");
    expect([status, claims, sources]).toEqual(["no_sources", [], []]);
    expect(nearest.map(({ title }) => title)).toContain("Lost property");
  });

  test("shows sources that disagree with what tells them apart, unless the question picks one", async () => {
    const ask = await handbook();
    const { answer } = await ask("How many vacation days do employees get?");
    expect(answer).toContain("us: Employees get 15 days");
    expect(answer).toContain("uk: Employees get 28 days");
    expect((await ask("How many vacation days do US staff get?")).answer).toMatch(/^(?!.*28).*15 days/s);
    expect((await ask("How many vacation days do UK staff get?")).answer).toMatch(/^(?!.*15).*28 days/s);
  });

  test("a follow-up keeps the subject, until it changes", async () => {
    const ask = await handbook();
    const [permit, budget] = ["How much is a parking permit?", "What is the training budget?"];
    expect((await ask(permit, "Who approves?")).answer).toMatch(/^(?!.*department).*office manager/s);
    expect((await ask(budget, "Who approves?")).answer).toMatch(/^(?!.*office manager).*head of your department/s);
    expect((await ask(permit, "How long is a sabbatical?")).answer).toMatch(/^(?!.*parking).*eight weeks/s);
    expect((await ask(permit, "Is there a dress code?")).status).toBe("no_sources");
    expect((await ask(permit, "Is there a pension?")).status).toBe("no_sources");
    expect((await ask(permit, "thanks", "Tell me more")).answer).toMatch(/^(?!.*\$40).*Visitors use level 1/s);
  });

  test("a short message is an answer, and so is the reply to a question", async () => {
    const message = (ts, text, more) => ({ type: "message", user: "U1", ts, text, ...more });
    const slack = scratch({
      "users.json": JSON.stringify([{ id: "U1", name: "ana", real_name: "Ana" }]),
      "channels.json": JSON.stringify([{ id: "C1", name: "general" }]),
      "general/2026-03-02.json": JSON.stringify([message("1772445600.000100", "The offsite is in Ghent.")]),
      "general/2026-05-04.json": JSON.stringify([
        message("1777888800.000100", "Which day is the fire drill?", { thread_ts: "1777888800.000100" }),
        message("1777888900.000100", "Thursday.", { thread_ts: "1777888800.000100" }),
      ]),
    });
    const ask = askerOf({ slack });
    expect((await ask("Where is the offsite?")).answer).toContain("Ghent");
    expect((await ask("When is the fire drill?")).answer).toContain("Thursday");
  });

  test("ranks what an MCP server gives", async () => {
    const RESULT = "The canteen opens at 8. Guests may borrow a laptop from reception for one day. Dogs stay outside.";
    const library = { command: "node", args: [fromRoot("src/testing/servers/library.mjs")], env: { RESULT } };
    const ask = askerOf({ mcpServers: { library: { ...library, trustHints: true } } });
    expect((await ask("Can a visitor borrow a computer?")).answer).toContain("borrow a laptop");
  });

  test("answers in other languages", async () => {
    const ask = askerOf({
      docs: scratch({
        "zh.md": "# 休假\n\n员工每年有十五天带薪年假。办公室早上九点开门。",
        "ko.md": "# 환불\n\n환불은 배송 후 30일 이내에 신청할 수 있습니다. 배송비는 3000원입니다.",
        "de.md": "# Reisen\n\nDienstreisen werden von der Teamleitung genehmigt. Die Kantine öffnet um acht Uhr.",
      }),
    });
    expect((await ask("员工每年有多少天年假？")).answer).toContain("十五天");
    expect((await ask("환불은 며칠 안에 신청해야 하나요?")).answer).toContain("30일");
    expect((await ask("Wer genehmigt eine Dienstreise?")).answer).toContain("Teamleitung");
    expect((await ask("Wie hoch ist das Gehalt eines Praktikanten in der Teamleitung von Berlin?")).status).toBe(
      "no_sources",
    );
  });
});

test("where the ranker cannot be had, it answers by words and says so", async () => {
  const ask = askerOf({ docs: scratch(HANDBOOK), ranking: { model: scratch() } });
  const { status, answer, notices } = await ask("What is the training budget?");
  expect([status, answer]).toEqual(["answered", expect.stringContaining("$900")]);
  expect(notices.join()).toMatch(/ranked by words alone.*must hold config.json/);
});
