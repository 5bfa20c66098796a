import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { entailerFor } from "../../app/local-models.ts";
import { reasonOf, UsageError } from "../../base/errors.ts";
import { isRecord, parseJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { entailOrFallBack } from "../../encoders/fallback.ts";
import { type Checkers, checkClaims } from "../../evidence/check.ts";
import { printable } from "../../text/phrases.ts";
import { EXIT } from "../exit.ts";
import type { Options } from "../options.ts";
import { settingsAbout } from "../settings.ts";
import { StatusLine } from "../status-line.ts";
import { complain, print, tell } from "../terminal.ts";

export async function verify(file: string, options: Options): Promise<void> {
  const entailer = entailerFor(await settingsAbout(["entailment"], options));
  const status = new StatusLine();
  const entail = entailOrFallBack(entailer, {
    onProgress: (progress) => status.progress(progress),
    onFallback: (message) => tell(`! ${printable(message)}`),
    limit: (_, work) => work(new AbortController().signal).finally(() => status.set("")),
  });
  await verifyRows(file, { entail }).finally(entailer?.close);
}

/** Prints a row for each row read, a malformed one too, so that the two files line up. */
async function verifyRows(file: string, checkers: Checkers): Promise<void> {
  let number = 0;
  for await (const line of await linesOf(file)) {
    number++;
    if (!line.trim()) continue;
    const row = readRow(line);
    if ("problem" in row) {
      const reason = `line ${number}: ${row.problem}`;
      complain(reason);
      printRow({ verdict: "error", doubt: null, reason });
      process.exitCode = EXIT.usage;
    } else {
      const passages = [{ ref: "", title: "", text: row.source }];
      for (const check of await checkClaims([{ claim: row.claim, passages }], checkers)) {
        const { doubt = null, reason = null } = check.verdict === "unmatched" ? check : {};
        printRow({ verdict: check.verdict, doubt, reason });
      }
    }
  }
}

function printRow(row: { verdict: string; doubt: string | null; reason: string | null }): void {
  print(printable(JSON.stringify(row)));
}

async function linesOf(file: string): Promise<AsyncIterable<string> | string[]> {
  if (file === "-") return createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
  try {
    const { decode } = await import("../../text/decode.ts");
    return decode(await readFile(file)).split(/\r\n?|\n/);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
}

function readRow(line: string): { claim: string; source: string } | { problem: string } {
  if (Buffer.byteLength(line) > LIMITS.resultBytes) return { problem: "it is over the limit of 10 MB" };
  const row = parseJson(line.trim());
  if (!isRecord(row)) return { problem: 'it is not a JSON object like {"claim": "…", "source": "…"}' };
  if (typeof row.claim !== "string" || !row.claim.trim()) return { problem: '"claim" must be a text' };
  const sentences = [row.source].flat();
  if (sentences.some((sentence) => typeof sentence !== "string")) {
    return { problem: '"source" must be a text or a list of sentences' };
  }
  return { claim: row.claim, source: sentences.join("\n\n") };
}
