// What one cell shows.
import { format, isDateFormat } from "numfmt";
import { NO_SAVED_VALUE } from "../../../text/tables/values.ts";
import { aside, link, styled, tick } from "../marks.ts";
import { inFont } from "../office/symbols.ts";
import { child, type Element, findAll, textIn } from "../tree.ts";
import { type CellStyle, type Font, fontOf } from "./styles.ts";

/** A run with no font of its own has its cell's. */
export type RichText = { text: string; font?: Font }[];

export type Workbook = {
  strings: RichText[];
  styles: CellStyle[];
  firstDay: number;
  /** A program wrote it and left the formulas for Excel to work out. Some save 0 in the meantime. */
  isUncalculated: boolean;
};

const PLAIN: CellStyle = { pattern: "General", font: {} };

/** Leaves out the phonetic guides (`rPh`) of Japanese text. */
export function richTextOf(item: Element | undefined): RichText {
  return findAll(item, "t", "r", "rPh")
    .filter(({ name }) => name !== "rPh")
    .map((part) => {
      const properties = child(part, "rPr");
      const text = textIn(part.name === "t" ? part : child(part, "t")).replace(/_x([\dA-F]{4})_/g, (_, code) =>
        String.fromCharCode(Number.parseInt(code, 16)),
      );
      return properties ? { text, font: fontOf(properties) } : { text };
    });
}

export function styleOf(cell: Element, { styles }: Workbook): CellStyle {
  return styles[Number(cell.attributes.s ?? 0)] ?? PLAIN;
}

export function lacksValue(cell: Element, { isUncalculated }: Workbook): boolean {
  if (!child(cell, "f") || child(cell, "is")) return false;
  const value = textIn(child(cell, "v"));
  // A formula whose result is the empty text has saved that.
  return value ? isUncalculated && value === "0" : cell.attributes.t !== "str" || !child(cell, "v");
}

export function shown(cell: Element, workbook: Workbook): string {
  const formula = textIn(child(cell, "f"));
  const [, address, label] = /^HYPERLINK\("([^"]*)"(?:, ?"([^"]*)")?/i.exec(formula) ?? [];
  if (lacksValue(cell, workbook)) {
    if (label) return link(label, address);
    // In Markdown, a star would be taken for emphasis.
    return formula ? `${NO_SAVED_VALUE} (=${formula.replaceAll("*", "×")})` : NO_SAVED_VALUE;
  }
  const style = styleOf(cell, workbook);
  const runs = valueIn(cell, style, workbook).map(({ text, font = style.font }) => ({
    ...font,
    text: inFont(text, font.name),
  }));
  const text = styled(runs);
  // This format is the usual way to hide a single cell.
  return style.pattern === ";;;" ? aside("Hidden", text) : link(text, address);
}

function valueIn(cell: Element, { pattern, isTickBox }: CellStyle, { strings, firstDay }: Workbook): RichText {
  const { t: type = "n" } = cell.attributes;
  if (type === "inlineStr") return richTextOf(child(cell, "is"));
  const value = textIn(child(cell, "v"));
  if (!value) return [];
  if (type === "s") return strings[Number(value)] ?? [];
  if (type === "b") return [{ text: isTickBox ? tick(value === "1") : value === "1" ? "TRUE" : "FALSE" }];
  return [{ text: type === "n" ? formatted(value, pattern, firstDay) : value }];
}

function formatted(value: string, pattern: string, firstDay: number): string {
  // Excel keeps 15 digits, and shortens them to the column's width, which would spoil a long id.
  if (/^(general|@|;;;)$/i.test(pattern)) return String(Number(Number(value).toPrecision(15)));
  const isDate = firstDay && isDateFormat(pattern) && /[dy]/i.test(pattern);
  return format(pattern, Number(value) + (isDate ? firstDay : 0), { throws: false, invalid: value, nbsp: false });
}
