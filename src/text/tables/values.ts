// What a table's cell holds, as far as its looks tell.

const YES = /^(?:yes|y|true|[✓✔✅☑]\ufe0f?)$/i;
const NO = /^(?:no|n|false|[✗✘✕✖❌🚫☐]\ufe0f?)$/iu;
const NIL = /^\p{Sc}? ?(?:[-–—−][-–—− ]{0,3}%?|n\/a|n\.a\.|nil)$/iu;
const YEAR = /(?<![\d.]|\d,|\p{Sc} ?|^[-−(])(?:19|20)\d\d(?![\d%]|[.,]\d)/u;
const PART_OF_YEAR =
  /\b(?:[QH][1-4]|FY ?\d\d|fiscal|(?:years?|months|weeks|quarters?) end(?:ed|ing)|as (?:of|at)|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d\d?)\b/i;
const SCALE =
  /(?<!\d ?)\b(?:thousand|million|billion)s?\b|(?<!\d)['’]000\b|\bin (?:\p{Sc}|%|usd|eur|euros|gbp|chf|dollars)(?![\d\p{L}])/iu;
const SYMBOL =
  /^\(?(?:(?:[A-Z]{1,3} ?)?\p{Sc}|%|[A-Z]{3}(?= ?[mbk0])) ?(?:[mM]|mn|bn|k|000s?)?\)?$|^\(in [^()]{1,30}\)$/u;
const MEASURE =
  /^[([]?(?:[µmck]?m|[mk]?g|[mc]?l|m?s|h|min|°[CF]|[kMG](?:W|Wh|Pa|Hz|B)|(?:[NJW]|k?m|[mk]?g)\/[a-z]{1,2}) ?(?:\^?[23²³])?[)\]]?$/;
/** The commonest kind of figure, and the quickest to tell. */
const PLAIN_NUMBER = /^-?(?:\d{1,3}|\d{5,20}|\d{1,20}\.\d{1,20})$/;
const FOOTNOTE = /^(?:\^?\(\w{1,2}\)|\[\w{1,2}\]|⁽?[*†‡¹²³⁰⁴-⁹]{1,3}|(?:notes?|sources?):) ?\S/i;
/** Longer cells are prose, whatever they hold. */
const LONGEST_VALUE = 120;

/** How the cell of a formula starts when its file holds no result for it. */
export const NO_SAVED_VALUE = "no saved value";

/** A cell's own value, without the comments that follow it, its link's address, or the mark that it is hidden. */
export function unmarked(cell: string): string {
  if (!cell.includes("[")) return cell;
  return cell
    .replace(/\[(?:Comment|Note)\b[^[\]]*\]/g, "")
    .replace(/^\[(?:Hidden: )?([^[\]]*)\](?:\([^()]*\))?/, "$1")
    .trim();
}

/** What a cell that holds only Yes, No, a tick or a cross says. */
export function yesOrNo(value: string): boolean | undefined {
  return YES.test(value) ? true : NO.test(value) ? false : undefined;
}

/** "2019", "Q4", "Year ended June 30,". */
export function isPeriod(marked: string): boolean {
  const cell = unmarked(marked);
  return cell.length <= LONGEST_VALUE && (YEAR.test(cell) || PART_OF_YEAR.test(cell));
}

/** "€m", "kg", "(Dollars in millions)". */
export function isUnit(marked: string): boolean {
  const cell = unmarked(marked);
  return cell.length <= LONGEST_VALUE && (SYMBOL.test(cell) || MEASURE.test(cell) || namesScale(cell));
}

export function namesScale(text: string): boolean {
  return SCALE.test(text);
}

/** "$(1,204)", "5 GB", or the dash that stands for none. */
export function isFigure(marked: string): boolean {
  const cell = unmarked(marked);
  if (PLAIN_NUMBER.test(cell) || cell.startsWith(NO_SAVED_VALUE)) return true;
  if (cell.length > LONGEST_VALUE) return false;
  const isNumeric = /\d/.test(cell) && cell.replace(/\P{L}/gu, "").length <= 3;
  return NIL.test(cell) || (isNumeric && !isPeriod(cell) && !isUnit(cell));
}

/** Whether a row's cells could all be names of columns. Numbers such as 1950 and 2040 are too far apart to be years. */
export function areNames(cells: string[]): boolean {
  if (cells.some((cell) => PLAIN_NUMBER.test(cell))) return false;
  if (cells.some((cell) => isFigure(cell) || yesOrNo(cell) !== undefined)) return false;
  const years = cells.filter((cell) => /^\d{4}$/.test(cell)).map(Number);
  return years.every((year, at) => Math.abs(year - (years[at - 1] ?? year)) <= 5);
}

export function isFootnote(cell: string): boolean {
  return FOOTNOTE.test(cell);
}

/** A figure's value, where brackets make it negative. */
export function amountOf(marked: string): number | undefined {
  const cell = unmarked(marked);
  if (!isFigure(cell) || cell.startsWith(NO_SAVED_VALUE)) return undefined;
  const size = Number(cell.replace(/,(?=\d\d?(?!\d))/, ".").replace(/[^\d.]/g, ""));
  return /^[^\d]{0,4}[-−(]/.test(cell) ? -size : size;
}
