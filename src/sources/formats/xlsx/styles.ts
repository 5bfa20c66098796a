import type { Style } from "../marks.ts";
import { child, childrenOf, type Element, findAll } from "../tree.ts";

export type Font = Style & { name?: string; isBold?: boolean };
/** `pattern` is its number format. */
export type CellStyle = { pattern: string; font: Font; isTickBox?: boolean };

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

export function cellStylesIn(styles: Element | undefined): CellStyle[] {
  const listed = (name: string) => childrenOf(child(styles, "styleSheet", name));
  const patterns = new Map(BUILT_IN.flatMap(([ids, pattern]) => ids.map((id) => [id, pattern] as const)));
  for (const { attributes } of listed("numFmts"))
    patterns.set(Number(attributes.numFmtId), attributes.formatCode?.slice(0, LONGEST_FORMAT) ?? "General");
  const fonts = listed("fonts").map(fontOf);
  return listed("cellXfs").map((style) => ({
    pattern: patterns.get(Number(style.attributes.numFmtId)) ?? "General",
    font: fonts[Number(style.attributes.fontId)] ?? {},
    isTickBox: findAll(style, "xfComplement").length > 0,
  }));
}

/** From a style's `font`, or a run's `rPr`. */
export function fontOf(properties: Element): Font {
  const setting = (name: string) => child(properties, name)?.attributes.val;
  const has = (name: string) => child(properties, name) !== undefined && isOn(setting(name) ?? "1");
  const shift = setting("vertAlign");
  return {
    name: setting("name") ?? setting("rFont"),
    isBold: has("b"),
    struck: has("strike"),
    script: shift === "superscript" ? "raised" : shift === "subscript" ? "lowered" : undefined,
  };
}

export function isOn(value: string | undefined): boolean {
  return value === "1" || value === "true";
}
