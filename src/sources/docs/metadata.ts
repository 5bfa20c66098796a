import { leadingDate } from "../formats/dates.ts";
import { type FrontMatter, frontMatterOf, linesOf, type Property } from "../formats/front-matter.ts";
import { aside } from "../formats/marks.ts";

/** From a document's front matter and first lines. */
export type Metadata = {
  id?: string;
  version?: string;
  title?: string;
  description?: string;
  author?: string;
  date?: string;
  /** In lower case. */
  status?: string;
  tags: string[];
  supersedes: string[];
};

const DATE_FIELDS = ["effective", "effectivedate", "effectivefrom", "updated", "lastupdated", "lastmod", "date"];
const DATE_LINE =
  /^[>#\s-]*(?:effective(?: date| from| as of| on)?|(?:last )?(?:updated|revised|modified)(?: on)?|date)[:\s]+(.+)/i;
const TOP_LINES = 12;
const LONGEST_FIELD = 200;

/** Under a title, as a decision record states it: `Status: Rejected`, or a section of that name. */
const STATUS_LINE =
  /^(?:[-> ]{0,4}status: {1,4}|#{2,3} status\n{1,3})(draft|proposed|rejected|deprecated|superseded)(?: (?:by|on) .*|\.)? {0,4}$/im;

/** Splits a document into metadata and body. The body keeps its line numbers, and every property that passages do not carry. */
export function readMetadata(source: string): { metadata: Metadata; body: string } {
  const text = source.replace(/\r\n?/g, "\n");
  const front = frontMatterOf(text);
  const rest = text.slice(front?.block.length);
  // Names lose their case and separators: `Superseded-By` is `supersededby`.
  const fields = new Map(front?.properties.map((each) => [each.name.toLowerCase().replace(/[-_ ]/g, ""), each]));
  const all = (...names: string[]) =>
    names
      .flatMap((name) => fields.get(name)?.value)
      .flatMap((value) => (typeof value === "string" && !/^(null|~|none|false|)$/i.test(value) ? value : []))
      .map((value) => value.replace(/\s+/g, " ").trim().slice(0, LONGEST_FIELD));
  const carried = new Set(["tags", "keywords", "supersedes", "replaces"].map((name) => fields.get(name)));
  const carry = (names: string[], read: (value: string) => string | undefined = (value) => value) => {
    const name = names.find((each) => all(each).some(read));
    if (name && typeof fields.get(name)?.value === "string") carried.add(fields.get(name));
    return name && all(name).map(read).find(Boolean);
  };
  const isDraft = /^(?:true|yes)$/i.test(all("draft")[0] ?? "");
  const status = all("status")[0] ?? (isDraft ? "draft" : statusAtTop(rest));
  carry(["status"], (value) => /^(?:current|superseded|archived|draft|rejected)$/i.exec(value)?.[0]);
  const metadata = {
    id: carry(["id", "docid", "documentid", "policyid"]),
    version: all("version")[0],
    title: carry(["title"]),
    description: all("description", "summary")[0],
    author: carry(["author"]) ?? all("owner")[0],
    date: carry(DATE_FIELDS, leadingDate) ?? datesAtTop(rest).map(leadingDate).find(Boolean),
    status: all("supersededby", "replacedby").length ? "superseded" : status?.toLowerCase().replace(/^[^a-z]+/, ""),
    tags: all("tags", "keywords", "aliases").slice(0, 20),
    supersedes: all("supersedes", "replaces").flatMap((names) => names.split(/, ?/)),
  };
  return { metadata, body: front ? written(front, carried) + rest : text };
}

/** As many lines as the front matter has, with each property on its own first line. As items, they are quoted apart. */
function written({ block, properties, remarks }: FrontMatter, omitted: Set<Property | undefined>): string {
  const lines = block.split("\n").map(() => "");
  for (const { text, at } of remarks) lines[at] = aside("Comment", text);
  for (const [index, property] of properties.entries()) {
    if (omitted.has(property)) continue;
    const end = properties[index + 1]?.at ?? lines.length - 1;
    let at = property.at;
    for (const line of linesOf(property.name, property.value)) {
      lines[at] = lines[at] ? `${lines[at]}; ${line}` : `- ${line}`;
      if (at + 1 < end && !lines[at + 1]) at++;
    }
  }
  return lines.join("\n");
}

function statusAtTop(body: string): string | undefined {
  const top = body.slice(0, 2000).replace(/[*_]/g, "").trimStart();
  return top.startsWith("# ") ? STATUS_LINE.exec(top.split("\n", TOP_LINES).join("\n"))?.[1] : undefined;
}

function datesAtTop(body: string): string[] {
  const lines = body.slice(0, 2000).replace(/[*_]/g, "").split(/\n+/, TOP_LINES);
  return lines.flatMap((line) => DATE_LINE.exec(line)?.[1] ?? []);
}
