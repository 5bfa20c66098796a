import { expect, it } from "vitest";
import { deskServer } from "../testing/desk.ts";
import { askScripted, call } from "../testing/harness.ts";
import { RANKING, withRanking } from "../testing/ranking.ts";
import { select, selectFromResult, tokensOf } from "./select.ts";

const QUESTION = "My grandma died, how many days can I take off?";
const ANSWER = "Paid bereavement leave lasts one week after the death of a grandparent.";
const filler = (at) =>
  `Pallet ${at} can take many days to come off the truck. ${"It is stacked in the yard. ".repeat(20)}`;
const passages = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: `S${at}`,
    tool: "t",
    ref: `${at}`,
    title: "Yard",
    text: filler(at),
  }));

/** A ranker that is unavailable, and counts the tokens that it was asked to read. */
function unavailable() {
  const rank = async (_, texts) => {
    rank.tokens += texts.join("").length / 4;
  };
  rank.tokens = 0;
  return rank;
}

it("asks for no ranking where everything fits", async () => {
  const rank = unavailable();
  expect(await selectFromResult(passages(5), QUESTION, "", rank)).toHaveLength(5);
  expect(await selectFromResult(passages(5), QUESTION, "days", rank)).toHaveLength(5);
  expect(rank.tokens).toBe(0);
});

it("has only a shortlist of a huge result ranked, and goes by words if it cannot be", async () => {
  const [rank, huge] = [unavailable(), passages(1000)];
  const shown = await select(huge, "pallet 777", 500, rank);
  expect(shown).toContain(huge[777]);
  expect(shown.reduce((sum, source) => sum + tokensOf(source), 0)).toBeLessThanOrEqual(500);
  expect(rank.tokens).toSatisfy((tokens) => tokens > 500 && tokens <= 8000);
});

withRanking("by meaning", () => {
  it("shows the model a hit that shares no word with the question", async () => {
    const finds = JSON.stringify(
      [...passages(12), { ref: "leave", title: "Leave", text: ANSWER }].map(({ ref, title, text }) => ({
        url: `https://example.com/${ref}`,
        title,
        text,
      })),
    );
    const script = [{ calls: [call("desk__search", { query: QUESTION })] }, { text: "" }];
    const toldWith = async (ranking) =>
      (
        await askScripted(
          script,
          { ranking, mcpServers: { desk: deskServer({ finds }).entry() } },
          { question: QUESTION },
        )
      ).told;
    expect(await toldWith(RANKING)).toContain(ANSWER);
    expect(await toldWith(false)).not.toContain(ANSWER);
  });
});
