import { visit } from "jsonc-parser";
import { LIMITS } from "../../../base/limits.ts";
import { readCode } from "../code.ts";
import { type Content, checkParts } from "../content.ts";
import { textUnder, type Value } from "./value.ts";
import { writeValues } from "./write.ts";

/** JSON, with or without comments, or JSON Lines. A file that is neither is read line by line. */
export function readJson(text: string): Content {
  const whole = parse(text, 1);
  const roots = whole ?? parseLines(text);
  if (roots ? roots.some(isFromSlack) : /"ts": ?"\d{10}\.\d{6}"/.test(text)) return { markdown: "", leftOut: "slack" };
  return roots ? writeValues(roots) : readCode(text, { isConfig: true });
}

function parseLines(text: string): Value[] | undefined {
  const items: Value[] = [];
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const values = parse(line, at + 1);
    if (!values) return undefined;
    items.push(...values);
  }
  return [{ line: 1, items }];
}

function parse(text: string, firstLine: number): Value[] | undefined {
  const top = { line: firstLine, items: [] as Value[] };
  const open: Value[] = [top];
  let [key, count, isValid] = ["", 0, true];
  const add = (value: Value) => {
    checkParts(++count, "elements");
    const parent = open.at(-1) as Value;
    if ("items" in parent) parent.items.push(value);
    else if ("entries" in parent) parent.entries.push([key, value]);
    return value;
  };
  const begin = (value: Value) => {
    if (open.push(add(value)) > LIMITS.jsonDepth) throw new Error(`it is nested over ${LIMITS.jsonDepth} deep`);
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin({ line: firstLine + line, entries: [] }),
      onArrayBegin: (_offset, _length, line) => begin({ line: firstLine + line, items: [] }),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name) => {
        key = name;
      },
      onLiteralValue: (value, offset, length, line) =>
        void add({
          line: firstLine + line,
          text: typeof value === "string" ? value : text.slice(offset, offset + length),
        }),
      onError: () => {
        isValid = false;
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return isValid ? top.items : undefined;
}

/** Messages, conversations or people. Only the Slack source knows which of them are private. */
function isFromSlack(root: Value): boolean {
  const lists = "entries" in root ? root.entries.map(([, value]) => value) : [root];
  return lists
    .flatMap((list) => ("items" in list ? list.items : []))
    .some((item) => {
      if (/^\d{10}\.\d{6}$/.test(textUnder(item, "ts") ?? "") && textUnder(item, "text") !== undefined) return true;
      const hasSlackId = /^[CDGUW][A-Z\d]+$/.test(textUnder(item, "id") ?? "");
      return (
        hasSlackId &&
        "entries" in item &&
        item.entries.some(([key]) => /^(?:members|purpose|team_id|is_bot)$/.test(key))
      );
    });
}
