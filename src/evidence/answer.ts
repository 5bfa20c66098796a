import type { Claim, Doubt, Source } from "../log/result.ts";
import { clip } from "../text/phrases.ts";
import { refAt } from "../text/places.ts";
import { type ActionRecord, checkAccount, claimsOwnAction } from "./account.ts";
import { type Case, type Check, type Checkers, checkClaims, type Stage, supportFor } from "./check.ts";
import { type Assertion, assertionsIn, type Occasion } from "./claims.ts";
import type { Ledger } from "./ledger.ts";
import { type Part, partsOf, withMark } from "./parts.ts";
import { findSupport, isOnSubject } from "./support.ts";

export type Reviewed = {
  answer: string;
  claims: Claim[];
  sources: Source[];
  /** The claims with a wrong id, link, quotation, number or date, which the model can be asked to mend. */
  hardFailures: Claim[];
};

/** `actions`: a sentence that tells of these is checked against their record, and needs no source. */
export type ReviewOptions = Occasion & { actions?: ActionRecord[]; checkers?: Checkers; stages?: Stage[] };

type Uncited = { verdict: "uncited"; doubt: Doubt; reason: string };
/** `passages`: those that the claim cites, or that were found for it. */
type Finding = Assertion & { passages: Source[]; check?: Check };

/** Resolves a draft's citations, checks each claim, and marks in the text every one that fails. */
export async function review(draft: string, ledger: Ledger, options: ReviewOptions = {}): Promise<Reviewed> {
  const { question, checkers, stages } = options;
  const parts = partsOf(draft, ledger);
  const findings = findingsIn(parts, ledger, options);

  const uncited = findings.filter(({ passages, check }) => passages.length === 0 && !check);
  const beside = citationsBeside(parts);
  const supports = await findSupport(
    uncited.map(({ claim, previous, part, isEnglish }) => ({
      claim,
      previous,
      question,
      beside: beside.get(part) ?? [],
      isForeign: !isEnglish,
    })),
    [...ledger.values()],
    checkers,
  );
  for (const [at, finding] of uncited.entries()) Object.assign(finding, supports[at]);

  const open = findings.filter(({ passages }) => passages.length > 0);
  const cases = open.map(({ claim, passages, previous, check }) => ({ claim, passages, question, previous, check }));
  for (const [at, check] of (await checkClaims(cases, checkers, stages)).entries()) (open[at] as Finding).check = check;
  return written(parts, findings);
}

/** The claims of a text, as the check is given them. */
export function claimsOf(
  text: string,
  ledger: Ledger = new Map(),
  question?: string,
): Pick<Case, "claim" | "previous">[] {
  return assertionsIn(partsOf(text, ledger), ledger, { question }).map(({ claim, previous }) => ({ claim, previous }));
}

/** A finding for each part that asserts something or cites what no source gave. A true account of actions needs none. */
function findingsIn(parts: Part[], ledger: Ledger, options: ReviewOptions): Finding[] {
  const { actions = [], question = "" } = options;
  const assertions = new Map(assertionsIn(parts, ledger, options).map((assertion) => [assertion.part, assertion]));
  return parts.flatMap((part): Finding | [] => {
    const { sources, invented } = part;
    const assertion = assertions.get(part);
    if (!assertion && invented.length === 0) return [];
    const finding = { part, claim: part.text, isEnglish: true, ...assertion, passages: sources };
    const cites = sources.length + invented.length > 0;
    const citesAction = sources.some(({ tool }) => actions.some((action) => action.tool === tool));
    const mayBeAccount = !cites || citesAction || claimsOwnAction(finding.claim);
    const account = mayBeAccount ? checkAccount(finding.claim, actions, question) : undefined;
    const reason = account?.fault ?? (invented.length > 0 && `it cites ${unlinked(invented)}, which no source gave`);
    if (reason) return { ...finding, check: { verdict: "unmatched", doubt: "unsupported", reason, hard: true } };
    return account && !cites ? [] : finding;
  });
}

/** One citation often serves several sentences: those of its paragraph, and the list or quotation that follows it. */
function citationsBeside(parts: Part[]): Map<Part, Source[][]> {
  const citing = parts.filter(({ sources }) => sources.length > 0);
  let passed = 0;
  return new Map(
    parts.map((part) => {
      if (citing[passed] === part) passed++;
      const [last, next] = [citing[passed - 1], citing[passed]];
      const lenders = next?.line === part.line ? [next, last] : [last, next];
      return [
        part,
        [part.guessed, ...lenders.map((lender) => lender?.sources ?? [])].filter(({ length }) => length > 0),
      ];
    }),
  );
}

/** A passage that was only tried for a claim is named if it supports it, contradicts it, or is all that a reader can go by. */
function outcomeOf({ part, claim, passages, check, isEnglish }: Finding): {
  sources: Source[];
  check: Check | Uncited;
} {
  const isOwn = passages === part.sources;
  if (check && (isOwn || check.verdict !== "unmatched")) return { sources: passages, check };
  if (check?.verdict === "unmatched" && isOnSubject(claim, passages)) {
    if (check.doubt === "unchecked") return { sources: passages, check };
    if (check.doubt === "contradicted" && (isEnglish || check.hard))
      return { sources: passages, check: { ...check, reason: `the nearest source disagrees: ${check.reason}` } };
  }
  // In another language, an honest "I found nothing" cannot be told from a claim.
  const doubt = isEnglish ? "unsupported" : "unchecked";
  const reason = isEnglish
    ? "no source is cited, and none was found to say this"
    : "no source is cited, so it was not checked";
  return { sources: [], check: { verdict: "uncited", doubt, reason } };
}

function written(parts: Part[], findings: Finding[]): Reviewed {
  const found = new Map(findings.map((finding) => [finding.part, finding]));
  const cited = new Set<Source>();
  const reviewed: Omit<Reviewed, "sources"> = { answer: "", claims: [], hardFailures: [] };
  for (const part of parts) {
    reviewed.answer += part.gap;
    const start = reviewed.answer.length;
    const finding = found.get(part);
    const { sources = part.sources, check } = finding ? outcomeOf(finding) : {};
    for (const source of sources) cited.add(source);
    const failure = check && "reason" in check ? { doubt: check.doubt, reason: check.reason } : undefined;
    const added = part.sources.length > 0 ? "" : sources.map(({ id }) => `[${id}]`).join("");
    const mark = failure ? `[unverified: ${failure.reason.replace(/[[\]|]/g, "").replace(/\s+/g, " ")}]` : "";
    reviewed.answer += withMark(part, `${added} ${mark}`.trim());
    if (!finding || !check) continue;
    const claim: Claim = {
      text: finding.claim,
      sources: sources.map(({ id }) => id),
      verdict: check.verdict,
      ...failure,
      support: sources.flatMap((source) => supportOf(finding.claim, source)),
      span: { start, end: reviewed.answer.length },
    };
    reviewed.claims.push(claim);
    if ("hard" in check && check.hard) reviewed.hardFailures.push(claim);
  }
  return { ...reviewed, sources: [...cited] };
}

function supportOf(claim: string, source: Source): NonNullable<Claim["support"]> {
  const support = supportFor(claim, source);
  return support
    ? [{ source: source.id, ...support, ...(source.places && { ref: refAt(source, support.span.start) }) }]
    : [];
}

/** References as text that cannot be clicked. */
function unlinked(references: string[]): string {
  return references.map((reference) => clip(reference.replace(/^\w+:\/\/(www\.)?|^www\./i, ""), 60)).join(", ");
}
