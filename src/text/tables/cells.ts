// A row as cells under their columns' names.
import type { Cells } from "./header.ts";
import type { Reading } from "./rows.ts";
import { isFigure, isPeriod, isUnit, yesOrNo } from "./values.ts";

/** `isKey`: it tells the row from the others, as its label does. */
export type Cell = { column: string; value: string; isKey?: boolean };

const MOST_KEYS = 4;
const REMARKS = /\b(?:notes?|remarks?|comments?|conditions?|exceptions?|status|units?|currency)\b/i;
const CONDITION = /\b(?:if|unless|only|except|excluding|until|provided|subject to)\b/i;

/** The cells of each row. `readings` are those of one table. */
export function cellsOfRows(readings: Reading<Cells>[]): Cell[][] {
  const keyOf = ({ row, sections }: Reading<Cells>, width: number) =>
    [...sections.flatMap(({ cells }) => cells), ...row.cells.slice(0, width)].join("|");
  const counts = new Map<string, number>();
  const widths = Array.from({ length: MOST_KEYS - 1 }, (_, at) => at + 1);
  for (const key of readings.flatMap((reading) => widths.map((width) => `${width} ${keyOf(reading, width)}`)))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  return readings.map((reading) => {
    const { row, role, columns } = reading;
    if (role !== "data" && role !== "total") return row.cells.map((value) => ({ column: "", value }));
    const unique = widths.find((width) => counts.get(`${width} ${keyOf(reading, width)}`) === 1) ?? MOST_KEYS;
    // The words before a row's figures say what they are figures of.
    const keys = Math.min(Math.max(unique, row.cells.findIndex(isFigure)), MOST_KEYS);
    // A row may start with a number, and have its name further on.
    const name = row.cells.findIndex((value) => value && !isFigure(value));
    const values = role === "total" ? ["Total", ...row.cells.slice(1)] : withSignsJoined(row.cells, columns);
    return values.map((value, at) => ({
      column: columns[at] ?? "",
      value,
      ...(at > 0 && (at < keys || (at === name && role === "data")) && { isKey: true }),
    }));
  });
}

/** Accounts that were laid out for print keep "$" and ")" in cells of their own. */
function withSignsJoined(cells: string[], columns: string[]): string[] {
  const values = [...cells];
  for (const [at, value] of cells.entries()) {
    const [before = "", after = ""] = [values[at - 1], values[at + 1]];
    const isOneColumn = (left: number) => !columns[left + 1] || !columns[left] || columns[left] === columns[left + 1];
    if (/^\p{Sc}$/u.test(value) && isFigure(after) && isOneColumn(at))
      values.splice(at, 2, ...(columns[at + 1] ? ["", value + after] : [value + after, ""]));
    else if (/^(?:\)%?|%)$/.test(value) && isFigure(before) && isOneColumn(at - 1))
      values.splice(at - 1, 2, before + value, "");
  }
  return values;
}

/** "Plan: Basic; Price: $10". */
export function textOfCells(cells: Cell[]): string {
  return cells.flatMap(({ column, value }) => (value ? [column, value].filter(Boolean).join(": ") : [])).join("; ");
}

/** Whether a row's other cells could mislead without this one. `at` is its place in the row. */
export function isEssential({ column, value, isKey }: Cell, at: number): boolean {
  const qualifies =
    !isFigure(value) && (isPeriod(value) || isUnit(value) || REMARKS.test(column) || CONDITION.test(value));
  return at === 0 || !column || Boolean(isKey) || qualifies;
}

export function proseOfCells(cells: Cell[]): string {
  const [subject, ...rest] = cells.filter(({ value }) => value);
  if (!subject || rest.length === 0) return textOfCells(cells);
  // The corner of a table of accounts holds its units or its period, and not a name for its rows.
  const isAside = isUnit(subject.column) || isPeriod(subject.column);
  const name = isAside
    ? `${subject.value} (${subject.column.replace(/[()]/g, "")})`
    : [subject.column, subject.value].filter(Boolean).join(" ");
  const facts = rest.map(({ column, value }) => {
    const answer = yesOrNo(value);
    if (!column) return value;
    if (answer === undefined) return `${column} is ${value.replace(/\.$/, "")}`;
    return answer ? `${column}: yes` : `not ${column}`;
  });
  return `For ${name}, ${facts.join(", ")}`;
}
