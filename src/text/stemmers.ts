import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stopwords as arabicStops } from "@orama/stopwords/arabic";
import { stopwords as danishStops } from "@orama/stopwords/danish";
import { stopwords as dutchStops } from "@orama/stopwords/dutch";
import { stopwords as finnishStops } from "@orama/stopwords/finnish";
import { stopwords as frenchStops } from "@orama/stopwords/french";
import { stopwords as germanStops } from "@orama/stopwords/german";
import { stopwords as greekStops } from "@orama/stopwords/greek";
import { stopwords as italianStops } from "@orama/stopwords/italian";
import { stopwords as norwegianStops } from "@orama/stopwords/norwegian";
import { stopwords as portugueseStops } from "@orama/stopwords/portuguese";
import { stopwords as romanianStops } from "@orama/stopwords/romanian";
import { stopwords as russianStops } from "@orama/stopwords/russian";
import { stopwords as swedishStops } from "@orama/stopwords/swedish";
import { stopwords as turkishStops } from "@orama/stopwords/turkish";
import { STOP_WORDS, stem } from "./words.ts";

/** `stem` and `stopWords` take words in lower case, with their accents. */
export type Language = { code: string; stem(word: string): string; stopWords: ReadonlySet<string> };

/** The library's list has words that matter, such as "días", "horas" and "empleo". */
const SPANISH_STOPS =
  `a al algo ante como cómo con cual cuál cuales cuáles cuando cuándo cuánta cuántas cuánto cuántos de del desde
  donde dónde durante e el él ella ellas ellos en entre era eran es esa ese eso esta está están estas este esto estos fue fueron ha
  había han hasta hay la las le les lo los más me mi mis muy ni no nos o para pero por porque que qué quien quién quiénes se ser si
  sido sin sobre son su sus también te tiene tienen tu un una unas uno unos y ya yo`.split(/\s+/);

/** `missing` has what the library's list lacks, mostly the words that open a question. */
function language(code: string, stem: Language["stem"], stopWords: string[], missing = ""): Language {
  return { code, stem, stopWords: new Set([...stopWords, ...missing.split(" ")]) };
}

export const ENGLISH: Language = { code: "en", stem, stopWords: STOP_WORDS };

/** The languages that share the Latin alphabet, so that only a word's context tells which it is in. */
export const LATIN = [
  ENGLISH,
  language(
    "de",
    german,
    germanStops,
    "wer wen wem wessen wann warum wieso weshalb wieviel viele wofür womit wozu woher wohin dass gibt darf wurde wurden beim",
  ),
  language("es", spanish, SPANISH_STOPS),
  language("fr", french, frenchStops, "où quand comment combien pourquoi quoi a dont puis"),
  language("it", italian, italianStops, "quando quali cosa"),
  language("pt", portuguese, portugueseStops, "é onde quais quanto quanta quantos quantas porque"),
  language("nl", dutch, dutchStops, "waar wanneer waarom hoeveel welk welke"),
  language("sv", swedish, swedishStops),
  language("da", danish, danishStops, "hvem hvordan hvorfor hvornår"),
  language("no", norwegian, norwegianStops),
  language("fi", finnish, finnishStops, "kuinka miten milloin"),
  language("ro", romanian, romanianStops),
  language("tr", turkish, turkishStops),
];

const BY_SCRIPT: [RegExp, Language][] = [
  [
    /^[\u0400-\u04ff]/,
    language(
      "ru",
      russian,
      russianStops,
      "сколько почему это какое какие каких каком какую каким каков какова кем кого было",
    ),
  ],
  [/^[\u0370-\u03ff]/, language("el", greek, greekStops)],
  [/^[\u0600-\u06ff]/, language("ar", arabic, arabicStops)],
];

/** The language whose stemmer serves this word's script, if the script is not Latin. */
export function languageByScript(word: string): Language | undefined {
  return word < "\u0370" ? undefined : BY_SCRIPT.find(([script]) => script.test(word))?.[1];
}

const SAMPLE = 80;
/** German, Dutch and Spanish have "in", "was" or "a" too, but none of these. */
const ONLY_ENGLISH = new Set(["the", "and", "with", "that"]);

/** The language in the Latin alphabet with the most stop words among these words. */
export function latinLanguageOf(words: string[]): Language {
  const first = words.slice(0, SAMPLE);
  if (first.filter((word) => ONLY_ENGLISH.has(word)).length > first.length / 25) return ENGLISH;
  // A word in capitals is a name or a letter: MIT, DES, vitamin D.
  const sample = [...new Set(first.filter((word) => !isCapitals(word)).map((word) => word.toLowerCase()))];
  const counts = LATIN.map(({ stopWords }) => sample.filter((word) => stopWords.has(word)).length);
  const most = Math.max(...counts);
  // One foreign word is most often part of a name.
  return (most > 1 && LATIN[counts.indexOf(most)]) || ENGLISH;
}

export function isAnyStopWord(word: string): boolean {
  const lower = word.toLowerCase();
  return languageByScript(lower)?.stopWords.has(lower) ?? LATIN.some(({ stopWords }) => stopWords.has(lower));
}

export function isCapitals(word: string): boolean {
  return word === word.toUpperCase();
}
