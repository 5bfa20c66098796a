import { settingIn, withoutStruck } from "../../text/statements.ts";
import { isPeriod, yesOrNo } from "../../text/tables/values.ts";
import type { Comparison } from "./comparison.ts";
import { isYear } from "./conversion.ts";
import { figuresOf, isFigure } from "./figures.ts";
import { isAlike, keyOf, partAround } from "./placement.ts";
import { isContent, keysOf, type Token, tokenize } from "./tokens.ts";

type Cell = { column: string; value: string; tokens: Token[] };
type Row = { label: Cell; cells: Cell[] };

const MOST_ROWS = 60;
const MOST_COLUMNS = 40;
/** Verbs that only join a row to a column. */
const LINKS = keysOf("include support offer available get come provide feature plan");

/** The rows most like the claim, for each table. */
function tablesOf({ ranked, languages }: Comparison): Row[][] {
  const tables = new Map<string, Row[]>();
  for (const { statement } of ranked
    .filter(({ statement, isOld }) => statement?.kind === "row" && !isOld)
    .slice(0, MOST_ROWS)) {
    const [label, ...cells] = (statement?.cells ?? []).slice(0, MOST_COLUMNS).map(({ column, value }) => ({
      column,
      value,
      tokens: tokenize(withoutStruck(value), languages[0]),
    }));
    const name = cells.map(({ column }) => column).join("|");
    if (label) tables.set(name, [...(tables.get(name) ?? []), { label, cells }]);
  }
  return [...tables.values()];
}

/** A date also gives its year, which is often all that tells one column from the next. */
function keysIn(tokens: Token[]): string[] {
  return tokens
    .filter((token) => isContent(token) || /^[A-Z]$/.test(token.text))
    .flatMap((token) => [keyOf(token), ...((token.kind === "date" && token.text.match(/\d{4}/)) || [])]);
}

/** Accounts write the currency only in a column's first row and in its totals. */
function isComparable(one: Token, other: Token): boolean {
  const hasSign = ({ text }: Token) => /\p{Sc}/u.test(text);
  const isBare = ({ amount }: Token) => amount !== undefined && !amount.unit && !isYear(amount);
  return isAlike(one, other) || (hasSign(one) && isBare(other)) || (isBare(one) && hasSign(other));
}

/** Which of these names the words speak of: `fully`, or `atAll` by a word that sets one apart from the others. */
function named(names: string[], words: Token[]): { fully: string[]; atAll: string[] } {
  const said = new Set(keysIn(words));
  const all = [...new Set(names)].map((name) => ({ name, keys: keysIn(tokenize(name.slice(0, 200))) }));
  const telling = all.map(({ name, keys: full }) => {
    const own = full.filter((key) => !all.every((other) => other.keys.includes(key)));
    return { name, full, keys: own.length > 0 ? own : full };
  });
  const whole = telling.filter(({ keys }) => keys.length > 0 && keys.every((key) => said.has(key)));
  // "Pro Plus" is not "Pro".
  const fully = whole.filter(
    ({ full }) =>
      !whole.some((other) => other.full.length > full.length && full.every((key) => other.full.includes(key))),
  );
  const taken = new Set(fully.flatMap(({ full }) => full));
  const atAll = telling.filter(
    (each) =>
      fully.includes(each) || each.keys.length === 0 || each.keys.some((key) => said.has(key) && !taken.has(key)),
  );
  return { fully: fully.map(({ name }) => name), atAll: atAll.map(({ name }) => name) };
}

/** A value that a table has, but in another row or column than the claim names. */
export function wrongCell(comparison: Comparison): string | undefined {
  const tables = tablesOf(comparison);
  if (tables.length === 0) return undefined;
  return (
    misplacedInTable(comparison, tables) ?? (tables.length === 1 ? otherValue(comparison, tables[0] ?? []) : undefined)
  );
}

function says({ label }: Row, { column, value }: Cell): string {
  return `the source says ${value} for ${[label.value, column].filter(Boolean).join(", ")}`;
}

function misplacedInTable(comparison: Comparison, tables: Row[][]): string | undefined {
  const { claim, all } = comparison;
  if (claim.keys.has("not") || /respectively/.test(claim.text)) return undefined;
  for (const { token, at, isSame, isStated } of figuresOf(comparison)) {
    const holding = all.filter(({ tokens }) => tokens.some(isSame));
    if (!isStated || holding.some(({ statement }) => statement?.kind !== "row")) continue;
    const part = partAround(claim.tokens, at).filter((other) => other !== token);
    // "In 2019 it rose from 14" gives the figure of a column that it does not name.
    const isUndated = !claim.tokens.slice(at + 1, at + 3).some(({ text }) => /\b(?:19|20)\d\d\b/.test(text));
    const isBaseline = isUndated && /^(?:from|than)$/i.test(claim.tokens[at - 1]?.text ?? "");
    const reasons = tables.flatMap((rows) => {
      const naming = (names: string[]) => {
        const near = named(names, part);
        return near.fully.length > 0 ? { ...near, isNear: true } : { ...named(names, claim.tokens), isNear: false };
      };
      const labels = naming(rows.map(({ label }) => label.value));
      const columns = naming(rows[0]?.cells.map(({ column }) => column) ?? []);
      const isRival = ({ tokens }: Cell, held: Token, isNear: boolean) =>
        tokens.some((other) => isComparable(other, held)) &&
        !tokens.some(
          (other) =>
            isSame(other) || (isFigure(other) && (isNear ? part : claim.tokens).some(({ key }) => key === other.key)),
        );
      return rows.flatMap((row) =>
        [row.label, ...row.cells].flatMap((cell, place) => {
          const held = cell.tokens.find(isSame);
          if (!held) return [];
          if (place === 0) return [undefined];
          const isOwnRow = labels.atAll.includes(row.label.value) || labels.fully.length === 0;
          const isOwnColumn =
            (isBaseline && isPeriod(cell.column)) || columns.atAll.includes(cell.column) || columns.fully.length === 0;
          const meant = isOwnRow ? row : rows.find(({ label }) => labels.fully.includes(label.value));
          const isNear = (isOwnRow || labels.isNear) && (isOwnColumn || columns.isNear);
          const rivals = meant?.cells.filter(({ column }) => columns.fully.includes(column) && !isOwnColumn) ?? [];
          const rival = [...rivals, ...(isOwnRow ? [] : (meant?.cells.slice(place - 1, place) ?? []))].find((other) =>
            isRival(other, held, isNear),
          );
          return [meant && rival && `${says(meant, rival)}, not ${token.text}`];
        }),
      );
    });
    if (reasons.length >= holding.length && reasons.every(Boolean) && reasons[0]) return reasons[0];
  }
  return undefined;
}

/** A claim that names one row and one column, and says nothing but a value which that cell does not hold. */
function otherValue({ claim, ranked }: Comparison, rows: Row[]): string | undefined {
  const labels = named(
    rows.map(({ label }) => label.value),
    claim.tokens,
  ).fully;
  const columns = named(rows[0]?.cells.map(({ column }) => column) ?? [], claim.tokens).fully;
  const [row, twin] = rows.filter(({ label }) => labels.includes(label.value));
  const cell = row?.cells.find(({ column }) => column === columns[0]);
  if (!row || twin || !cell || columns.length > 1 || ranked[0]?.statement?.cells === undefined) return undefined;
  const known = new Set(keysIn(tokenize(`${row.label.column} ${row.label.value} ${cell.column}`)));
  const rest = keysIn(claim.tokens).filter((key) => !known.has(key) && !LINKS.has(key));
  const isDenied = claim.keys.has("not");
  const answer = yesOrNo(cell.value);
  if (answer !== undefined) {
    const isPlain =
      rest.length === 0 && !tokenize(`${row.label.value} ${cell.column}`).some(({ kind }) => kind === "negation");
    return isPlain && answer === isDenied ? says(row, cell) : undefined;
  }
  const others = [...row.cells, ...rows.flatMap(({ cells }) => cells.filter(({ column }) => column === cell.column))];
  const isSaid = ({ tokens }: Cell) => keysIn(tokens).join() === rest.join();
  const isOwn = keysIn(cell.tokens).some((key) => rest.includes(key));
  const other = isDenied || isOwn || rest.length === 0 || !cell.value ? undefined : others.find(isSaid);
  return other && `${says(row, cell)}, not ${other.value}`;
}

const ASSIGNED =
  /(?<![\w.-])([a-z_][\w.-]{0,80})"?(?: ?[=:] ?| is set to | defaults to | is )["']?(true|false|\d[\d.]{0,20})(?=["']?(?:[,;.]?$|[,;] | and ))/gi;

/** `retries = 30`, where the source's code has `retries = 3`. */
export function wrongSetting({ claim, ranked }: Comparison): string | undefined {
  const settings = ranked.flatMap(({ statement }) => (statement?.kind === "code" && settingIn(statement.text)) || []);
  if (settings.length === 0 || /\b(?:if|when|unless|once|to (?!\d|true|false)|not)\b/i.test(claim.text))
    return undefined;
  for (const [, key = "", value = ""] of claim.text.matchAll(ASSIGNED)) {
    const stated = settings
      .filter((setting) => setting.key.toLowerCase() === key.toLowerCase())
      .map(({ value }) => value);
    const differs = (other: string) =>
      /^(?:true|false|[\d.]+)$/i.test(other) &&
      other.toLowerCase() !== value.toLowerCase() &&
      Number(other) !== Number.parseFloat(value);
    if (stated.length > 0 && stated.every(differs))
      return `the source sets ${key} to ${stated[0]}, not ${value.replace(/\.$/, "")}`;
  }
  return undefined;
}
