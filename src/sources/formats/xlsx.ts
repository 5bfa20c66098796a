import { format, isDateFormat } from "numfmt";
import { isFigure } from "../../text/tables/values.ts";
import { type Content, checkSize, contentOf, heading, type Line } from "./content.ts";
import { Package, pathOf } from "./package.ts";
import { sheetLines } from "./sheet.ts";
import { type Row, rowCounter } from "./table.ts";
import { attribute, child, childrenOf, type Element, findAll, textIn } from "./tree.ts";

type Workbook = { strings: string[]; patterns: string[]; firstDay: number };

/** Excel's built-in number formats, by id. Dates that depend on the locale are written in ISO form. */
const BUILT_IN: [number[], string][] = [
  [[1], "0"],
  [[2], "0.00"],
  [[3], "#,##0"],
  [[4], "#,##0.00"],
  [[5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"],
  [[7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"],
  [[9], "0%"],
  [[10], "0.00%"],
  [[11], "0.00E+00"],
  [[12], "# ?/?"],
  [[13], "# ??/??"],
  [[14, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"],
  [[15], "d-mmm-yy"],
  [[16], "d-mmm"],
  [[17], "mmm-yy"],
  [[18], "h:mm AM/PM"],
  [[19], "h:mm:ss AM/PM"],
  [[20, 32], "h:mm"],
  [[21, 33], "h:mm:ss"],
  [[22], "yyyy-mm-dd h:mm"],
  [[45], "mm:ss"],
  [[46], "[h]:mm:ss"],
  [[47], "mm:ss.0"],
  [[48], "##0.0E+0"],
];
/** Excel's own limit. */
const LONGEST_FORMAT = 255;
/** What a repeated cell takes in memory, besides its text. */
const MERGED_CELL_BYTES = 20;
const DAYS_FROM_1900_TO_1904 = 1462;

export async function readXlsx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const root = await file.main("workbook");
  const links = await file.mainLinks();
  const strings: string[] = [];
  await file.xml(pathOf(links, "sharedStrings"), { si: (item) => strings.push(stringOf(item)) });
  const patterns = patternsOf(await file.xml(pathOf(links, "styles")));
  const from1904 = /^(1|true)$/.test(child(root, "workbookPr")?.attributes.date1904 ?? "");
  const workbook = { strings, patterns, firstDay: from1904 ? DAYS_FROM_1900_TO_1904 : 0 };
  const paths = new Map(links.map(({ id, path }) => [id, path]));

  const sheets: Line[][] = [];
  const count = rowCounter();
  let length = 0;
  for (const sheet of findAll(root, "sheet")) {
    const { name = "", state = "visible" } = sheet.attributes;
    if (state !== "visible") continue;
    const rows: Row[] = [];
    const merged: string[] = [];
    let number = 0;
    await file.xml(paths.get(attribute(sheet, "id") ?? ""), {
      mergeCell: ({ attributes }) => merged.push(attributes.ref ?? ""),
      row(row) {
        const cells: string[] = [];
        let column = -1;
        for (const cell of findAll(row, "c")) {
          column = columnOf(cell.attributes.r) ?? column + 1;
          const text = shown(cell, workbook);
          if (text) cells[column] = text;
          length += text.length;
        }
        // One shared string can fill any number of cells.
        checkSize(length, " when unpacked");
        number = Number(row.attributes.r ?? number + 1);
        // Formatting alone can fill a sheet with empty rows.
        if (!cells.length) return;
        count(Object.keys(cells).length);
        rows.push({ number, cells });
      },
    });
    fillMerged(rows, merged, (text) => {
      length += text.length + MERGED_CELL_BYTES;
      checkSize(length, " when unpacked");
    });
    const quoted = /^\w+$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
    const lines = sheetLines(rows, (row, column) => `#${quoted}!${lettersOf(column)}${row}`);
    if (lines.length) sheets.push([{ text: heading(1, name), anchor: `#${quoted}!A1` }], lines);
  }
  return { ...contentOf(sheets.flat()), untitled: true };
}

/** Repeats a merged cell in each place that it covers, since a row or a cell may be cited alone. Titles and figures stand once. */
function fillMerged(rows: Row[], ranges: string[], charge: (text: string) => void): void {
  const places = new Map(rows.map(({ number }, at) => [number, at]));
  for (const range of ranges) {
    const [from = "", to = ""] = range.split(":");
    const [left = 0, right = 0] = [columnOf(from), columnOf(to)];
    const [top, bottom = 0] = [from, to].map((reference) => Number(reference.replace(/^\D+/, "")));
    const first = places.get(top ?? 0) ?? rows.length;
    const text = rows[first]?.cells[left];
    if (!text) continue;
    const { cells: own = [] } = rows[first] ?? {};
    const isBesideLabels = [own, rows[first + 1]?.cells ?? []].some((cells) => cells[left - 1]?.trim());
    const last = isBesideLabels && !isFigure(text) ? right : left;
    for (let at = first; (rows[at]?.number ?? Number.POSITIVE_INFINITY) <= bottom; at++)
      for (let column = left; column <= last; column++) {
        charge(text);
        (rows[at] as Row).cells[column] = text;
      }
  }
}

/** Leaves out the phonetic guides (`rPh`) of Japanese text. */
function stringOf(item: Element | undefined): string {
  return findAll(item, "t", "rPh")
    .map((part) => (part.name === "t" ? textIn(part) : ""))
    .join("")
    .replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** The number format of each cell style. */
function patternsOf(styles: Element | undefined): string[] {
  const byId = new Map(BUILT_IN.flatMap(([ids, pattern]) => ids.map((id) => [id, pattern] as const)));
  for (const { attributes } of childrenOf(child(styles, "styleSheet", "numFmts"))) {
    byId.set(Number(attributes.numFmtId), attributes.formatCode?.slice(0, LONGEST_FORMAT) ?? "General");
  }
  const cellStyles = childrenOf(child(styles, "styleSheet", "cellXfs"));
  return cellStyles.map(({ attributes }) => byId.get(Number(attributes.numFmtId)) ?? "General");
}

function lettersOf(column: number): string {
  return (column < 26 ? "" : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

function columnOf(reference = ""): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  return letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1 : undefined;
}

function shown(cell: Element, { strings, patterns, firstDay }: Workbook): string {
  const { t: type = "n", s: style = "0" } = cell.attributes;
  if (type === "inlineStr") return stringOf(child(cell, "is"));
  const value = textIn(child(cell, "v"));
  if (!value) return "";
  if (type === "s") return strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type !== "n") return value;
  const pattern = patterns[Number(style)] ?? "General";
  // Excel keeps 15 digits, and shortens them to the column's width, which would spoil a long id.
  if (/^(general|@)$/i.test(pattern)) return String(Number(Number(value).toPrecision(15)));
  const isDate = firstDay && isDateFormat(pattern) && /[dy]/i.test(pattern);
  return format(pattern, Number(value) + (isDate ? firstDay : 0), { throws: false, invalid: value, nbsp: false });
}
