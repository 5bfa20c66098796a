// Passages and statements as a ranker reads them: plain words, after the names of where they stand.
import { documentOf, isMessage, type Passage } from "../text/passage.ts";
import { asProse, quotableText, type Statement, statementsOf } from "../text/statements.ts";

/** About 250 tokens. A passage of the built-in sources fits whole. */
const LONGEST_PASSAGE = 1100;
const LONGEST_STATEMENT = 600;
const LONGEST_HEADING = 160;

/** Gives a passage's folders, less those that all of these passages share: `us` beside `uk`. */
export function foldersAmong(passages: Passage[]): (passage: Passage) => string[] {
  const foldersOf = (passage: Passage) =>
    /^\w+:\/\/|\s\{/.test(documentOf(passage)) ? undefined : documentOf(passage).split("/").slice(0, -1);
  const [first = [], ...others] = passages.map(foldersOf).filter((path) => path?.length) as string[][];
  const shared = first.findIndex((name, at) => others.some((path) => path[at] !== name));
  return (passage) => foldersOf(passage)?.slice(shared < 0 ? first.length : shared) ?? [];
}

export function headingOf(passage: Passage, folders: string[]): string {
  const { title, ref, author, date } = passage;
  const month =
    isMessage(passage) &&
    date &&
    new Date(date).toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" });
  const sent = isMessage(passage) ? [author, month].filter(Boolean) : [];
  // Two letters are most often a country's, and "us" would be read as a pronoun.
  const names = folders.map((name) => (name.length === 2 ? name.toUpperCase() : name.replace(/[-_]+/g, " ")));
  return [...names, ...(title === ref ? [] : title.split(" › ")), ...sent].join(": ").slice(-LONGEST_HEADING);
}

export function passageWording(passage: Passage, heading: string): string {
  const lines = statementsOf(passage).map((statement) =>
    statement.cells ? `${statement.cells.map(({ value }) => value).join(", ")};` : quotableText(statement),
  );
  return under(heading, lines.join(" ").slice(0, LONGEST_PASSAGE));
}

export function statementWording(statement: Statement, heading = ""): string {
  // Its standing is weighed apart, and a word for it would only distract.
  return under(heading, asProse({ ...statement, standing: "current" }).slice(0, LONGEST_STATEMENT));
}

function under(heading: string, text: string): string {
  return heading ? `${heading}. ${text}` : text;
}
