// What a page is made of. Lengths are in points and `y` grows downwards. Thresholds are in type sizes (ems).

/** Text from `x` to `end` on the baseline `y`. */
export type Placed = { text: string; x: number; end: number; y: number; size: number };
export type Glyph = Placed & { struck?: boolean; address?: string };
/** Words with no wide gap between them: a line of a column, or of a cell. `order` counts pieces as they were drawn. */
export type Piece = Placed & { order: number; isEntry?: boolean };
/** The pieces on one baseline, from left to right. */
export type Line<Part = Piece> = { y: number; size: number; pieces: Part[] };
export type Box = { x: number; end: number; top: number; bottom: number };
export type Extent = { x: number; end: number };
/** The straight lines that are drawn on a page. */
export type Rules = { level: (Extent & { y: number })[]; upright: { x: number; top: number; bottom: number }[] };

export function linesOf<Part extends Placed>(parts: Part[]): Line<Part>[] {
  const lines: Line<Part>[] = [];
  for (const part of parts.toSorted((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    // Very large type must not gather the several lines that stand beside it.
    const size = line && Math.min(Math.max(line.size, part.size), 2 * Math.min(line.size, part.size));
    if (line && size && part.y - line.y <= size * 0.52) {
      line.pieces.push(part);
      if (part.size > line.size) Object.assign(line, { y: part.y, size: part.size });
    } else lines.push({ y: part.y, size: part.size, pieces: [part] });
  }
  for (const { pieces } of lines) pieces.sort((a, b) => a.x - b.x);
  return lines;
}

/** Cuts a list before each item that starts a new group. */
export function grouped<Item>(items: Item[], starts: (item: Item, last: Item, group: Item[]) => unknown): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !starts(item, group.at(-1) as Item, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

export function extentOf(parts: Extent[]): Extent {
  return {
    x: parts.reduce((least, { x }) => Math.min(least, x), Infinity),
    end: parts.reduce((most, { end }) => Math.max(most, end), -Infinity),
  };
}

export function joined(pieces: Piece[], between = " "): Piece {
  return { ...(pieces[0] as Piece), ...extentOf(pieces), text: pieces.map(({ text }) => text).join(between) };
}

export function piecesIn(lines: Line[]): Piece[] {
  return lines.flatMap(({ pieces }) => pieces);
}

export function overlaps(a: Extent, b: Extent): boolean {
  return a.x < b.end && b.x < a.end;
}

export function middle({ x, end }: Extent): number {
  return (x + end) / 2;
}

export function covers(box: Box, glyph: Placed): boolean {
  const [x, y] = [middle(glyph), glyph.y - glyph.size * 0.3];
  return box.x <= x && x <= box.end && box.top <= y && y <= box.bottom;
}

/** The value that this share of the values lie below. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? 0;
}

export function shareOf<Item>(items: Item[], holds: (item: Item) => unknown): number {
  return items.filter(holds).length / (items.length || 1);
}

export function isRuledBetween(rules: Rules["upright"], left: Placed, right: Placed): boolean {
  const y = right.y - right.size * 0.3;
  return rules.some(({ x, top, bottom }) => x >= left.end - 0.5 && x <= right.x + 0.5 && top < y && y < bottom);
}
