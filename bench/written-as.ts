// Writes a report of paragraphs and one table in each format, so that the readers can be compared on the same content.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { escapeText } from "entities";
import { office } from "../src/testing/office.ts";

export type Report = { paragraphs: string[]; table: string[][] };

const each = (texts: string[], write: (text: string, at: number) => string) =>
  texts.map(escapeText).map(write).join("");

function markdown({ paragraphs, table }: Report): string {
  const [header, ...rows] = table.map((cells) => `| ${cells.join(" | ")} |`);
  return [...paragraphs, [header, `|${" --- |".repeat(table[0].length)}`, ...rows].join("\n")].join("\n\n");
}

function docx({ paragraphs, table }: Report): Buffer {
  const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const rows = table.map((cells) => `<w:tr>${each(cells, (text) => `<w:tc>${paragraph(text)}</w:tc>`)}</w:tr>`);
  return office(
    `<w:document><w:body>${each(paragraphs, paragraph)}<w:tbl>${rows.join("")}</w:tbl></w:body></w:document>`,
  );
}

/** The paragraphs are on a sheet of their own. */
function xlsx({ paragraphs, table }: Report): Buffer {
  const cell = (row: number) => (text: string, at: number) =>
    text && `<c r="${String.fromCharCode(65 + at)}${row}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheet = (rows: string[][]) =>
    `<worksheet><sheetData>${rows.map((cells, at) => `<row r="${at + 1}">${each(cells, cell(at + 1))}</row>`).join("")}</sheetData></worksheet>`;
  return office(
    '<workbook><sheets><sheet name="Table" r:id="r0"/><sheet name="Notes" r:id="r1"/></sheets></workbook>',
    [
      ["worksheet", sheet(table)],
      ["worksheet", sheet(paragraphs.map((text) => [text]))],
    ],
  );
}

/** Printed by Chromium, with no rules and with figures aligned right, as accounts are. */
function printPdf(path: string, { paragraphs, table }: Report): void {
  const rows = table.map((cells) => `<tr>${each(cells, (text) => `<td>${text}</td>`)}</tr>`).join("");
  const style = "body { font: 10pt sans-serif } td { padding: 2pt 8pt } td + td { text-align: right }";
  const html = `<meta charset="utf-8"><style>${style}</style>${each(paragraphs, (text) => `<p>${text}</p>`)}<table>${rows}</table>`;
  writeFileSync(`${path}.html`, html);
  const flags = ["--headless", "--no-sandbox", "--no-pdf-header-footer", `--print-to-pdf=${path}`];
  execFileSync("chromium", [...flags, `${path}.html`], { stdio: "ignore" });
  rmSync(`${path}.html`);
}

export const WRITERS: Record<string, (path: string, report: Report) => void> = {
  md: (path, report) => writeFileSync(path, markdown(report)),
  docx: (path, report) => writeFileSync(path, docx(report)),
  xlsx: (path, report) => writeFileSync(path, xlsx(report)),
  pdf: printPdf,
};
