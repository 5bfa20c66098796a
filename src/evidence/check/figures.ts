import { isEnglish } from "../../text/language.ts";
import { derive, isBeyondSearch } from "./arithmetic.ts";
import { type Comparison, closest, rivalInPlace, type Sentence } from "./comparison.ts";
import { scalesOf } from "./conversion.ts";
import { isSameDay } from "./dates.ts";
import { type Amount, isSameAmount } from "./numbers.ts";
import type { Token } from "./tokens.ts";
import { readPeriod, readUnit } from "./units.ts";
import { workingsIn } from "./working.ts";

const RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const MULTIPLES = new Map(
  Object.entries({
    once: 1,
    single: 1,
    twice: 2,
    double: 2,
    both: 2,
    pair: 2,
    couple: 2,
    triple: 3,
    noon: 12,
    midnight: 12,
    century: 100,
    free: 0,
    nil: 0,
  }),
);
/** What a sum may use without a source: the months in a year, and the like. */
const CONSTANTS = new Set([2, 4, 7, 12, 24, 26, 52, 60, 100, 365, 1000]);
// It keeps the work linear when a claim is nothing but numbers.
const MOST_FIGURES = 40;

/** A number or date of a claim. One that the source does not state may have a `working` that leads to it. */
export type Figure = {
  token: Token;
  at: number;
  isSame: (stated: Token) => boolean;
  isStated: boolean;
  working?: string;
};

export function isFigure({ kind }: Token): boolean {
  return kind === "number" || kind === "date";
}

export function instead(stated: Pick<Token, "text">, claimed: Pick<Token, "text">): string {
  return `the source says ${stated.text}, not ${claimed.text}`;
}

const known = new WeakMap<Comparison, Figure[]>();

/** What a reader needs to accept a figure that the source writes in another way. */
export function restatement({ token, isSame, isStated }: Figure, comparison: Comparison): string | undefined {
  const { amount } = token;
  if (!amount?.unit || !isStated) return undefined;
  const same = closest(comparison, 0.4).flatMap(({ tokens }) => tokens.filter(isSame));
  const isSameForm = (other: Token) =>
    other.key === token.key && (amount.measure !== "percent" || !other.amount?.digits === !amount.digits);
  return same[0]?.amount && !same.some(isSameForm) ? `${same[0].text} is ${token.text}.` : undefined;
}

export function figuresOf(comparison: Comparison): Figure[] {
  const figures = known.get(comparison) ?? read(comparison);
  known.set(comparison, figures);
  return figures;
}

function read(comparison: Comparison): Figure[] {
  const { claim, all, question } = comparison;
  const own = [...claim.tokens.entries()].filter(([, token]) => isFigure(token) && !isVague(token) && !token.isInCode);
  if (own.length === 0) return [];
  const stated = [
    ...new Map(all.flatMap(({ tokens }) => tokens.map((token) => [token.text, token] as const))).values(),
  ];
  const years = new Set(
    [...stated, ...question.tokens].flatMap(({ amount, days }) => amount?.value ?? days?.[0]?.year ?? []),
  );
  const workings = workingsIn(comparison).filter(({ isRight }) => isRight);
  return own.slice(0, MOST_FIGURES).map(([at, token]) => {
    const { amount, days = [] } = token;
    const isSame = (other: Token) =>
      amount ? isAmountOf(amount, other) : days.some((day) => other.days?.some((its) => isSameDay(day, its, years)));
    const shown = workings.find(({ result }) => result === at);
    if (shown) return { token, at, isSame, isStated: false, working: `${shown.text} is ${token.text}.` };
    const isConstant =
      CONSTANTS.has(amount?.value ?? 0) &&
      amount?.measure !== "money" &&
      workings.some(({ terms }) => terms.includes(at));
    const isStated = isConstant || stated.some(isSame);
    return {
      token,
      at,
      isSame,
      isStated,
      working: isStated || question.tokens.some(isSame) ? undefined : derive(comparison, at),
    };
  });
}

function isAmountOf(amount: Amount, { amount: stated, days, text }: Token): boolean {
  if (stated) return isSameAmount(amount, stated);
  if (days) return !amount.unit && days.some(({ year, day }) => amount.value === year || amount.value === day);
  const word = text.toLowerCase();
  if (RANKS[amount.value - 1] === word || MULTIPLES.get(word) === amount.value) return true;
  // "A week" and "weekly" are seven days.
  const unit = amount.measure === "time" ? readUnit(readPeriod(word)?.name ?? word) : undefined;
  return unit !== undefined && isSameAmount(amount, { value: 1, unit, step: 1, digits: "" });
}

/** "One" is most often no count at all, and neither is the "hundred" of "several hundred". */
function isVague({ text }: Token): boolean {
  return /^(?:one$|hundred|thousand|million|dozen)/i.test(text);
}

/** A number or date that the source neither has nor leads to. */
export function missingFigure(comparison: Comparison): { reason: string; isContradicted: boolean } | undefined {
  for (const figure of figuresOf(comparison)) {
    if (figure.isStated || figure.working || comparison.question.tokens.some(figure.isSame)) continue;
    const inPlace = rivalInPlace(comparison, figure.at, figure.isSame, (other) => isRival(other, figure, comparison));
    const rival = inPlace ?? inOtherUnit(figure, comparison);
    if (!rival && (mayBeUnread(figure, comparison) || isBeyondSearch(comparison))) continue;
    const other = rival ?? nearestRival(figure, comparison);
    const reason = other ? instead(other, figure.token) : `${figure.token.text} is not in the source`;
    return { reason, isContradicted: other !== undefined };
  }
  return undefined;
}

/** A figure of the same kind, which the claim does not give as well. */
export function isRival(other: Token, { token, isSame }: Figure, { claim }: Comparison): boolean {
  const isClaimed = claim.tokens.some((own) => own !== token && own.key === other.key);
  return other.kind === token.kind && !isVague(other) && !other.isInCode && !isSame(other) && !isClaimed;
}

function inOtherUnit({ token }: Figure, comparison: Comparison): Token | undefined {
  // Languages do not agree on what a working day is called.
  if (!comparison.languages.every((language) => language === comparison.language)) return undefined;
  return closest(comparison)[0]?.tokens.find(({ amount }) => amount && amount.value === token.amount?.value);
}

function nearestRival(figure: Figure, comparison: Comparison): Token | undefined {
  const [best] = closest(comparison);
  const { amount } = figure.token;
  // A sentence that shares so little with the claim is not what the claim is about.
  if (!best || best.score < comparison.claim.keys.size / 3 || (amount && !amount.measure)) return undefined;
  const rivals = best.tokens.filter(
    (other) => other.amount?.measure === amount?.measure && isRival(other, figure, comparison),
  );
  return rivals.length === 1 ? rivals[0] : undefined;
}

/** Whether the source could give the figure in a way that code does not read. */
function mayBeUnread({ token, at }: Figure, comparison: Comparison): boolean {
  const { claim, language, languages, all } = comparison;
  const { amount, days } = token;
  const anywhere = (test: (token: Token) => boolean) => all.some(({ tokens }) => tokens.some(test));
  if (![language, ...languages].every(isEnglish)) {
    // Other languages' names for months, numbers and units.
    const isSpellable =
      !amount || (Number.isInteger(amount.value) && String(amount.value).replace(/0{1,20}$/, "").length < 3);
    const isForeignSource = !languages.every(isEnglish);
    if (
      anywhere((other) => other.amount?.digits === amount?.digits) ||
      (isSpellable && (isForeignSource || !amount?.unit))
    )
      return true;
  }
  if (days) return days.some(({ month, day }) => anywhere((other) => isPartOfDate(other, month, day)));
  if (!amount) return false;
  // A table that is parted from its caption does not say what its figures are counted in.
  if (amount.step >= 10 && comparison.ranked[0]?.statement?.cells && scalesOf(comparison).length === 0) return true;
  // A transcript spells a decimal in two parts: "twelve fifty".
  const spoken = amount.digits.split(".").map(Number);
  if (
    spoken.length === 2 &&
    spoken.every((part) => anywhere((other) => other.amount?.value === part && !other.amount.digits))
  )
    return true;
  // A count of what the source lists, a loose share, a time of day, or a decade.
  const isCount = !amount.unit && Number.isInteger(amount.value) && amount.value <= 12;
  const isShare = amount.measure === "percent" && !amount.digits;
  return isCount || isShare || isTimeOfDay(claim, at) || /0s$/.test(token.text);
}

/** "3 to 5 March" gives 3 March in two pieces, and "yesterday" gives it by the passage's own date. */
function isPartOfDate({ days, amount, key }: Token, month: number, day?: number): boolean {
  if (days) return false;
  return (
    (day !== undefined && amount?.value === day && !amount.unit) ||
    /^(?:yesterdai|todai|tomorrow)$/.test(key) ||
    (month === 5 && key === "mai" && !day)
  );
}

function isTimeOfDay({ text, tokens }: Sentence, at: number): boolean {
  const digits = tokens[at]?.amount?.digits;
  return (text.match(/\b\d\d?:\d\d\b/g) ?? []).some((time) => time.split(":").includes(digits ?? ""));
}
