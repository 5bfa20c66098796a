// Which row a question asks for. Rankers were trained on prose, and tell one row from another poorly.
import type { Line } from "../../evidence/lines.ts";
import { documentOf } from "../../text/passage.ts";
import type { Statement } from "../../text/statements.ts";
import { textOfCells } from "../../text/tables/cells.ts";
import { amountOf, isFigure } from "../../text/tables/values.ts";
import { cellsPicked, columnsMentioned, rowTerms } from "./rows.ts";

/** What a word counts for that stands only in a row's caption or headings. */
const AROUND = 0.7;
/** What it counts for that the question names a column, where all of its words count for 1. */
const COLUMN = 0.3;
/** What follows a name and is not asked for: "Net income (loss)". */
const ASIDES = /(?<=\S ?)\([^()]{0,60}\)/g;
const TOTAL = /\b(?:sub)?totals?\b/i;
const GREATEST = /\b(?:high|larg|great|bigg|long)e(?:r|st)\b(?! than)|(?<!at )\bmost\b/i;
const LEAST = /\b(?:low|small|few|short|cheap)e(?:r|st)\b(?! than)|(?<!at )\bleast\b/i;
/** A table in more passages than this may not have been found whole, so its greatest row is not known. */
const MOST_PIECES = 3;

/**
 * For each line, up to 1, how plainly the question asks for it: it names the row, and little that the row and its frame lack.
 * A row of other years than the question's gets -1, and any other line 0.
 */
export function rowFits(lines: Line[], question: string): number[] {
  const asked = new Set(rowTerms(question));
  const extremes = extremeRows(lines, question);
  return lines.map((line) => {
    const { cells, context } = line.statement;
    if (!cells) return 0;
    if (isOfOtherYears(line.statement, question)) return -1;
    const own = new Set(rowTerms([textOfCells(cells), ...(context.parents ?? [])].join(" ")));
    const around = new Set(rowTerms([context.leadIn, context.title, ...context.headings].join(" ")));
    const held = [...asked].reduce((sum, term) => sum + (own.has(term) ? 1 : around.has(term) ? AROUND : 0), 0);
    const share = held / (asked.size || 1);
    // With no column named, a word that the row lacks is likely what is asked for: "Who founded Acme?"
    const answers = cellsPicked(cells, question).length > 0 ? share + COLUMN : share ** 2;
    const named = extremes.has(line) ? 1 : shareNamed(line.statement, asked) * (extremes.size > 0 ? 0.25 : 1);
    return (Math.sqrt(named) * answers) / (1 + COLUMN);
  });
}

/** Only a row's own frame counts. The title of a report on 2023 also stands over its tables for 2022. */
function isOfOtherYears({ cells = [], context, text }: Statement, question: string): boolean {
  const yearsIn = (words: string) =>
    rowTerms(words)
      .filter((term) => /^(?:19|20)\d\d$/.test(term))
      .map(Number);
  const frame = [context.leadIn, ...(context.parents ?? []), ...cells.map(({ column }) => column)].join(" ");
  const [asked, own] = [yearsIn(question), yearsIn(`${frame} ${text}`)];
  if (asked.length === 0 || yearsIn(frame).length === 0) return false;
  // "2022/23" also holds the year after.
  const last = Math.max(...own) + Number(/\d{4}[/–-]\d\d\b/.test(frame));
  return !asked.some((year) => Math.min(...own) <= year && year <= last);
}

/** The share of a row's label, or of another cell of words, that is in the question. */
function shareNamed({ cells = [] }: Statement, asked: Set<string>): number {
  const names = cells.filter(({ value, isKey }, at) => at === 0 || isKey || !isFigure(value));
  const shares = names.map(({ value }) => {
    const own = rowTerms(value.replace(ASIDES, " "));
    return own.filter((term) => asked.has(term)).length / (own.length || 1);
  });
  return Math.max(0, ...shares);
}

/** "Which office has the most staff?" names a column and no row. It asks for the row where that column is greatest. */
function extremeRows(lines: Line[], question: string): Set<Line> {
  const sign = Number(GREATEST.test(question)) - Number(LEAST.test(question));
  const asked = new Set(rowTerms(question));
  const tables = new Map<string, { line: Line; amount: number }[]>();
  for (const line of sign ? lines : []) {
    const { cells = [], context } = line.statement;
    const [best, next] = columnsMentioned(cells, question)
      .filter(({ cell }) => isFigure(cell.value))
      .sort((a, b) => b.share - a.share);
    if (!best || best.share === next?.share || !cells[0]?.value || TOTAL.test(cells[0].value)) continue;
    const { cell } = best;
    const key = [documentOf(line.source), context.title, context.leadIn, cell.column].join("\n");
    tables.set(key, [...(tables.get(key) ?? []), { line, amount: amountOf(cell.value) ?? 0 }]);
  }
  return new Set(
    [...tables.values()].flatMap((all) => {
      if (new Set(all.map(({ line }) => line.source)).size > MOST_PIECES) return [];
      const named = all.filter(({ line }) => shareNamed(line.statement, asked) === 1);
      // "Which is higher, A or B?" compares those two, and "the highest price of A" compares no rows.
      const rows = named.length > 0 ? named : all;
      const way = rows.every(({ amount }) => amount <= 0) ? -sign : sign;
      const top = Math.max(...rows.map(({ amount }) => way * amount));
      return rows.length > 1 ? rows.flatMap(({ line, amount }) => (way * amount === top ? line : [])) : [];
    }),
  );
}
