import { excerptOf, NEAREST } from "../../log/nearest.ts";
import type { Claim, Result, Source } from "../../log/result.ts";
import { count, printable } from "../../text/phrases.ts";
import { Warnings } from "../parts.tsx";
import { markdown } from "./markdown.tsx";
import { about, type Citation } from "./passage.tsx";
import { hasPassed, lookOf } from "./verdicts.ts";

export type Cite = (citation: Citation) => void;

const withReason = ({ text, reason }: Claim) => (reason ? `“${text}” (${reason})` : `“${text}”`);

export function Draft({ text }: { text: string }) {
  return (
    <section class="draft" aria-label="Draft">
      <p class="label">Draft, not yet checked</p>
      <div class="prose">{markdown(text, (source) => `[${source}]`)}</div>
    </section>
  );
}

export function Answer({ result: { answer, claims, sources, nearest = [] }, cite }: { result: Result; cite: Cite }) {
  const unchecked = claims.filter(({ doubt }) => doubt === "unchecked");
  const failed = claims.filter((claim) => !hasPassed(claim) && !unchecked.includes(claim));
  const claimsOn = (id: string) => claims.filter((claim) => claim.sources.includes(id));

  const citation = (id: string, claim?: Claim) => {
    const source = sources.find((source) => source.id === id);
    if (!source) return `[${id}]`;
    const own = claim ? [claim] : claimsOn(id);
    return (
      <button type="button" class="cite" title={source.title} onClick={() => cite({ source, claims: own })}>
        {id}
      </button>
    );
  };

  return (
    <>
      <section class="prose" aria-label="Answer">
        {markdown(answer, citation, claims)}
      </section>
      <Warnings
        title={`${failed.length} of ${count(claims.length, "claim")} did not pass the check`}
        lines={failed.map((claim) => `${lookOf(claim).label}: ${withReason(claim)}`)}
      />
      <Warnings
        title={`${unchecked.length} of ${count(claims.length, "claim")} could not be checked, and may be true or false`}
        lines={unchecked.map(withReason)}
        tone="plain"
      />
      {sources.length > 0 && (
        <section aria-label="Cited sources">
          <h2 class="label">
            {count(sources.length, "source")}
            {claims.length > 0 &&
              ` · ${claims.filter(hasPassed).length} of ${count(claims.length, "claim")} passed the check`}
          </h2>
          <div class="cards">
            {sources.map((source) => (
              <button key={source.id} type="button" onClick={() => cite({ source, claims: claimsOn(source.id) })}>
                <span class="cite">{source.id}</span>
                <span>
                  {printable(source.title)}
                  <small>{about(source)}</small>
                </span>
              </button>
            ))}
          </div>
        </section>
      )}
      {nearest.length > 0 && <Nearest passages={nearest} cite={cite} />}
    </>
  );
}

function Nearest({ passages, cite }: { passages: Source[]; cite: Cite }) {
  return (
    <section aria-label={NEAREST}>
      <h2 class="label">{NEAREST}</h2>
      <div class="cards nearest">
        {passages.map((source) => (
          <button key={source.id} type="button" onClick={() => cite({ source, claims: [], isNearest: true })}>
            <span>
              {printable(source.title)}
              <small>{about(source)}</small>
              <small>{printable(excerptOf(source))}</small>
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
