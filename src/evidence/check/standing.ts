import { isEnglish } from "../../text/language.ts";
import type { Standing } from "../../text/statements.ts";
import type { Comparison, Sentence } from "./comparison.ts";
import { figuresOf, isFigure } from "./figures.ts";
import { FRAMING, isContent } from "./tokens.ts";

const PAST =
  /\b(?:was|were|had|could|did|previous\w*|former\w*|earlier|old|older|original\w*|used to|once|before|prior|until|from|no longer|remov\w+|dropp\w+|delet\w+|replac\w+|chang\w+|instead|rather|struck|crossed|cancel\w+|withdrawn)\b|以前|之前|原|旧|从/gi;
const PRESENT = /\b(?:is|are|now|currently|can|has|have|must|will)\b/i;
const DATED = /\b(?:supersed\w+|archived|outdated|version|v\d+|(?:19|20)\d\d|[A-Z]{2,}-\d+)\b/i;
const EXPRESSLY_PAST = /^was:|\b(?:previously|formerly|used to)\b/i;
const TENTATIVE =
  /\?|\b(?:draft\w*|propos\w+|suggest\w*|plan(?:s|ned)|consider\w*|reject\w*|ask\w*|whether|would|could|might|if|idea|pending|rfc)\b/i;
const ATTRIBUTED = /\b(?:comment\w*|hidden|note[sd]?|remark\w*|review\w*|sa(?:id|ys)|wrote|according to)\b/i;
const UNSETTLED: Partial<Record<Standing, string>> = {
  proposed: "the source only proposes this",
  rejected: "the source is a rejected proposal",
  comment: "only a comment in the source says this",
  hidden: "the source has this hidden",
};
const DONE = /\b(?:done|complete[d]?|finished|(?:is|are|was|were|been|has|have) \w+(?:ed|en|t))\b/i;
const STILL_OPEN =
  /\[ \]|☐|\b(?:not|no|yet|still|open|pending|outstanding|remain\w*|un\w+ed|must|should|needs?|to be|to do|requir\w+|(?:check)?list(?:s|ed)?|before|until|once|if|whether)\b|n['’]t/i;

/** A claim that states as present fact what its source gives only as old, struck out, unticked, proposed, hidden or in a comment. */
export function wrongStanding(comparison: Comparison): string | undefined {
  // The words by which a claim says "it was so" are known for English and Chinese alone.
  if (!isEnglish(comparison.language) && comparison.language !== "cjk") return undefined;
  return oldWording(comparison) ?? notYetSo(comparison);
}

function oldWording(comparison: Comparison): string | undefined {
  const { claim, ranked } = comparison;
  const was = ranked.find(({ isOld }) => isOld);
  if (!was) return undefined;
  const current = ranked.filter(({ isOld, statement }) => !isOld && statement?.kind !== "heading");
  const old = ranked.filter(({ isOld }) => isOld);
  const figures = figuresOf(comparison);
  const only = (one: Sentence[], other: Sentence[]) =>
    figures.some(
      ({ isSame }) => one.some(({ tokens }) => tokens.some(isSame)) && !other.some(({ tokens }) => tokens.some(isSame)),
    );
  const [hasOldFigure, hasNewFigure] = [only(old, current), only(current, old)];
  if (EXPRESSLY_PAST.test(claim.text) && hasNewFigure && !hasOldFigure && was.statement?.edit !== undefined)
    return "the source gives this as the new wording, not the old";
  const restsOnOld = hasOldFigure ? !hasNewFigure : restsOn(was, current[0], claim);
  if (!restsOnOld || isPast(claim, was)) return undefined;
  if (was.statement?.edit !== undefined) return "the source gives this as the old wording, since changed";
  const isAside = was.statement?.standing !== "superseded" && !was.text.includes("~~");
  if (isAside) return ATTRIBUTED.test(claim.text) ? undefined : "the source has this only in a comment, or hidden";
  if (was.statement?.standing !== "superseded") return "the source has this struck out";
  return DATED.test(claim.text.replace(was.statement.text, "")) ? undefined : "its source has been superseded";
}

/** Whether the claim's words come from `one`, and none of them from the `other` alone. */
function restsOn(
  one: Comparison["ranked"][number],
  other: Comparison["ranked"][number] | undefined,
  claim: Sentence,
): boolean {
  if (!other) return true;
  const isOthers = claim.tokens.some(
    (token) => isContent(token) && other.keys.has(token.key) && !one.keys.has(token.key),
  );
  // "X is not offered" is a fair reading of a struck-out "X is offered".
  return (
    one.score > other.score && !isOthers && claim.keys.has("not") === one.keys.has("not") && addsNothing(claim, one, 1)
  );
}

function addsNothing({ tokens }: Sentence, { keys }: Sentence, leeway = 0): boolean {
  return tokens.filter((token) => isContent(token) && !keys.has(token.key) && !FRAMING.has(token.key)).length <= leeway;
}

function isPast(claim: Sentence, old: Sentence): boolean {
  // Words that the old wording itself has say nothing of its age.
  const copied = (old.text.replace(/^\w+: /, "").match(PAST) ?? []).filter((word) => claim.text.includes(word));
  const hasPastVerb = claim.tokens.some(
    ({ text }) => /(?:ed|^took|^paid|^got|^gave|^ran)$/.test(text) && !old.text.includes(text),
  );
  return (claim.text.match(PAST)?.length ?? 0) > copied.length || (hasPastVerb && !PRESENT.test(claim.text));
}

function notYetSo({ claim, ranked }: Comparison): string | undefined {
  const [best] = ranked;
  const statement = best?.statement;
  if (!best || !statement) return undefined;
  const settled = ranked.filter((other) => other.statement?.standing === "current" && other !== best);
  if (statement.standing === "unticked") {
    const saysDone = DONE.test(claim.text) && !STILL_OPEN.test(claim.text) && addsNothing(claim, best, 1);
    return saysDone && best.score > (settled[0]?.score ?? 0) ? "the source has this unticked" : undefined;
  }
  if (TENTATIVE.test(claim.text)) return undefined;
  const unsettled = UNSETTLED[statement.standing];
  if (unsettled) {
    if (["comment", "hidden"].includes(statement.standing) && ATTRIBUTED.test(claim.text)) return undefined;
    const hasOwnFigure = claim.tokens.some(
      (token) => isFigure(token) && best.keys.has(token.key) && !settled.some(({ keys }) => keys.has(token.key)),
    );
    return hasOwnFigure || restsOn(best, settled[0], claim) ? unsettled : undefined;
  }
  // Anything after a question, or in another passage, may be its answer.
  const isUnanswered =
    statement.text.endsWith("?") &&
    settled.every((other) => other.statement?.ref === statement.ref && (other.span?.end ?? 0) <= statement.span.start);
  const isRepeated = claim.tokens.every((token) => !isContent(token) || best.keys.has(token.key));
  return isUnanswered && isRepeated && best.score >= 2 && restsOn(best, settled[0], claim)
    ? "the source only asks this"
    : undefined;
}
