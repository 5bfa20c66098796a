import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openIndex } from "../../search/index.ts";
import { scratch } from "../../testing/scratch.ts";
import { formatOf } from "../formats/formats.ts";
import { Folder } from "./folder.ts";

test("a touched file is not parsed again, and an edit of the same length is", async () => {
  const root = scratch({ "a.md": "Refunds take 30 days." });
  const index = openIndex({ home: scratch() });
  onTestFinished(() => index.close());
  const folder = new Folder(root, index);
  await folder.refresh();
  const parse = vi.spyOn(formatOf("a.md"), "read");
  onTestFinished(() => parse.mockRestore());

  utimesSync(join(root, "a.md"), 1, 1);
  await folder.refresh();
  expect(parse).not.toHaveBeenCalled();
  const onProgress = vi.fn();
  await folder.refresh(onProgress);
  expect(onProgress).not.toHaveBeenCalled();

  writeFileSync(join(root, "a.md"), "Refunds take 45 days.");
  await folder.refresh();
  expect(parse).toHaveBeenCalledOnce();
  expect(await folder.index.passages("a.md")).toMatchObject([{ text: "Refunds take 45 days." }]);
});
