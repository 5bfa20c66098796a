/** Rows count from 1, and columns from 0. */
export type Place = { row: number; column: number };

export function lettersOf(column: number): string {
  return (column < 26 ? "" : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

export function columnOf(reference = ""): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  return letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1 : undefined;
}

/** The corners of "A1:C5", or of one cell. */
export function rangeOf(range = ""): [Place, Place] {
  const [from = "", to = from] = range.split(":");
  const placeOf = (cell: string) => ({ row: Number(cell.replace(/^\D+/, "")), column: columnOf(cell) ?? 0 });
  return [placeOf(from), placeOf(to)];
}
