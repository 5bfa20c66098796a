// How often keyword search returns a passage that holds the answer, on XQuAD: each language alone, and all in one folder.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openIndex } from "../../src/search/index.ts";
import { splitText } from "../../src/text/split.ts";
import { mean, rowsOf } from "../data.ts";
import { isKeptAside } from "../split.ts";

type Article = { language: string; id: number; paragraphs: string[] };
type Question = { language: string; article: number; question: string; answer: string };

export default async function languages(data: string): Promise<void> {
  const articles = rowsOf<Article>(join(data, "xquad/corpus.jsonl.gz"));
  const questions = rowsOf<Question>(join(data, "xquad/questions.jsonl")).filter(
    ({ article }) => isKeptAside({ source: article }) === !process.env.TUNING,
  );
  const home = mkdtempSync(join(tmpdir(), "warrant-eval-"));
  const index = openIndex({ home });
  const folderOf = async (name: string, some: Article[]) => {
    const collection = index.collection(name);
    await collection.put(
      some.map(({ language, id, paragraphs }) => ({
        key: `${language}/${id}`,
        stamp: "1",
        passages: splitText(paragraphs.join("\n\n")).map(({ text }) => ({ title: "", text })),
      })),
    );
    return collection;
  };
  try {
    const mixed = await folderOf("mixed", articles);
    for (const language of new Set(articles.map((each) => each.language))) {
      const alone = await folderOf(
        language,
        articles.filter((each) => each.language === language),
      );
      for (const [label, collection] of Object.entries({ alone, mixed })) {
        const places: number[] = [];
        for (const { question, article, answer } of questions.filter((each) => each.language === language)) {
          const hits = await index.search([collection], question, { limit: 10 });
          places.push(
            hits.findIndex(({ key, passage }) => key === `${language}/${article}` && passage.text.includes(answer)),
          );
        }
        const recall = [1, 5, 10].map((top) => mean(places.map((at) => Number(at >= 0 && at < top))).toFixed(2));
        console.log(`${language}, ${label}: recall@1, 5 and 10 ${recall.join(", ")} (${places.length} questions)`);
      }
    }
  } finally {
    await index.close();
    rmSync(home, { recursive: true });
  }
}
