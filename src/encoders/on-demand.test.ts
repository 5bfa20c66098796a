import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../testing/embeddings.ts";
import { scratch } from "../testing/scratch.ts";
import { OnDemand } from "./on-demand.ts";

test.runIf(process.platform === "linux")("nobody waits for a download that never begins", async () => {
  vi.stubEnv("HF_ENDPOINT", await serve(() => {}));
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  const model = new OnDemand("rank", "acme/tiny");
  onTestFinished(() => model.close().finally(vi.unstubAllEnvs));
  await expect(model.prepare(() => {})).rejects.toThrow("acme/tiny did not respond");
});
