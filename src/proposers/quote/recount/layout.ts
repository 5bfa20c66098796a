import { linesOf } from "../../../evidence/lines.ts";
import { nameOf } from "../../../evidence/subject.ts";
import { asOneSentence, bullets, cited, inFull } from "../write.ts";
import { type Change, statedPeriod } from "./changes.ts";

/** Whether to give each document's name, each edit's author, and the old wording before the new. */
type Layout = { name: boolean; author: boolean; oldFirst: boolean };

/** One version's changes as bullets. Their labels are those that the check allows before a quotation. */
export function changeBullets(version: Change[], { name, author, oldFirst }: Layout): string[] {
  const pair = (now: string[], was: string[]) => {
    const [first, ...second] = oldFirst ? [...was, ...now] : [...now, ...was];
    return [first ?? "", ...second.map((line) => `  ${line}`)];
  };
  return version.flatMap((change, at) => {
    const { source, kind, text } = change;
    const item = (label: string, text: string) => `- ${cited(`${label}${label && ": "}${text}`, source)}`;
    const origin = (...more: (string | false | undefined)[]) =>
      [(name || kind === "whole") && nameOf(source), ...more].filter(Boolean).join(", ");
    if (kind === "compared") return pair(bullets([change.now]), bullets([change.was]));
    if (kind === "told") {
      // A record from another server gives its date in a sentence of its own.
      const dated =
        at > 0 || change.when
          ? []
          : linesOf(source)
              .filter(({ text }) => statedPeriod(text))
              .slice(0, 1);
      const heading = [...source.title.split(" › ").slice(1), ...change.line.statement.context.headings].findLast(
        statedPeriod,
      );
      // The date is the document's, and may be later than the change.
      const place = heading
        ? origin(heading)
        : source.date && (at === 0 || name)
          ? `${nameOf(source)} (${source.date})`
          : origin();
      return [...bullets(dated), item(place, inFull(change.line))];
    }
    const label = (...more: string[]) => origin(source.date, author && source.author, ...more);
    if (kind === "whole") return item(label(), text);
    const { was, now } = change.edit;
    if (!was || !now) return item(label(now ? "added" : "removed"), asOneSentence(text));
    return pair([item(label("now"), asOneSentence(now))], [item("Was", asOneSentence(was))]);
  });
}
