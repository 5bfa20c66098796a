import { count } from "../../text/phrases.ts";
import { type Content, checkSize, contentOf, heading, type Line } from "./content.ts";
import { Package, pathOf } from "./package.ts";
import { sheetLines } from "./sheet.ts";
import { rowCounter } from "./table.ts";
import { attribute, child, type Element, findAll } from "./tree.ts";
import { type RichText, richTextOf } from "./xlsx/cells.ts";
import { lettersOf } from "./xlsx/places.ts";
import { type Reading, rowsIn } from "./xlsx/rows.ts";
import { cellStylesIn, isOn } from "./xlsx/styles.ts";

const DAYS_FROM_1900_TO_1904 = 1462;

export async function readXlsx(bytes: Uint8Array): Promise<Content> {
  const file = await Package.open(bytes);
  const root = await file.main("workbook");
  const reading = await readingOf(file, root);
  const paths = new Map((await file.mainLinks()).map(({ id, path }) => [id, path]));
  const all: (Line & { isHidden: boolean })[] = [];
  let formulas = 0;
  for (const sheet of findAll(root, "sheet")) {
    const { name = "", state = "visible" } = sheet.attributes;
    const path = paths.get(attribute(sheet, "id") ?? "");
    if (!path) continue;
    const { rows, unsaved } = await rowsIn(path, reading);
    formulas += unsaved;
    const quoted = /^\w+$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
    const lines = sheetLines(rows, (row, column) => `#${quoted}!${lettersOf(column)}${row}`);
    if (lines.length) lines.unshift({ text: heading(1, name), anchor: `#${quoted}!A1` });
    for (const line of lines) all.push({ ...line, isHidden: state !== "visible" });
  }
  return {
    ...contentOf(all),
    untitled: true,
    traitsAt: (line) => (all[line - 1]?.isHidden ? { status: "hidden" } : undefined),
    ...(formulas > 0 && {
      unread: `no value is saved for ${count(formulas, "formula")}; open the file in a spreadsheet program and save it`,
    }),
  };
}

async function readingOf(file: Package, root: Element): Promise<Reading> {
  const links = await file.mainLinks();
  const strings: RichText[] = [];
  await file.xml(pathOf(links, "sharedStrings"), { si: (item) => strings.push(richTextOf(item)) });
  const people = findAll(await file.xml(pathOf(links, "person")), "person");
  let length = 0;
  return {
    file,
    workbook: {
      strings,
      styles: cellStylesIn(await file.xml(pathOf(links, "styles"))),
      firstDay: isOn(child(root, "workbookPr")?.attributes.date1904) ? DAYS_FROM_1900_TO_1904 : 0,
      isUncalculated: isOn(child(root, "calcPr")?.attributes.fullCalcOnLoad),
    },
    people: new Map(people.map(({ attributes: { id = "", displayName = "" } }) => [id, displayName])),
    count: rowCounter(),
    charge(more) {
      length += more;
      checkSize(length, " when unpacked");
    },
  };
}
