import fc from "fast-check";
import { expect, test } from "vitest";
import { respelled } from "./spelling.ts";

const TEXTS = [
  "Sabbatical\nMaria and Daniel approve the policy on leave, accommodation and reimbursement in Australia.",
  "Nespresso runs Kubernetes. Each webhook is encrypted. The color of the parts is the same for symptomatic staff.",
  "Hypertension is covered by form POL-114, which sets maxRetryCount and the margin.",
  "Las vacaciones se piden con antelación. Der Urlaubsantrag ist kurz. Сотрудники получают компенсацию.",
];

test.each([
  ["How long is a sabatical?", "How long is a sabbatical?"],
  ["Sabaticals?", "Sabbatical?"],
  ["What is the Sabattical polciy?", "What is the Sabbatical policy?"],
  ["acomodation, reimbursment (polcy)", "accommodation, reimbursement (policy)"],
  ["Waht do I recieve?", "What do I receive?"],
  ["Who makes Nespreso's kubernets?", "Who makes Nespresso's kubernetes?"],
  ["colour", "color"],
  ["¿Cómo se piden las vacasiones?", "¿Cómo se piden las vacaciones?"],
  ["Wie ist der Urlaubsantarg?", "Wie ist der Urlaubsantrag?"],
  ["кампенсацию", "компенсацию"],
])("mends %s", (typed, meant) => {
  expect(respelled(typed, TEXTS)).toBe(meant);
});

test.each([
  "Can the police leap from a farm?",
  "Do Marta, marta, Daniela or Martin work in Austria or paris?",
  "Are webhooks unencrypted for asymptomatic hypotension?",
  "POL-115, maxRetryCont, polcy_id, polcy.md, polcy2, POLCY, a@polcy",
  'What is "sabatical" or `polcy`?',
  "aws sla pto",
])("leaves %s", (typed) => {
  expect(respelled(typed, TEXTS)).toBe(typed);
});

test("never changes a question that one of the texts holds", () => {
  const word = fc.oneof(fc.stringMatching(/^[A-Cé]?[a-cé]{3,7}[?,]?$/), fc.string({ unit: "binary" }));
  const text = fc.array(word).map((words) => words.join(" "));
  const property = fc.property(text, text, (question, other) => {
    expect(respelled(question, [other, question])).toBe(question);
  });
  fc.assert(property, { seed: 1 });
});
