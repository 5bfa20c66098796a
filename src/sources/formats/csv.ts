import Papa from "papaparse";
import { type Content, contentOf } from "./content.ts";
import { sheetLines } from "./sheet.ts";
import { type Row, rowCounter } from "./table.ts";

/** Commas come last, since they also stand inside numbers and sentences. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_CHARS = 64_000;

export function readCsv(source: string): Content {
  const lines = source.replace(/\r\n?/g, "\n");
  // Excel's own way to name the separator.
  const [hint = "", named] = /^"?sep=(.)"?$/im.exec(lines.slice(0, lines.indexOf("\n"))) ?? [];
  const text = lines.slice(hint.length);
  const count = rowCounter();
  const rows: Row[] = [];
  let number = 1;
  Papa.parse<string[]>(text, {
    delimiter: named ?? separatorOf(text.slice(0, SAMPLE_CHARS)),
    newline: "\n",
    fastMode: false,
    step({ data: cells, errors }) {
      if (errors.some(({ code }) => code === "MissingQuotes")) {
        throw new Error(`a quotation mark in the row at line ${number} is never closed`);
      }
      count(cells.length);
      rows.push({ number, cells });
      number += cells.join("").split("\n").length;
    },
  });
  return contentOf(sheetLines(rows, (line) => `:${line}`));
}

/** The separator that gives the most rows of one width. Papa Parse's own guess is misled by a title above the header. */
function separatorOf(sample: string): string {
  const scores = SEPARATORS.map((separator) => {
    const widths = Papa.parse<string[]>(sample, { delimiter: separator, newline: "\n", preview: 50 }).data.map(
      (cells) => cells.length,
    );
    return Math.max(0, ...widths.map((width) => (width > 1 ? widths.filter((each) => each === width).length : 0)));
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] as string;
}
