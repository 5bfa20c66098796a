import { signatureOf } from "../../run/menu/slim.ts";
import type { Progress } from "../../sources/built-in.ts";
import { factsAbout } from "../../text/passage.ts";
import { clip, count, leftOutLine, printable } from "../../text/phrases.ts";
import { EXIT } from "../exit.ts";
import type { Options } from "../options.ts";
import { withWarrant } from "../session.ts";
import { settingsFrom } from "../settings.ts";
import { StatusLine } from "../status-line.ts";
import { painterFor, print, printJson, tell, wrap } from "../terminal.ts";

const paint = painterFor(process.stdout);

async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const status = new StatusLine();
  return work((progress) => status.progress(progress)).finally(() => status.set(""));
}

export async function index(options: Options): Promise<void> {
  await withWarrant(await settingsFrom(options), async (warrant) => {
    const indexed = await withProgress((onProgress) => warrant.index({ onProgress }));
    if (options.json) return printJson(indexed);
    const { missing = 0, problem } = indexed.vectors ?? {};
    if (indexed.skipped) print("Left out:");
    for (const group of indexed.skipped ?? []) print(wrap(`  ${printable(leftOutLine(group))}`));
    for (const gap of indexed.gaps) print(`! ${printable(gap)}`);
    for (const notice of indexed.notices ?? []) print(printable(notice));
    if (problem) print(`! ${printable(problem)}`);
    print(
      missing > 0 || problem
        ? `Keyword search is up to date. Run this again to add the vectors of ${count(missing, "passage")}.`
        : "The index is up to date.",
    );
  });
}

export async function search(query: string, options: Options & { limit: number }): Promise<void> {
  await withWarrant(await settingsFrom(options), async (warrant) => {
    const found = await withProgress((onProgress) => warrant.search(query, { limit: options.limit, onProgress }));
    if (options.json) return printJson(found);
    for (const { title, ref, text, ...facts } of found.hits) {
      const about = factsAbout(facts).join(" · ");
      print(
        `${paint("bold", title)} ${paint("dim", about)}\n${paint("cyan", ref)}\n${wrap(`  ${printable(clip(text, 400))}`)}\n`,
      );
    }
    for (const gap of found.gaps) tell(`! ${printable(gap)}`);
    for (const notice of found.notices) tell(printable(notice));
    if (found.hits.length === 0) tell("Nothing was found.");
  });
}

const MARKS = { ok: paint("green", "✓"), warning: paint("yellow", "!"), failed: paint("red", "✗") };
const STDERR_LINES = 8;

export async function doctor(options: Options): Promise<void> {
  await withWarrant(await settingsFrom(options), async (warrant) => {
    const status = new StatusLine();
    status.set("Testing; a server's first download may take two minutes");
    const findings = await warrant.doctor().finally(() => status.set(""));
    if (findings.some(({ state }) => state === "failed")) process.exitCode = EXIT.failed;
    if (options.json) return printJson({ findings });
    for (const { subject, state, summary, notes, stderr = "" } of findings) {
      print(`${MARKS[state]} ${paint("bold", subject)}`);
      print(wrap(`  ${printable(summary)}`));
      for (const line of stderr.split(/\r?\n/).filter(Boolean).slice(-STDERR_LINES)) print(paint("dim", `  │ ${line}`));
      for (const note of notes) print(wrap(`  - ${printable(note)}`));
    }
  });
}

export async function tools(options: Options & { for?: string }): Promise<void> {
  return withWarrant(await settingsFrom(options), async (warrant) => {
    const status = new StatusLine();
    status.set(options.for ? "Ranking tools; a large catalogue takes a while the first time" : "Starting servers");
    const catalogue = await warrant.tools({ for: options.for }).finally(() => status.set(""));
    if (options.json) return printJson(catalogue);
    for (const tool of catalogue.tools) {
      const hints = Object.entries(tool.hints).flatMap(([hint, value]) =>
        typeof value === "boolean" ? `${hint}: ${value}` : [],
      );
      const facts = paint("dim", [count(tool.tokens, "token"), ...hints].join(" · "));
      print(wrap(`${paint("bold", tool.name)}${printable(signatureOf(tool.inputSchema))}`));
      print(wrap(`  ${paint(tool.kind === "read" ? "green" : "yellow", tool.kind)} · ${facts}`));
      if (tool.description) print(wrap(`  ${printable(clip(tool.description, 200))}`));
    }
    for (const gap of catalogue.gaps) tell(`! ${printable(gap)}`);
    const total = catalogue.tools.reduce((sum, { tokens }) => sum + tokens, 0);
    tell(`${count(catalogue.tools.length, "tool")}, ${count(total, "token")}`);
  });
}
