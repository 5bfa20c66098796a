import { useLayoutEffect, useRef } from "preact/hooks";
import { citedRefs } from "../../log/cited.ts";
import type { Claim, Source } from "../../log/result.ts";
import { factsAbout } from "../../text/passage.ts";
import { printable } from "../../text/phrases.ts";
import { Address } from "../parts.tsx";
import { highlight } from "./highlight.ts";
import { lookOf } from "./verdicts.ts";

/** A source, and the claims for which it was opened. One of the nearest passages has none. */
export type Citation = { source: Source; claims: Claim[]; isNearest?: boolean };

export const about = (source: Source) => printable(factsAbout(source).join(" · "));

export function Passage({ citation, onClose }: { citation: Citation; onClose: () => void }) {
  const { source, claims, isNearest } = citation;
  const panel = useRef<HTMLDialogElement>(null);
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    opener.current = document.activeElement;
    panel.current?.focus();
    panel.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }, [citation]);
  const close = () => {
    (opener.current as HTMLElement | null)?.focus();
    onClose();
  };
  const relied = claims.flatMap(({ support = [] }) => support.filter((part) => part.source === source.id));
  const stretches = highlight(
    source.text,
    relied.map(({ sentence }) => sentence),
  );

  return (
    <dialog
      open
      ref={panel}
      class="passage"
      aria-label={isNearest ? "Nearest passage" : `Source ${source.id}`}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <div class="facts">
        {isNearest ? <span class="badge plain">Not an answer</span> : <span class="cite">{source.id}</span>}
        {!isNearest && <code>{source.tool}</code>}
        <button type="button" onClick={close}>
          Close
        </button>
      </div>
      <h2>
        {printable(source.title)}
        <small>{about(source)}</small>
      </h2>
      <blockquote>
        {stretches.map(({ text, marked }) => (marked ? <mark key={text}>{printable(text)}</mark> : printable(text)))}
      </blockquote>
      <h3 class="label">Original</h3>
      {citedRefs(source, claims).map((ref) => (
        <Address key={ref} value={ref} brief />
      ))}
      {claims.length > 0 && <h3 class="label">Cited for</h3>}
      {claims.map((claim) => (
        <div key={claim.text} class="claim">
          <p>{printable(claim.text)}</p>
          <span class={`badge ${lookOf(claim).tone}`}>{lookOf(claim).label}</span>
          {claim.reason && <small>{printable(claim.reason)}</small>}
        </div>
      ))}
    </dialog>
  );
}
