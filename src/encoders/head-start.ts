import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { LocalModel } from "./local.ts";
import { EMBEDDING_MODEL } from "./models.ts";

/** Has the helper process load the default embedding model on another core, while `work` loads the rest of Warrant. */
export async function withHeadStart(work: () => Promise<void>): Promise<void> {
  if (process.env.WARRANT_EMBEDDINGS === "off") return work();
  const model = new LocalModel("embed", EMBEDDING_MODEL);
  // Whoever needs the model meets any failure again, and reports it.
  model.encode([[""]]).catch(() => {});
  await yieldToEventLoop();
  return work().finally(() => model.close());
}
