import { asMarkdown, type Row, type Table } from "./find.ts";
import { nameOf, type Reading, readRows } from "./rows.ts";

/**
 * `start` is where it starts in the table's text: at the caption, or under a repeated header, at its first row.
 * `rows` has the start of each row after the repeated ones.
 */
export type TablePiece = { text: string; start: number; rows: number[] };

/**
 * Cuts a table between its rows. Each piece repeats the caption, the header rows and the sections that its rows stand under.
 * `cutRow` gives a row whole, or in parts if it is too wide for any passage.
 */
export function cutTable(
  table: Table,
  maxChars: number,
  cutRow: (row: string, room: number) => string[],
): TablePiece[] {
  const pieces: (Omit<TablePiece, "text"> & { lines: string[] })[] = [];
  const readings = readRows(table.rows);
  let [room, header]: [number, Row[] | undefined] = [0, undefined];
  let framing: Reading<Row>[] = [];
  for (const reading of readings) {
    if (reading.role === "header" || reading.role === "section") {
      framing.push(reading);
      continue;
    }
    const last = pieces.at(-1);
    const added = [...framing, reading].map(written).join("\n");
    if (last && header === reading.header && added.length < room) {
      last.lines.push(added);
      for (const { row } of [...framing, reading]) last.rows.push(row.span.start);
      room -= added.length + 1;
    } else {
      const frame = frameOf(table, reading);
      const start = last ? (framing[0] ?? reading).row.span.start : table.captionStart;
      // Rows get at least as much room as the frame, or repeating a wide one would multiply the text.
      const whole = Math.max(maxChars - frame.length, frame.length);
      const parts = cutRow(written(reading), whole);
      for (const part of parts) pieces.push({ lines: [frame, part], start, rows: [reading.row.span.start] });
      [room, header] = [whole - (parts.at(-1)?.length ?? 0) - 1, reading.header];
    }
    framing = [];
  }
  const [first] = framing;
  const end = framing.at(-1);
  if (first && end)
    pieces.push({
      lines: [frameOf(table, end)],
      rows: [],
      start: pieces[0] ? first.row.span.start : table.captionStart,
    });
  // Joined, a text is one string in memory. Appended to, it would keep each of its parts.
  return pieces.map(({ lines, ...piece }) => ({ ...piece, text: lines.join("\n") }));
}

function frameOf({ caption, rule }: Table, { header: [top, ...levels], sections, columns }: Reading<Row>): string {
  const header = [
    top?.markdown,
    rule ?? asMarkdown(columns.map(() => "---")),
    ...levels.map(({ markdown }) => markdown),
  ];
  return [...caption, [...header, ...sections.map(asSection)].join("\n")].join("\n\n");
}

/** What only the whole table shows is spelled out: that a row is a section, or the total of others. */
function written({ row, role }: Reading<Row>): string {
  if (role === "section") return asSection(row);
  return role === "total" ? asMarkdown(["Total", ...row.cells.slice(1)]) : row.markdown;
}

function asSection(row: Row): string {
  const isMarked = row.isBold || /[:：]$/.test(row.cells[0] ?? "");
  return isMarked ? row.markdown : asMarkdown([`**${nameOf(row)}**`, ...row.cells.slice(1).fill("")]);
}
