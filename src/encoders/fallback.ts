// The local models as one run or command uses them: each input is read once, and a failure is told and never thrown.
import { reasonOf } from "../base/errors.ts";
import { until } from "../base/wait.ts";
import { isForeign } from "../text/language.ts";
import { asSentence } from "../text/phrases.ts";
import type { OnProgress } from "./download.ts";
import type { Entail, Entailer, Entailment, Language } from "./entail.ts";
import type { Outputs } from "./local.ts";
import type { Meaning, Ranker } from "./meaning.ts";
import type { Job } from "./models.ts";
import type { OnDemand } from "./on-demand.ts";

export type User = {
  onProgress: OnProgress;
  /** Told, once for each cause, that a weaker method was used. */
  onFallback(message: string): void | Promise<void>;
  /** Gives the work a signal that fires when its time is up. */
  limit<T>(stage: "download" | "reading", work: (signal: AbortSignal) => Promise<T>): Promise<T>;
};

type Model<Output> = {
  prepare(onProgress: OnProgress, signal: AbortSignal): Promise<boolean>;
  encode(inputs: string[][], signal: AbortSignal): Promise<Output[]>;
};

const REMEMBERED_INPUTS = 2000;

/** `kind` names the model to a person, and `instead` says what was done without it. An undefined model is turned off. */
function orFallBack<Output>(model: Model<Output> | undefined, kind: string, instead: string, user: User) {
  const known = new Map<string, Output>();
  const told = new Set<string>();
  let prepared: Promise<boolean> | undefined;

  async function encode(inputs: string[][]): Promise<Output[]> {
    if (!model) throw new Error(`The ${kind} model is turned off`);
    prepared ??= user.limit("download", (signal) => model.prepare(user.onProgress, signal));
    if (!(await prepared))
      throw new Error(`The ${kind} model's download did not finish in time, and will go on from where it is`);
    if (known.size > REMEMBERED_INPUTS) known.clear();
    const keys = inputs.map((input) => JSON.stringify(input));
    const found = new Map(keys.map((key) => [key, known.get(key)]));
    const fresh = [...found.keys()].filter((key) => !known.has(key));
    const unread = fresh.map((key) => JSON.parse(key));
    const outputs =
      fresh.length > 0 ? await user.limit("reading", (stop) => until(stop, model.encode(unread, stop))) : [];
    if (!outputs) throw new Error(`The run ended before the ${kind} model had read them`);
    for (const [at, key] of fresh.entries()) for (const map of [known, found]) map.set(key, outputs[at] as Output);
    return keys.map((key) => found.get(key) as Output);
  }

  return async (inputs: string[][]): Promise<Output[] | undefined> => {
    try {
      return inputs.length > 0 ? await encode(inputs) : [];
    } catch (error) {
      const message = `${instead} ${asSentence(reasonOf(error))}`;
      if (!told.has(message)) await user.onFallback(message);
      told.add(message);
      return undefined;
    }
  };
}

/** `entailer` is undefined if the user turned it off. */
export function entailOrFallBack(entailer: Entailer | undefined, user: User): Entail {
  const checker = (language: Language, subject: string) => {
    const model: Model<Entailment> | undefined = entailer && {
      prepare: (onProgress, signal) => entailer.prepare(language, onProgress, signal),
      encode: (inputs, signal) =>
        entailer.entail(
          inputs.map(([premise = "", hypothesis = ""]) => ({ premise, hypothesis })),
          language,
          signal,
        ),
    };
    return orFallBack(model, "entailment", `${subject} were checked by words alone.`, user);
  };
  const english = checker("english", "Claims");
  const multilingual = entailer ? checker("multilingual", "Claims or sources that are not in English") : english;
  return (pairs, language) =>
    ({ english, multilingual })[language](pairs.map(({ premise, hypothesis }) => [premise, hypothesis]));
}

export function meaningOrFallBack(ranker: Ranker, user: User): Meaning {
  const using = <Task extends Job>(model: OnDemand<Task>, kind: string, instead: string) =>
    orFallBack<Outputs[Task]>(model, kind, instead, user);
  const rankers = {
    english: using(ranker.english, "ranking", "Passages were ranked by words alone."),
    multilingual: using(ranker.multilingual, "ranking", "Passages that are not in English were ranked by words alone."),
  };
  const embed = using(ranker.embedder, "embedding", "The kind of question was told by words alone.");
  return {
    rank: (question, texts, language = languageFor(question, texts)) =>
      rankers[language](texts.map((text) => [question, text])),
    embedQuestion: async (question) => (await embed([[question]]))?.[0],
  };
}

/** The English model is better and quicker, so it is used unless the question or a third of the texts are in another language. */
export function languageFor(question: string, texts: string[]): Language {
  return isForeign(question) || texts.filter(isForeign).length * 3 > texts.length ? "multilingual" : "english";
}
