// reStructuredText.
import { withholdInCode } from "../../credentials/settings.ts";
import { asides } from "../asides.ts";
import { fenced } from "../code.ts";
import { blocks, type Content, checkMarkup, contentOf, heading, type Line, prose } from "../content.ts";
import { link, shifted, struck } from "../marks.ts";
import { table } from "../table.ts";
import { gridTable, listTable, simpleTable } from "./rst-tables.ts";

const ADORNMENT = /^([=\-~^"'`#*+_:.])\1{2,}$/;
const DIRECTIVE = /^\.\. ([\w:-]{1,60})::(?: (.*))?$/;
const FOOTNOTE = /^\.\. \[([^\]]{1,60})\] ?(.*)/;
const SUBSTITUTION = /^ {0,40}\.\. \|([^|\n]{1,80})\| (replace|unicode):: (.+)$/gm;
const INLINE =
  /``([^`]{1,500})``|(?:\\ )?:([\w:-]{1,40}):`([^`]{1,500})`|`([^`<]{1,300})<([^<>`]{1,500})>`__?|`([^`]{1,300})`__?|(?:\\ | )?\[([#*]?[\w-]{0,40})\]_|\|([^|\n]{1,80})\|_{0,2}|\\(.)/g;
const CODE = /^(?:code|code-block|sourcecode|math|parsed-literal|doctest|testcode|ipython)$/;
const NO_TEXT =
  /^(?:toctree|contents|index|meta|highlight|role|default-role|sectnum|tabularcolumns|(?:current)?module|image)$/;
const LABELS: Record<string, string> = {
  versionadded: "Added in version",
  versionchanged: "Changed in version",
  deprecated: "Deprecated since version",
  seealso: "See also",
};
const DEEPEST = 20;

export function readRst(source: string): Content {
  const text = checkMarkup(source).replace(/\r\n?/g, "\n").replaceAll("\t", "        ");
  const substitutions = new Map(
    [...text.matchAll(SUBSTITUTION)].map(([, name, kind, value = ""]) => [
      name,
      kind === "replace" ? value.slice(0, 500) : characters(value),
    ]),
  );
  const written: Line[] = [];
  const levels: string[] = [];
  const withheld: string[] = [];

  function inline(words: string): string {
    return words.replace(INLINE, (all, code, role, body, label, address, name, note, substitution, escaped) => {
      if (role) return inRole(role, body);
      if (label) return link(label.trim(), address);
      if (note !== undefined) return shifted(note.replace(/^#(?=.)/, ""), "raised");
      if (substitution) return substitutions.get(substitution) ?? all;
      return code ? `\`${code}\`` : (name ?? escaped.trim());
    });
  }

  function read(lines: string[], first: number, depth: number): void {
    const add = (markdown: string, at: number) =>
      markdown.split("\n").forEach((text, offset) => void written.push({ text, anchor: `:${first + at + offset}` }));
    const addBlock = (markdown: string, at: number) => add(`\n${markdown}\n`, at - 1);
    const addCode = (code: string[], at: number) => {
      const { text, kinds } = withholdInCode(code.join("\n"));
      withheld.push(...kinds);
      addBlock(fenced(text.replace(/^\n+/, "")), at);
    };
    const addTable = (rows: string[][], at: number) => addBlock(table(rows.map((row) => row.map(inline))), at);

    for (let at = 0; at < lines.length; at++) {
      const [line = "", next = "", third] = lines.slice(at, at + 3);
      const [start, bare, indent] = [at, line.trim(), Math.max(line.search(/\S/), 0)];
      /** Takes the following lines for as long as they pass the test. */
      const take = (test: (line: string) => boolean) => {
        while (at + 1 < lines.length && test(lines[at + 1] as string)) at++;
        return lines.slice(start + 1, at + 1);
      };
      const takeIndented = (beyond = indent) => dedented(take((each) => !each || each.search(/\S/) > beyond));
      const isOverlined = ADORNMENT.test(line) && next !== "" && third === line;
      const isUnderlined = !indent && bare && !lines[at - 1] && ADORNMENT.test(next) && !ADORNMENT.test(line);

      if (isOverlined || isUnderlined) {
        const style = isOverlined ? `over ${line[0]}` : next.charAt(0);
        if (!levels.includes(style)) levels.push(style);
        addBlock(heading(levels.indexOf(style) + 1, inline(isOverlined ? next : line)), at);
        at += isOverlined ? 2 : 1;
        lines[at] = "";
      } else if (/^\+-[-+]+\+$/.test(bare)) {
        addTable(gridTable(dedented([line, ...take((each) => /^[+|]/.test(each.trimStart()))])), start);
      } else if (/^=+ +=[= ]*$/.test(bare)) {
        const body = take(() => at === start || lines[at] !== line || Boolean(lines[at + 1]));
        addTable(simpleTable(dedented([line, ...body])), start);
      } else if (/^\.\.(?: |$)/.test(bare) && depth < DEEPEST) {
        const body = takeIndented();
        const [, name, argument = ""] = DIRECTIVE.exec(bare) ?? [];
        const [, mark, note] = FOOTNOTE.exec(bare) ?? [];
        const options = body.findIndex((each) => !/^:[\w-]+:/.test(each));
        const content = options < 0 ? [] : body.slice(options);
        if (mark)
          addBlock(
            blocks(
              asides("Note", `${shifted(mark.replace(/^#(?=.)/, ""), "raised")} ${inline([note, ...body].join(" "))}`),
            ),
            start,
          );
        else if (!name)
          addBlock(/^\.\. [_|]/.test(bare) ? "" : blocks(asides("Comment", [bare.slice(2), ...body].join(" "))), start);
        else if (CODE.test(name)) addCode(name === "math" ? [argument, ...content] : content, start);
        else if (name === "todo") addBlock(blocks(asides("Comment", [argument, ...content].join(" "))), start);
        else if (name === "list-table" || name === "csv-table") {
          addBlock(prose(inline(argument)), start);
          const header = body.flatMap((each) => /^:header: (.*)/.exec(each)?.[1] ?? []);
          addTable(listTable(name, [...header, ...content]), start);
        } else if (!NO_TEXT.test(name)) {
          const label = LABELS[name] ?? `${name.charAt(0).toUpperCase()}${name.slice(1)}:`;
          const lead = /^(?:table|rubric|admonition|topic|sidebar)$/.test(name) ? argument : `${label} ${argument}`;
          add(`\n${prose(inline(name === "figure" ? "" : lead))}`, start - 1);
          read(content, first + start + 1 + Math.max(options, 0), depth + 1);
          add("", at);
        }
      } else if (bare.endsWith("::") && !next) {
        add(prose(inline(bare.replace(/(?:^| )::$/, "").replace(/::$/, ":"))), start);
        addCode(takeIndented(), start + 1);
      } else if (ADORNMENT.test(bare)) add("", at);
      else {
        const words = bare
          .replace(/^#\. /, "1. ")
          .replace(/^:([^:`]{1,80}): /, "$1: ")
          .replace(/^\|(?: |$)/, "");
        // A role or a link may be wrapped over two lines.
        const rest = words.split("`").length % 2 === 0 && next ? ` ${lines[++at]?.trim()}` : "";
        add(" ".repeat(Math.min(indent, 12)) + prose(inline(words + rest)), start);
      }
    }
  }

  read(
    text.split("\n").map((line) => line.trimEnd()),
    1,
    0,
  );
  return { ...contentOf(written), withheld };
}

function inRole(role: string, text: string): string {
  if (/^sup(?:erscript)?$/.test(role)) return shifted(text, "raised");
  if (/^sub(?:script)?$/.test(role)) return shifted(text, "lowered");
  if (/^(?:strike\w*|del|deleted|line-through|s)$/.test(role)) return struck(text);
  if (role === "pep" || role === "rfc") return `${role.toUpperCase()} ${text}`;
  return text.replace(/ <[^<>]+>$|^[~!]/g, "");
}

function characters(codes: string): string {
  const points = codes.split(" ..")[0]?.match(/(?<=U\+|0x|\\u|&#x)[\da-f]{2,5}/gi) ?? [];
  return points.map((code) => String.fromCodePoint(Number.parseInt(code, 16))).join("");
}

function dedented(lines: string[]): string[] {
  const indent = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent));
}
