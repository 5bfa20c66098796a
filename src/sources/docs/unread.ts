// A file that could not be read weakens only the answers that it may bear on.
import { posix } from "node:path";
import { count } from "../../text/phrases.ts";
import { terms } from "../../text/words.ts";

/** `isWaiting`: OCR has yet to come to it. */
export type UnreadFile = { key: string; gap: string; isWaiting?: boolean };

/** Words that name a kind of file, and not a subject. */
const GENERIC = new Set(
  terms(
    "policy document doc file report note scan image img photo screenshot copy draft final new old version company",
  ),
);

/** `isEmpty`: the search found nothing, so any of the files may hold the answer. */
export function remarksOn(files: UnreadFile[], query: string, isEmpty: boolean): { gaps: string[]; notices: string[] } {
  const asked = new Set(terms(query));
  const bearing = files.filter(({ key }) => tellingTerms(key).some((term) => asked.has(term)));
  const named = new Set(isEmpty ? [...bearing, ...files] : bearing);
  const notice = (isWaiting: boolean, say: (files: string) => string) => {
    const group = files.filter((file) => Boolean(file.isWaiting) === isWaiting);
    return group.every((file) => named.has(file))
      ? []
      : [say(count(new Set(group.map(({ gap }) => gap)).size, "file"))];
  };
  return {
    gaps: [...named].map(({ gap }) => gap),
    notices: [
      ...notice(
        false,
        (files) => `${files} could not be read; \`warrant index\` lists ${files === "1 file" ? "it" : "them"}.`,
      ),
      ...notice(
        true,
        (files) => `Scans or pictures in ${files} are still unread; ask again, or run \`warrant index\`.`,
      ),
    ],
  };
}

/** A generic word tells only if the file's name has no other. */
function tellingTerms(key: string): string[] {
  const { dir, name } = posix.parse(key);
  const termsOf = (text: string) =>
    terms(`${text} ${text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, " ")}`).filter(
      (term) => term.length > 1,
    );
  const own = termsOf(name);
  const isPlain = own.every((term) => GENERIC.has(term));
  return [...[...own, ...termsOf(dir)].filter((term) => !GENERIC.has(term)), ...(isPlain ? own : [])];
}
