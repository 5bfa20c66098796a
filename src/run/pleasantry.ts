import type { Conclusion } from "../log/result.ts";
import type { RunState } from "../log/state.ts";

/** The end of a turn that asks nothing, such as "thanks" or "hi". */
export function pleasantry(): Conclusion {
  return { status: "answered", answer: "Happy to help. Ask a question whenever you like.", claims: [], sources: [] };
}

/** Any other run that is answered has made a call. */
export function wasPleasantry({ result, calls }: RunState): boolean {
  return result?.status === "answered" && result.claims.length === 0 && calls.size === 0;
}
