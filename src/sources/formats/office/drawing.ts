import { blocks, prose } from "../content.ts";
import type { Link, Package } from "../package.ts";
import { table } from "../table.ts";
import { child, type Element, findAll, textIn } from "../tree.ts";
import { linesOf } from "./slide-text.ts";

/** The programs whose embedded objects hold text, which is not read. */
export const TEXT_OBJECT = /^(?:Equation|Excel|Word|PowerPoint|Visio|Acro|MSGraph|Package|opendocument|LibreOffice)/i;

/** The text of each chart and diagram that a part refers to, by the id of the link. */
export async function drawingsOf(file: Package, links: Link[]): Promise<Map<string | undefined, string>> {
  const drawings = new Map<string | undefined, string>();
  for (const { id, kind, path } of links) {
    if (kind === "diagramData") drawings.set(id, textOf(await file.xml(path)));
    if (kind === "chart") drawings.set(id, chartOf(await file.xml(path)));
  }
  return drawings;
}

function textOf(drawing: Element | undefined): string {
  return blocks(linesOf(drawing, {}).map(prose));
}

/** A chart's titles, and the values that it draws as a table with a row for each series. */
function chartOf(chart: Element | undefined): string {
  const series = findAll(chart, "ser");
  const points = (data: Element | undefined) => {
    const values: string[] = [];
    for (const point of findAll(findAll(data, "lvl")[0] ?? data, "pt")) {
      values[Number(point.attributes.idx) % 2 ** 14] = textIn(child(point, "v"));
    }
    return values;
  };
  const rows = series.flatMap((each, index) => {
    const name = findAll(child(each, "tx"), "v").map(textIn).join(" ");
    const values = [name].concat(points(child(each, "val") ?? child(each, "yVal")));
    const labels = [""].concat(points(child(each, "cat") ?? child(each, "xVal")));
    return index && !child(each, "xVal") ? [values] : [labels, values];
  });
  return blocks([textOf(chart), table(rows)]);
}
