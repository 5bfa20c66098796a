import { aside, link, type Run, type Style, struck, styled } from "../marks.ts";
import { inFont } from "./symbols.ts";

/** How a run is set. `rise` is its distance in points above the line, where it was moved by hand. */
export type Look = Style & { hidden?: boolean; font?: string; address?: string; rise?: number };
type Piece = Run & Look;

/** A field that nobody filled in, as on a paper form. */
export const BLANK = "____";
const LEAST_RISE = 2;

/** Collects a paragraph of a word processor or a slide, and what follows it. */
export class Inline {
  readonly #pieces: Piece[] = [];
  readonly #asides: string[] = [];
  #baseline = 0;

  add(text: string, look: Look = {}): void {
    if (!text) return;
    const { rise = 0, font } = look;
    // Converters move whole words up and down, so only a step within a word makes a note mark or a power.
    if (!this.#pieces.at(-1)?.text.at(-1)?.trim() || !text[0]?.trim()) this.#baseline = rise;
    const step = rise - this.#baseline;
    const moved = Math.abs(step) < LEAST_RISE ? undefined : step > 0 ? "raised" : "lowered";
    this.#pieces.push({ ...look, script: look.script ?? moved, text: inFont(text, font) });
  }

  addBox(box: string, look: Look): void {
    const gap = this.#pieces.at(-1)?.text.at(-1)?.trim() ? " " : "";
    this.add(`${gap}${box} `, { struck: look.struck, hidden: look.hidden });
  }

  /** A note shares the standing of its mark: the note of a struck sentence is struck. */
  addNote(mark: string, text: string, look: Look): void {
    const comma = mark && this.#pieces.at(-1)?.script === "raised" ? "," : "";
    this.add(comma + mark, { struck: look.struck, hidden: look.hidden, script: "raised" });
    this.follow(aside(look.hidden ? "Hidden" : "Note", look.struck ? struck(text) : text));
  }

  /** Adds a block, such as a comment or a text box, after the paragraph. */
  follow(markdown: string): void {
    this.#asides.push(markdown);
  }

  /** What the page shows. */
  get text(): string {
    const text = written(this.#pieces.filter(({ hidden }) => !hidden));
    return text === BLANK ? "" : text;
  }

  get asides(): string[] {
    if (!this.#pieces.some(({ hidden }) => hidden)) return this.#asides;
    const hidden = this.#pieces.map((piece) => (piece.hidden ? piece : { text: " " }));
    return [aside("Hidden", written(hidden)), ...this.#asides];
  }
}

function written(pieces: Piece[]): string {
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const group = groups.at(-1);
    if (group && group[0]?.address === piece.address) group.push(piece);
    else groups.push([piece]);
  }
  return styled(groups.flatMap(linked))
    .replace(/([☐☑☒] ) +/g, "$1")
    .trim();
}

function linked(pieces: Piece[]): Run[] {
  const address = pieces[0]?.address;
  if (!address) return pieces;
  const isStruck = pieces.every((piece) => piece.struck);
  const text = styled(isStruck ? pieces.map((piece) => ({ ...piece, struck: false })) : pieces);
  return [{ text: link(text, address), struck: isStruck }];
}
