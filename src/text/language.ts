import { tokensOf } from "./search-terms.ts";
import { ENGLISH, latinLanguageOf } from "./stemmers.ts";
import { words } from "./words.ts";

const SCRIPTS: [string, RegExp][] = [
  ["cjk", /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g],
  ["cyrillic", /[\u0400-\u04ff]/g],
  ["other", /[\u0370-\u03ff\u0530-\u06ff\u0900-\u10ff]/g],
];
const COMMONEST = Object.entries({
  en: "the is are of and to for with that be you it has have was were at by from can must not this or",
  de: "der die das und ist sind nicht mit fur von ein eine werden wird bei ab zu den dem im betragt kostet",
  fr: "le la les des est sont et du une pour dans pas de en que au aux sous par",
  es: "el la los las es son y del una para por con de en que se",
  it: "il la di che per sono della del una con gli non entro",
  pt: "os da dos das sao uma para com nao de em que",
  nl: "het een van zijn niet voor met de en wordt binnen bedraagt",
  nordic: "och og ar er att av af inte ikke pa til inom",
  pl: "jest nie sie na ze od przez wynosi dni",
}).map(([language, list]) => ({ language, common: new Set(list.split(" ")) }));

/** A rough guess by script and commonest words. Undefined for a text that shows neither, such as a table. */
export function languageOf(text: string): string | undefined {
  const sample = text.slice(0, 2000);
  const script = scriptOf(sample);
  if (script) return script;
  const all = words(sample);
  const [best] = COMMONEST.map(({ language, common }) => ({
    language,
    count: all.filter((word) => common.has(word)).length,
  })).sort((a, b) => b.count - a.count);
  // One foreign word is most often part of a name.
  return best && best.count > (best.language === "en" ? 0 : 1) ? best.language : undefined;
}

/** Whether a text is plainly in another language, so that an English model cannot read it. */
export function isForeign(text: string): boolean {
  const sample = text.slice(0, 600);
  return scriptOf(sample) !== undefined || latinLanguageOf(tokensOf(sample)) !== ENGLISH;
}

function scriptOf(text: string): string | undefined {
  return SCRIPTS.find(([, letter]) => (text.match(letter)?.length ?? 0) > text.length / 5)?.[0];
}

export function isEnglish(language: string | undefined): boolean {
  return (language ?? "en") === "en";
}

/** Undefined where it is not known, or differs from country to country. */
export function decimalMarkOf(language: string | undefined): "." | "," | undefined {
  if (language === "en" || language === "cjk") return ".";
  return language === undefined || language === "es" || language === "other" ? undefined : ",";
}
