import { type Content, contentOf } from "./content.ts";
import { csvRows } from "./csv-rows.ts";
import { frameOf, sheetLines } from "./sheet.ts";
import { type Row, rowCounter } from "./table.ts";

/** Gives the text from its start, in chunks. */
type Text = () => Iterable<string>;

/** Commas come last, since they also stand inside numbers and sentences. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 50;
/** A table takes many times its size in memory while it is laid out, so a long one is read in parts of this many cells. */
const PART_CELLS = 4000;
const LEAST_PART_ROWS = 200;

export function readCsv(source: Text): Content {
  return contentOf(sheetLines([...rowsIn(source)], (line) => `:${line}`));
}

/** Each part starts with the titles and header that are in force, and so can be read by itself. */
export function* readCsvInParts(source: Text): Generator<Content> {
  // A file that is damaged or over a limit is refused before the slow work starts.
  for (const _ of rowsIn(source));
  let [frame, rows, cells]: [Row[], Row[], number] = [[], [], 0];
  const part = () => {
    const first = frame.length ? (rows[0]?.number ?? 0) : 0;
    return contentOf(sheetLines([...frame, ...rows], (line) => `:${Math.max(line, first)}`));
  };
  for (const row of rowsIn(source)) {
    const fullness = Math.min(cells / PART_CELLS, rows.length / LEAST_PART_ROWS);
    if (fullness > 2 || (fullness > 1 && isAmidTable([...rows.slice(-8), row]))) {
      yield part();
      [frame, rows, cells] = [frameOf([...frame, ...rows]), [], 0];
    }
    rows.push(row);
    cells += row.cells.length;
  }
  yield part();
}

/** A part should not end among the empty rows, titles and header that open another table. */
function isAmidTable(rows: Row[]): boolean {
  return rows.every(({ cells }) => cells.filter(Boolean).length > 1);
}

function* rowsIn(source: Text): Generator<Row> {
  const [start = ""] = source();
  // Excel's own way to name the separator.
  const [, named] = /^"?sep=(.)"?[\r\n]/i.exec(start) ?? [];
  const count = rowCounter();
  for (const row of csvRows(source(), named ?? separatorOf(start))) {
    if (named && row.number === 1) continue;
    if (row.isUnclosed) throw new Error(`a quotation mark in the row at line ${row.number} is never closed`);
    count(row.cells.length);
    yield row;
  }
}

/** The separator that gives the most rows of one width, so that a title above the header does not mislead. */
function separatorOf(sample: string): string {
  const scores = SEPARATORS.map((separator) => {
    const widths: number[] = [];
    for (const { cells } of csvRows([sample], separator)) if (widths.push(cells.length) === SAMPLE_ROWS) break;
    return Math.max(0, ...widths.map((width) => (width > 1 ? widths.filter((each) => each === width).length : 0)));
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] as string;
}
