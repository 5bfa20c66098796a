// A passage's `ref` points to its start. In a table, a citation should name the row itself.
import type { Passage } from "./passage.ts";

/** The line of `a.csv:17`, or the cell of `a.xlsx#Fees!A17`. */
const PLACE = /(?<=:)\d{1,9}$|(?<=!)[A-Z]{1,3}\d{1,9}$/;

/** A passage's `places`, from the anchor of each of its lines. Undefined if they name no line or cell. */
export function placesOf(anchors: string[]): string | undefined {
  const places = anchors.map((anchor) => PLACE.exec(anchor)?.[0] ?? "");
  return places[0] ? places.join(" ") : undefined;
}

export function arePlaces(text: string): boolean {
  return text.split(" ").every((place) => /^(?:[A-Z]{0,3}\d{1,9})?$/.test(place));
}

/** The reference to the line that holds this offset of a passage's text. */
export function refAt({ ref = "", text, places }: Partial<Passage> & { text: string }, offset: number): string {
  const place = places?.split(" ")[text.slice(0, offset).split("\n").length - 1];
  return place ? ref.replace(PLACE, place) : ref;
}

/** The anchor of each line of a passage that has `places`. */
export function anchorsOf({ anchor, places }: { anchor: string; places?: string }): string[] {
  return [anchor, ...(places?.split(" ") ?? []).map((place) => anchor.replace(PLACE, place))];
}
