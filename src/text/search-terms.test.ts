import fc from "fast-check";
import { expect, test } from "vitest";
import { rank } from "./rank.ts";
import { queryTerms, searchTerms } from "./search-terms.ts";

const found = (query, texts) =>
  rank(query, Object.keys(texts), (key) => texts[key]).flatMap(({ item, score }) => (score > 0 ? item : []));

const MIXED = {
  en: "The war made them numb, and many would die.",
  de: "Die Anträge werden von der Leitung genehmigt, und die Häuser sind groß.",
  es: "La información sobre las vacaciones se publica en los días laborables.",
  fr: "Les congés sont payés par l’entreprise et validés par le responsable.",
  it: "Le fatture sono pagate dalla società entro il mese.",
  ru: "Сотрудники получают отпуск по заявлению. Ёлка стоит в холле.",
  ar: "يحصل الموظف على الكتاب",
  zh: "员工每年有二十天的带薪年假。",
  ja: "経費はマネージャーが承認します。",
  ko: "휴가는 팀장이 승인합니다. 책은 회사에서 삽니다.",
  th: "พนักงานมีวันลาพักร้อนยี่สิบวัน",
};

test.each([
  ["Antrag", "de"],
  ["Wie war das Haus?", "de"],
  ["gross", "de"],
  ["informacion", "es"],
  ["informaciones", "es"],
  ["¿Cuántos días?", "es"],
  ["conge", "fr"],
  ["entreprises", "fr"],
  ["fattura", "it"],
  ["Сколько отпуска у сотрудника?", "ru"],
  ["елки", "ru"],
  ["كتاب", "ar"],
  ["年假有多少天？", "zh"],
  ["誰が経費を承認しますか", "ja"],
  ["휴가를 누가 승인하나요?", "ko"],
  ["휴가", "ko"],
  ["책을", "ko"],
  ["ลาพักร้อนได้กี่วัน", "th"],
  ["die", "en"],
])("%s finds only the passage in %s, among other languages", (query, language) => {
  expect(found(query, MIXED)).toEqual([language]);
});

test.each(["number", "Wie ist das Wetter?", "Что это?", "这是什么？"])("%s finds nothing", (query) => {
  expect(found(query, MIXED)).toEqual([]);
});

const CODE = {
  apart: "Count each retry, up to the max. The url of an http call. Plan C is a net gain. It helps us.",
  camel: "Set config.maxRetryCount to five in the settings of the service before starting it up again.",
  snake: "POOL_IDLE_TIMEOUT is in seconds.",
  dotted: "The attribute http.url is deprecated in favour of another one with a much longer name than that.",
  sharp: "Services are written in C#.",
  plus: "The engine is in C++17.",
  dotnet: "We run ASP.NET on Linux.",
  id: "See POL-114, and e-mail the owner.",
  acronym: "Ask IT about US laptops on GitHub.",
};

test.each([
  ["maxRetryCount", "camel"],
  ["maxretrycount", "camel"],
  ["max_retry_count", "camel"],
  ["poolIdleTimeout", "snake"],
  ["idle timeout", "snake"],
  ["http.url", "dotted"],
  ["c#", "sharp"],
  ["C++", "plus"],
  [".net", "dotnet"],
  ["pol114", "id"],
  ["POL‑114", "id"],
  ["email", "id"],
  ["Who is in IT?", "acronym"],
  ["github", "acronym"],
])("%s finds %s first", (query, key) => {
  expect(found(query, CODE)[0]).toBe(key);
});

test("an identifier is found by its words, and a decimal is not its digits", () => {
  expect(found("max retry count", CODE)).toContain("camel");
  expect(found("15", { a: "1.5" })).toEqual([]);
});

test("apostrophes of every shape are alike", () => {
  for (const mark of "’ʼ`") expect(queryTerms(`What${mark}s Dana${mark}s`)).toEqual(queryTerms("What's Dana's"));
});

test("a word is found whichever language the text around it is in", () => {
  const word = fc.stringMatching(/^[a-zäéñç]{5,12}k$/);
  const property = fc.property(word, fc.constantFrom(...Object.values(MIXED)), (drawn, text) => {
    const held = searchTerms(`${text} ${drawn}`);
    expect(queryTerms(drawn)[0].some((form) => held.includes(form))).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("no term is empty, or holds a character that a database would read as syntax", () => {
  const property = fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string()), (text) => {
    for (const term of [...searchTerms(text), ...queryTerms(text).flat()])
      expect(term).toMatch(/^(?:[a-z0-9]|[^\0-\x7f])+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
