import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../testing/scratch.ts";
import { listFiles } from "./files.ts";
import { LEFT_OUT } from "./left-out.ts";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));
const keys = (folder) =>
  listFiles(folder)
    .files.map(({ key }) => key)
    .sort();

test("ignore files nest, and the innermost has the last word", () => {
  const folder = scratch({
    ".gitignore": "\ufeff*.csv\r\nbuild/\r\n/top.md\r\n",
    ".warrantignore": "pay*\n!open.csv",
    "hr/.gitignore": "!fees.csv\ndraft.md",
    ...empty(
      "a.csv",
      "open.csv",
      "top.md",
      "draft.md",
      "build/a.md",
      "hr/top.md",
      "hr/fees.csv",
      "hr/draft.md",
      "hr/Pay.pdf",
    ),
  });
  expect(keys(folder)).toEqual(["draft.md", "hr/fees.csv", "hr/top.md", "open.csv"]);
});

const reasons = (folder) => Object.fromEntries(listFiles(folder).skipped.map(({ key, reason }) => [key, reason]));

test("a document of another kind is a failure, and all else that is skipped has its reason", () => {
  const folder = scratch({ ...empty("A.DOCX", "~$A.DOCX", "c.mp3", "e.PAGES", "pay/a.md"), ".gitignore": "pay" });
  expect(listFiles(folder)).toMatchObject({
    files: [{ key: "A.DOCX" }],
    failures: [{ key: "e.PAGES", reason: expect.stringContaining("not read") }],
  });
  const { hidden, unknown, ignored } = LEFT_OUT;
  expect(reasons(folder)).toEqual({ ".gitignore": hidden, "~$A.DOCX": hidden, "c.mp3": unknown, "pay/": ignored });
});

test("environments and build output are no documents, though a folder that only shares their name is", () => {
  const folder = scratch({
    ...empty("tools/pyvenv.cfg", "tools/a.txt", "ml/conda-meta/history", "ml/a.txt", "lib/site-packages/a.txt"),
    ...empty("app/go.mod", "app/vendor/a.md", "vendor/a.md", "venv/a.md", "kept/go.mod", "kept/vendor/a.md"),
    "kept/.warrantignore": "!vendor/",
  });
  expect(keys(folder).filter((key) => /\.(md|txt)$/.test(key))).toEqual([
    "kept/vendor/a.md",
    "vendor/a.md",
    "venv/a.md",
  ]);
  const { installed, generated } = LEFT_OUT;
  expect(reasons(folder)).toMatchObject({ "tools/": installed, "ml/": installed, "app/vendor/": generated });
});

test.skipIf(process.platform === "win32")("pipes and links hang nothing and lead nowhere", () => {
  const folder = scratch(empty("a.md"));
  execFileSync("mkfifo", [join(folder, "pipe.md"), join(folder, ".gitignore")]);
  symlinkSync(folder, join(folder, "loop"));
  symlinkSync(join(scratch(empty("b.md")), "b.md"), join(folder, "out.md"));
  expect(keys(folder)).toEqual(["a.md"]);
  expect(reasons(folder)).toMatchObject({ loop: LEFT_OUT.link, "out.md": LEFT_OUT.link, "pipe.md": LEFT_OUT.special });
});
