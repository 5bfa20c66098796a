import { expect, onTestFinished, test, vi } from "vitest";
import { StatusLine } from "./status-line.ts";

test("in a pipe, long work prints a plain line now and then, and quick work none", () => {
  const now = vi.spyOn(performance, "now");
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => vi.restoreAllMocks());
  const status = new StatusLine();
  for (let done = 0; done < 8; done++) {
    now.mockReturnValue(done * 1000);
    status.progress({ label: "Embedding passages", done, total: 8 });
  }
  expect(write.mock.calls.map(([line]) => line)).toEqual(["Embedding passages: 3/8\n", "Embedding passages: 6/8\n"]);
});
