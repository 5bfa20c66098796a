import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openIndex } from "../../search/index.ts";
import { plain, printed, scannedPdf } from "../../testing/scans.ts";
import { scratch } from "../../testing/scratch.ts";
import { Library } from "./library.ts";

const { signal } = new AbortController();

/** What one command does. */
async function open(folder, home) {
  const index = openIndex({ home });
  const library = new Library([folder], index);
  onTestFinished(() => library.close().then(() => index.close()));
  await library.refresh(0);
  return library;
}
const stored = (home) =>
  readdirSync(join(home, "index"))
    .map((name) => readFileSync(join(home, "index", name), "latin1"))
    .join();

test("a question waits for a few pages and says that more are unread, and the next one finishes", async () => {
  const last = await printed("The deposit is returned within thirty days.");
  const lease = await scannedPdf([...Array.from({ length: 9 }, () => plain()), last]);
  const [folder, home] = [scratch({ "lease.pdf": lease, "a.md": "Parking is free." }), scratch()];
  const first = await open(folder, home);
  await first.scans.readFew(() => {}, signal);
  expect((await first.search("deposit", 5)).gaps).toEqual([expect.stringMatching(/yet to read 2 pages of .*lease/)]);
  expect(await first.search("parking", 5)).toMatchObject({
    gaps: [],
    notices: [expect.stringMatching(/still unread/)],
  });

  const second = await open(folder, home);
  await second.scans.readFew(() => {}, signal);
  expect(await second.search("deposit", 5)).toMatchObject({
    passages: [{ ref: join(folder, "lease.pdf#page=10"), ocr: true }],
    gaps: [],
    notices: [],
  });
});

test("recognised text outlasts a rename, holds no credential, and is erased with its file", async () => {
  const note = await printed("Visitors use the zanzibar network upstairs.", "Wifi password: Tulip7Harbor93");
  const folder = scratch({ "note.png": await note.png().toBuffer(), "photo.png": await plain().png().toBuffer() });
  const home = scratch();
  const library = await open(folder, home);
  await library.scans.readAll(() => {}, signal);
  const [own] = library.folders;
  expect(await own.keys()).toEqual(["note.png"]);
  expect(own.skipped).toEqual([{ path: join(folder, "photo.png"), reason: expect.stringContaining("no text") }]);
  expect([own.unreadFiles, own.notices]).toEqual([[], [expect.stringContaining("password")]]);
  expect(stored(home)).toContain("zanzibar");
  expect(stored(home)).not.toMatch(/Harbor/i);

  renameSync(join(folder, "note.png"), join(folder, "guests.png"));
  await library.refresh(0);
  expect([await own.keys(), own.waitingScans]).toEqual([["guests.png"], []]);
  rmSync(join(folder, "guests.png"));
  await library.refresh(0);
  expect(stored(home)).not.toContain("zanzibar");
});
