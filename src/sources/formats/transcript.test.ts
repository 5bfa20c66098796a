import { expect, it } from "vitest";
import { reading } from "../../testing/reading.ts";

const cues = (texts, mark = ".") =>
  texts
    .map(
      (text, at) =>
        `${at + 1}\n01:${`${at}`.padStart(2, "0")}:05${mark}000 --> 01:${`${at + 1}`.padStart(2, "0")}:04${mark}000\n${text}\n`,
    )
    .join("\n");

it.each([
  [
    "a.vtt",
    `WEBVTT\n\nNOTE not said\n\n${cues(["<v Ana Roy>We will not</v>", "<v Ana Roy>ship R&amp;D. The plan: wait.</v>", "<v Bo>Fine.</v>"])}`,
  ],
  [
    "a.srt",
    cues(["Ana Roy: We will <i>not</i>", "ship R&D.\nThe plan: wait.", "Bo: Fine."], ",").replaceAll("\n", "\r\n"),
  ],
])("joins the cues of %s into each speaker's sentences", async (name, text) => {
  const { said, passages } = await reading(name, text);
  expect(said).toEqual(["Ana Roy: We will not ship R&D.", "Ana Roy: The plan: wait.", "Bo: Fine."]);
  expect(passages[0].anchor).toBe("#t=01:00:05");
});

it("cites each passage by the time of its first sentence", async () => {
  const { passages } = await reading(
    "a.srt",
    cues(Array.from({ length: 50 }, (_, at) => `Ana: Point ${at} is long enough to fill several passages.`)),
  );
  expect(passages.length).toBeGreaterThan(2);
  for (const { text, anchor } of passages) expect(anchor).toBe(`#t=01:${/\d+/.exec(text)[0].padStart(2, "0")}:05`);
});

it("says rolling captions once, and keeps a figure that stands alone", async () => {
  const { said } = await reading("a.vtt", cues(["the price is", "the price is\n40", "40\ndollars"]));
  expect(said).toEqual(["the price is 40 dollars"]);
});

it("gives nobody a cue that has no voice tag", async () => {
  expect((await reading("a.vtt", cues(["<v Ana>Yes.</v>", "No."]))).said).toEqual(["Ana: Yes.", "No."]);
});

it("refuses a file without times", async () => {
  await expect(reading("a.srt", "Hello.")).rejects.toThrow("no timed captions");
});
