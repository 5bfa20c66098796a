// Tells a header from data where no markup does, as in a CSV file.
import { isFigure, isPeriod, unmarked } from "./values.ts";

/** Words that name a kind of thing, and so head a column far more often than they fill one. */
const KINDS = new Set(
  `account action activity address age amount approver area asset assignee author balance band branch brand budget category
  channel city class client code colour color comment company condition contact cost count country course currency customer
  date day deadline definition department description detail division duration email employee event extension feature fee field
  frequency function grade group hour id issue item key kind language lead level limit link location manager meaning measure
  method metric model month name note number office option owner parameter part period person phone plan policy position price
  priority product project purpose quantity quarter question answer rate reason reference region requirement responsibility result risk
  role room rule salary score service setting severity site size sku source stage state status step subject supplier system target
  task team term tier time title tool topic total type unit url user value vendor version week weight year zone`.split(
    /\s+/,
  ),
);

/** "Service", "Escalation channel", "unit_price". */
export function namesKind(cell: string): boolean {
  const words = unmarked(cell)
    .toLowerCase()
    .split(/[\s_-]+/);
  const last = words.at(-1) ?? "";
  return words.length <= 3 && (KINDS.has(last) || KINDS.has(last.replace(/s$/, "")));
}

/** Whether a table's first row is one more row of data: its values look like those below, and it names no column of figures. */
export function isData(first: string[], below: string[][]): boolean {
  if (!first[0] || first.every(namesKind)) return false;
  const columns = first.map((cell, at) => ({ cell, others: below.flatMap((cells) => cells[at] || []) }));
  const ofValues = columns.filter(({ cell, others }) => cell && others.filter(isValue).length > others.length / 2);
  const fits = ({ cell, others }: (typeof columns)[number]) => others.some((other) => shapeOf(other) === shapeOf(cell));
  if (!ofValues.every(fits)) return false;
  // A price list may have sizes for names: "Weight, 10, 20, 30".
  const figures = first.slice(1).filter(isFigure).map(Number);
  const isScale = figures.length > 1 && figures.every((figure, at) => at === 0 || figure > (figures[at - 1] ?? 0));
  if (isScale && (namesKind(first[0]) || figures.length > 2) && !isValue(first[0])) return false;
  const repeats = columns.filter(({ cell, others }) => others.includes(cell) && !namesKind(cell));
  return ofValues.length > 0 || (repeats.length > 0 && !below.some(([label]) => label === first[0]));
}

function isValue(cell: string): boolean {
  return (isFigure(cell) && !/^\p{L}/u.test(cell)) || /^\d/.test(cell) || /\w@\w|^https?:/.test(cell);
}

/** Amounts of any size have one shape, which is not that of a year or a date. */
function shapeOf(marked: string): string {
  const cell = unmarked(marked);
  if (/\w@\w/.test(cell)) return "@";
  const shape = cell
    .replace(/^[-−(]|\)$/g, "")
    .replace(/\p{L}+/gu, "a")
    .replace(/\d[\d.,]*/g, "9");
  return isPeriod(cell) ? `period ${shape}` : shape;
}
