// The marks that readers leave in a passage for what plain words would lose. `sources/formats/marks.ts` writes them.

/** A footnote, a comment or hidden text: `[Comment by Ana: Is this still true?]`. The text may end inside one. */
export const ASIDE = /\[(Note|Comment|Hidden)(?: by ([^:[\]\n]{1,200}))?: ([^[\]\n]{0,2000})(?:\]|$)/g;

export const STRUCK = /~~[^~]{1,2000}~~/g;

const RAISED = /[⁺⁻⁽]?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁾]{0,8}/g;
const POWER_OF_TEN = /(?<![\d.,\p{Sc}])(?:(\d{1,9}(?:\.\d{1,9})?) ?[×x·] ?)?10(⁻?[⁰¹²³⁴-⁹]{1,2})/gu;

/** What the document itself says: the text less its comments and hidden parts. */
export function withoutAsides(text: string): string {
  return text.replace(ASIDE, (whole, kind) => (kind === "Note" ? whole : ""));
}

/** Parts raised digits from what they follow, which Unicode's normal forms would fuse: `$50¹` is not $501. `m²` stays whole. */
export function withRaisedApart(text: string, write = (raised: string) => ` ${raised}`): string {
  return text
    .replace(RAISED, (raised, at) =>
      /(?:^|\P{L})(?:[kcm]?m|ft|in|s)$/u.test(text.slice(Math.max(0, at - 3), at)) ? raised : write(raised),
    )
    .replace(/(?<=\d)(?=[₀-₉])/g, " ");
}

/** The figures as they are meant: a power of ten is written out, and a note's mark goes. */
export function withFiguresPlain(text: string): string {
  const written = text.replace(POWER_OF_TEN, (_, factor = "1", power: string) =>
    Number(`${factor}e${power.normalize("NFKC").replace("−", "-")}`).toLocaleString("en", {
      useGrouping: false,
      maximumFractionDigits: 20,
    }),
  );
  return withRaisedApart(written, () => "");
}
