import { expect, test } from "vitest";
import { sentences } from "./sentences.ts";

test.each([
  [
    "Wir schließen am 3. Mai.",
    "Bring z. B. Obst bzw. Brot mit.",
    "Stand: 1. April 2026.",
    "Das war im 19. Jahrhundert.",
  ],
  ["Er sagte: „Wir kommen.“", "Es kostet ca. 40 Euro inkl. Steuer.", "Es sind 30.", "Danach ist Schluss."],
  ["¿Cuántos días tengo?", "¡Veinte!", "Lo aprueba la Sra. Ruiz en EE. UU. cada año.", "¿Y después?"],
  ["Il a dit : « Nous partons. »", "Pourquoi ?", "Demandez à Mme. Petit."],
  ["Приказ подписал А. С. Иванов.", "Офис на ул. Ленина, д. 5.", "Он сказал: «Да.»", "Всё."],
  ["휴가는 20일입니다.", "네.", "누가 승인합니까?"],
  ["छुट्टी बीस दिन की है।", "प्रबंधक मंज़ूरी देता है।"],
  ["كم يوما؟", "عشرون يوما."],
  ["The limit is 30.", "April is exempt.", "Ask Dr. Reyes."],
])("splits %s …", (...expected) => {
  expect(sentences(expected.join(" "))).toEqual(expected);
});

test.each([
  ["退款期限是三十天。", "真的吗？！", "谁批准?", "他说：“经理。”", "（见附录。）", "完"],
  ["彼は「休みます。」と言った。", "休暇は20日です。"],
])("splits %s … with no spaces", (...expected) => {
  expect(sentences(expected.join(""))).toEqual(expected);
});
