import type { Claim, Source } from "./result.ts";

/** Where a person finds what these claims cite a source for: the rows that they rest on, or else its passage. */
export function citedRefs(source: Source, claims: Claim[]): string[] {
  const supports = claims.flatMap(({ support = [] }) => support).filter((each) => each.source === source.id);
  const rows = new Set(supports.flatMap(({ ref }) => ref ?? []));
  return rows.size > 0 ? [...rows] : [source.ref];
}
