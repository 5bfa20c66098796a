import type { Passage } from "../text/passage.ts";
import type { Span } from "../text/sentences.ts";
import { type Case, type Check, type Checkers, LONGEST_CLAIM, type Stage } from "./check/case.ts";
import { compare } from "./check/comparison.ts";
import { entailment } from "./check/entailment.ts";
import { checkExactly } from "./check/exact.ts";
import { quotedIn } from "./check/verbatim.ts";

export { type Case, type Check, type Checkers, LONGEST_CLAIM, type Stage };

/** The stages that every claim passes through, in order. A run adds its judge. */
export const CHECKS: Stage[] = [async (cases) => cases.map(checkExactly), entailment];

export async function checkClaims(claims: Case[], checkers: Checkers = {}, stages = CHECKS): Promise<Check[]> {
  let cases = claims;
  for (const stage of cases.length > 0 ? stages : []) {
    const findings = await stage(cases, checkers);
    cases = cases.map((each, at) => (isFinal(each.check) ? each : { ...each, check: findings[at] ?? each.check }));
  }
  return cases.map(({ check }) => check ?? { verdict: "unmatched", doubt: "unchecked", reason: "nothing checked it" });
}

function isFinal(check?: Check): boolean {
  return check?.verdict === "unmatched" && check.hard === true;
}

/** The statement of a passage that a claim rests on: its span, and its text exactly as it stands there. */
export function supportFor(claim: string, passage: Passage): { sentence: string; span: Span } | undefined {
  const quoted = quotedIn(claim.slice(0, LONGEST_CLAIM), passage);
  if (quoted?.cells) return { sentence: passage.text.slice(quoted.span.start, quoted.span.end), span: quoted.span };
  const { ranked } = compare(claim.slice(0, LONGEST_CLAIM), [passage]);
  // A claim about a cell has many words of the header, which states nothing.
  const best = ranked.find(({ statement, score }) => score > 0 && statement?.kind !== "header") ?? ranked[0];
  return best?.score && best.span ? { sentence: best.text, span: best.span } : undefined;
}
