// A request as tools are matched against it.
import { clip } from "../../text/phrases.ts";
import { words } from "../../text/words.ts";

const LONGEST_REQUEST = 2000;
const MOST_STEPS = 8;
const SHORTEST_STEP = 3;
const URL_HOST = /https?:\/\/(?:www\.)?([^\s/]+)\S*/g;
const PATH = /(?<![\w:/])(?:~|\.{1,2})?\/[\w./-]*[\w/]/g;
/** A sentence's end, or a comma or "and" with four words after it before the next comma. Any other is inside a list. */
const STEP_END = /(?<=[.?!;]) |(?<=[。？！；，])|(?:,? (?:and|then)|,) (?=(?:[^ ,]+ ){3}\S)/;

const extensionOf = (path: string) => /\.(\w+)$/.exec(path)?.[1];

/** The whole request, then each of its steps, since a tool that suits one step is a poor match for the whole. */
export function needsOf(request: string): { whole: string; steps: string[] } {
  const extensions = new Set<string>();
  // The folders in a path say nothing of the tool that is needed. Its kind of file does.
  const whole = clip(request, LONGEST_REQUEST)
    .replace(URL_HOST, "the $1 URL")
    .replace(PATH, (path) => {
      const extension = extensionOf(path);
      extensions.add(extension ?? "");
      return extension ? `a ${extension} file` : "a directory";
    });
  const clauses = whole.split(STEP_END).filter((clause) => words(clause).length >= SHORTEST_STEP);
  // A request often names its output file with no verb of its own: "a summary in ~/notes.md".
  const files = [...extensions].slice(0, 2).map((extension) => `write ${extension} file`);
  const steps = [...(clauses.length > 1 ? clauses.slice(0, MOST_STEPS) : []), ...files];
  return { whole, steps };
}
