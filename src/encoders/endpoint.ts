import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { reasonOf } from "../base/errors.ts";
import { proxiedFetch } from "../base/fetch.ts";
import { askedWait, backOff, isTransient } from "../base/retry.ts";
import { redact } from "../base/secrets.ts";

// Gemini leaves out an `index` of 0.
const Reply = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});
const TIMEOUT_MS = 120_000;
const LONGEST_WAIT_MS = 120_000;
/** Endpoints refuse a whole batch for one text that is too long. */
const LONGEST_TEXT = 2000;

/** A model behind an OpenAI-style `POST /embeddings`. `onProblem` is called on every failure, even one that is retried, and with nothing on a success. */
export function endpointModel(
  baseUrl: string,
  model: string,
  apiKey: string | undefined,
  onProblem: (problem?: string) => void,
) {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, "").replace(/(\/embeddings|\/)?$/, "/embeddings");
  const secrets = [apiKey ?? "", url.password, ...url.searchParams.values()];

  function report(error: unknown): string {
    const reason = redact(reasonOf(error), secrets).replace(/\s+/g, " ").slice(0, 300);
    const problem = `The embeddings endpoint at ${url.host} failed: ${reason}`;
    onProblem(problem);
    return problem;
  }

  async function request(texts: string[], signal?: AbortSignal, retried = 0): Promise<Float32Array[]> {
    const input = texts.map((text) => Buffer.from(text.slice(0, LONGEST_TEXT)).toString());
    const response = await proxiedFetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ model, input }),
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    if (!response.ok) {
      const body = await response.text();
      const refusal = new Error(`${response.status} ${body}`);
      const waitMs = askedWait(Object.fromEntries(response.headers), body) ?? backOff(retried);
      if (retried >= retriesFor(response.status, body) || waitMs > LONGEST_WAIT_MS) throw refusal;
      report(refusal);
      await sleep(waitMs, undefined, { signal });
      return request(texts, signal, retried + 1);
    }
    const data = Reply.safeParse(await response.json()).data?.data;
    if (data?.length !== texts.length) throw new Error("its reply does not hold one embedding for each text");
    onProblem();
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
  }

  return (texts: string[], signal?: AbortSignal) =>
    request(texts, signal).catch((error) => {
      throw signal?.aborted ? error : new Error(report(error));
    });
}

/** Eight exponential back-offs outlast a per-minute rate limit. OpenAI also answers 429 when credit has run out. */
function retriesFor(status: number, body: string): number {
  if (status === 429) return body.includes("insufficient_quota") ? 0 : 8;
  return isTransient(status) ? 2 : 0;
}
