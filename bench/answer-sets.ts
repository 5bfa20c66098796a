// The questions that `quote` is measured on, each with a folder of documents and a test of its answer.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { rowsOf } from "./data.ts";
import { isKeptAside } from "./split.ts";
import { WRITERS } from "./written-as.ts";

export type Trial = {
  docs: string;
  question: string;
  /** The conversation's earlier questions. */
  before?: string[];
  /** Whether a text, quoted from this file, answers the question. Undefined if the documents do not. */
  answers?(text: string, ref: string): boolean;
  /** An answer of this length or more is not right. */
  longest?: number;
  /** Makes `docs`, where that is slow and so waits until the trial is chosen. */
  write?(): unknown;
  /** What the split goes by. */
  source: unknown;
};

/** Kept between runs, with their index. */
export const WORK = resolve(".cache/answers");

function folderOf(name: string, files: [name: string, text: string][]): string {
  const folder = join(WORK, name);
  if (existsSync(folder)) return folder;
  for (const [file, text] of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, `${file}.md`), text);
  }
  return folder;
}

const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const holds = (text: string, part: string) => plain(text).includes(plain(part));

function corpusOf(data: string, set: string): string {
  const rows = rowsOf<{ id: string; title: string; text: string }>(join(data, set, "corpus.jsonl.gz"));
  return folderOf(
    set,
    rows.map(({ id, title, text }) => [id, title ? `# ${title}\n\n${text}` : text]),
  );
}

function clapnq(data: string): Trial[] {
  const docs = corpusOf(data, "clapnq");
  type Row = { question: string; passage: string; answerable: boolean; sentences: string[] };
  return rowsOf<Row>(join(data, "clapnq/questions.jsonl")).map(({ question, passage, answerable, sentences }) => ({
    docs,
    question,
    source: passage,
    answers: answerable ? (text) => sentences.some((sentence) => holds(text, sentence.slice(0, 50))) : undefined,
  }));
}

function mtrag(data: string): Trial[] {
  const docs = corpusOf(data, "mtrag-turns");
  type Turn = { speaker: string; text: string };
  type Row = { id: string; question: string; answerability: string; passages: string[]; before: Turn[] };
  return rowsOf<Row>(join(data, "mtrag-turns/turns.jsonl.gz"))
    .filter(({ answerability }) => answerability.endsWith("answerable"))
    .map(({ id, question, answerability, passages, before }) => ({
      docs,
      question,
      before: before.filter(({ speaker }) => speaker === "user").map(({ text }) => text),
      source: id.split("<")[0],
      answers: answerability === "answerable" ? (_, ref) => passages.includes(basename(ref).split(".")[0]) : undefined,
    }));
}

/** `FORMAT` is what the reports are written as: md, docx, xlsx or pdf. */
function tatqa(data: string): Trial[] {
  type Question = { question: string; answer: string[]; answer_type: string; answer_from: string };
  const format = process.env.FORMAT ?? "md";
  type Row = { table: string[][]; paragraphs: string[]; questions: Question[] };
  return rowsOf<Row>(join(data, "tatqa/reports.jsonl.gz")).flatMap(({ table, paragraphs, questions }, at) => {
    const docs = join(WORK, "tatqa", `${at}${format === "md" ? "" : format}`);
    const write = () =>
      mkdirSync(docs, { recursive: true }) && WRITERS[format](join(docs, `report.${format}`), { table, paragraphs });
    // A year is in every row, as the name of its column, and so would be found whatever was quoted.
    const isCell = ([answer]: string[]) => table.slice(1).flat().includes(answer) && !/^(19|20)\d\d$/.test(answer);
    return questions
      .filter(
        ({ answer_type, answer_from, answer }) => answer_type === "span" && answer_from !== "text" && isCell(answer),
      )
      .map(({ question, answer: [cell] }) => ({
        docs,
        question,
        write,
        source: table,
        longest: 400,
        answers: (text: string) => text.replace(/\s/g, "").includes(cell.replace(/\s/g, "")),
      }));
  });
}

function xquad(data: string, language: string): Trial[] {
  const own = <Row>(file: string) =>
    rowsOf<Row & { language: string }>(join(data, "xquad", file)).filter((row) => row.language === language);
  const articles = own<{ id: number; paragraphs: string[] }>("corpus.jsonl.gz");
  const docs = folderOf(
    `xquad-${language}`,
    articles.map(({ id, paragraphs }) => [String(id), paragraphs.join("\n\n")]),
  );
  return own<{ article: number; question: string; answer: string }>("questions.jsonl").map(
    ({ article, question, answer }) => ({
      docs,
      question,
      source: article,
      longest: 700,
      answers: (text, ref) => basename(ref).startsWith(`${article}.`) && holds(text, answer),
    }),
  );
}

/** Model-labelled. Each fact is a pattern that a right answer holds. */
type Labelled = { docs: string; question: string; facts: string[]; before?: string[] };

const ownFile = (file: string) => JSON.parse(readFileSync(join(import.meta.dirname, file), "utf8"));

/** `QUESTIONS` names a file to use in place of ours. */
function handbooks(data: string): Trial[] {
  const folders: Record<string, string> = {
    acme: join(import.meta.dirname, "../examples/acme/handbook"),
    "basecamp-policies": join(data, "basecamp-policies/current"),
  };
  const rows: Labelled[] = [
    ...rowsOf<Labelled>(process.env.QUESTIONS ?? join(import.meta.dirname, "questions-handbooks.jsonl")),
    ...ownFile("questions-basecamp.json").map((row: Labelled) => ({ ...row, docs: "basecamp-policies" })),
  ];
  return labelled(rows.map((row) => ({ ...row, docs: folders[row.docs] ?? row.docs })));
}

/** Notes of a sentence or two, written with their questions. Most of the unanswerable ones are near misses. */
function notes(): Trial[] {
  const { files, questions } = ownFile("questions-notes.json");
  const docs = folderOf("notes", Object.entries(files));
  return labelled(questions.map((row: Labelled) => ({ ...row, docs })));
}

function labelled(rows: Labelled[]): Trial[] {
  return rows.map(({ docs, question, before, facts }) => ({
    docs,
    question,
    before,
    source: question,
    answers:
      facts.length > 0
        ? (text) => facts.every((fact) => new RegExp(fact, "i").test(text.replaceAll("*", "").replace(/\s+/g, " ")))
        : undefined,
  }));
}

/** `SETS` picks some, by the start of their names. */
export function answerSets(data: string, keptAside: boolean): Record<string, Trial[]> {
  const sets: Record<string, () => Trial[]> = {
    handbooks: () => handbooks(data),
    notes,
    clapnq: () => clapnq(data),
    mtrag: () => mtrag(data),
    tatqa: () => tatqa(data),
    ...Object.fromEntries(["de", "es", "ru", "zh"].map((each) => [`xquad-${each}`, () => xquad(data, each)])),
  };
  const wanted = process.env.SETS?.split(",") ?? [""];
  return Object.fromEntries(
    Object.entries(sets)
      .filter(([name]) => wanted.some((start) => name.startsWith(start)))
      .map(([name, load]) => {
        const trials = load().filter((trial) => isKeptAside(trial) === keptAside);
        for (const trial of trials) trial.write?.();
        return [name, trials];
      }),
  );
}
