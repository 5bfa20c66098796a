// A worksheet as rows of Markdown cells.
import { isFigure } from "../../../text/tables/values.ts";
import { aside, link } from "../marks.ts";
import type { Link, Package } from "../package.ts";
import type { Row } from "../table.ts";
import { attribute, childrenOf, type Element, findAll } from "../tree.ts";
import { type Annotation, commentsOn, tickBoxesOn } from "./annotations.ts";
import { lacksValue, shown, styleOf, type Workbook } from "./cells.ts";
import { columnOf, rangeOf } from "./places.ts";
import { isOn } from "./styles.ts";

/** What all sheets share. `charge` and `count` are given each cell's text and each row's width, and throw past a limit. */
export type Reading = {
  file: Package;
  workbook: Workbook;
  people: Map<string, string>;
  charge: (length: number) => void;
  count: (cells: number) => void;
};

/** What a repeated cell takes in memory, besides its text. */
const MERGED_CELL_BYTES = 20;
const MOST_COLUMNS = 16_384;

/** `unsaved` counts the formulas that have no value. */
export async function rowsIn(path: string, reading: Reading): Promise<{ rows: Row[]; unsaved: number }> {
  const { file, workbook, people, charge, count } = reading;
  const byNumber = new Map<number, Row>();
  const hiddenRows = new Set<number>();
  let [number, unsaved] = [0, 0];
  const sheet = await file.xml(path, {
    row(row) {
      const cells: string[] = [];
      let [column, isBold] = [-1, true];
      for (const cell of findAll(row, "c")) {
        column = columnOf(cell.attributes.r) ?? column + 1;
        const text = shown(cell, workbook);
        if (!text) continue;
        cells[column] = text;
        // One shared string can fill any number of cells.
        charge(text.length);
        isBold &&= styleOf(cell, workbook).font.isBold === true;
        if (lacksValue(cell, workbook)) unsaved++;
      }
      number = Number(row.attributes.r ?? number + 1);
      if (isOn(row.attributes.hidden) || row.attributes.ht === "0") hiddenRows.add(number);
      // Formatting alone can fill a sheet with empty rows.
      if (!cells.length) return;
      count(Object.keys(cells).length);
      byNumber.set(number, { number, cells, isBold });
    },
  });
  const links = await file.links(path);
  const append = ({ row, column, text }: Annotation) => {
    const { cells } = byNumber.get(row) ?? (byNumber.set(row, { number: row, cells: [] }).get(row) as Row);
    cells[column] = `${cells[column] ?? ""} ${text}`.trim();
  };
  const inOrder = () => [...byNumber.values()].sort((a, b) => a.number - b.number);

  addAddresses(byNumber, sheet, links);
  for (const box of await tickBoxesOn(file, links)) {
    // A box may cover the cell that holds its state, or stand before its label.
    const cells = byNumber.get(box.row)?.cells ?? [];
    const label = cells[box.column]?.replace(/^(?:TRUE|FALSE)$/, "") ?? "";
    delete cells[box.column];
    append({ ...box, text: `${box.text} ${label}` });
  }
  fillMerged(inOrder(), sheet, charge);
  const isFiltered = await filterOf(file, sheet, links);
  const hiddenColumns = hiddenColumnsIn(sheet);
  for (const { number, cells } of byNumber.values()) {
    const isHidden = hiddenRows.has(number) && !isFiltered(number);
    for (const [column, text] of isHidden || hiddenColumns.length ? Object.entries(cells) : [])
      if (isHidden || hiddenColumns[Number(column)]) cells[Number(column)] = aside("Hidden", text);
  }
  for (const comment of await commentsOn(file, links, people)) append(comment);
  return { rows: inOrder(), unsaved };
}

function addAddresses(rows: Map<number, Row>, sheet: Element | undefined, links: Link[]): void {
  const targets = new Map(links.map(({ id, target }) => [id, target]));
  for (const hyperlink of findAll(sheet, "hyperlink")) {
    const [{ row, column }] = rangeOf(hyperlink.attributes.ref);
    const cells = rows.get(row)?.cells;
    const [target, { location }] = [targets.get(attribute(hyperlink, "id") ?? ""), hyperlink.attributes];
    if (cells?.[column] && target) cells[column] = link(cells[column], location ? `${target}#${location}` : target);
  }
}

function hiddenColumnsIn(sheet: Element | undefined): boolean[] {
  const hidden: boolean[] = [];
  for (const { attributes } of findAll(sheet, "col")) {
    if (!isOn(attributes.hidden) && attributes.width !== "0") continue;
    const last = Math.min(Number(attributes.max), MOST_COLUMNS);
    for (let column = Math.max(Number(attributes.min) - 1, hidden.length); column < last; column++)
      hidden[column] = true;
  }
  return hidden;
}

/** Whether a filter is in use over a row. A filter is one person's view of the data, and withdraws nothing. */
async function filterOf(file: Package, sheet: Element | undefined, links: Link[]): Promise<(row: number) => boolean> {
  const parts = [sheet];
  for (const { kind, path } of links) if (kind === "table") parts.push(await file.xml(path));
  const ranges = parts
    .flatMap((part) => findAll(part, "autoFilter"))
    .filter((filter) => findAll(filter, "filterColumn").some((column) => childrenOf(column).length > 0))
    .map(({ attributes }) => rangeOf(attributes.ref));
  return (number) => ranges.some(([top, bottom]) => number > top.row && number <= bottom.row);
}

/** Repeats a merged cell in each place that it covers, since a row or a cell may be cited alone. Titles and figures stand once. */
function fillMerged(rows: Row[], sheet: Element | undefined, charge: Reading["charge"]): void {
  const places = new Map(rows.map(({ number }, at) => [number, at]));
  for (const { attributes } of findAll(sheet, "mergeCell")) {
    const [{ row: top, column: left }, { row: bottom, column: right }] = rangeOf(attributes.ref);
    const first = places.get(top) ?? rows.length;
    const text = rows[first]?.cells[left];
    if (!text) continue;
    const { cells: own = [] } = rows[first] ?? {};
    const isBesideLabels = [own, rows[first + 1]?.cells ?? []].some((cells) => cells[left - 1]?.trim());
    const last = isBesideLabels && !isFigure(text) ? right : left;
    for (let at = first; (rows[at]?.number ?? Number.POSITIVE_INFINITY) <= bottom; at++)
      for (let column = left; column <= last; column++) {
        charge(text.length + MERGED_CELL_BYTES);
        (rows[at] as Row).cells[column] = text;
      }
  }
}
