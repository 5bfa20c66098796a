// Writes JSON or YAML so that each value can be quoted alone: `limits.upload.max: 25`, or a row of its list's table.

import { plainText } from "../../../text/markup.ts";
import { credentialUnder, withholdInCode } from "../../credentials/settings.ts";
import { WITHHELD } from "../../credentials/withhold.ts";
import { asides } from "../asides.ts";
import { fenced } from "../code.ts";
import { blocks, type Content, checkParts, checkSize, contentOf, type Line, oneLine, prose } from "../content.ts";
import { tableLines } from "../table.ts";
import { textUnder, type Value } from "./value.ts";

/** The keys that say which item of a list this is. */
const NAMING_KEYS = ["name", "title", "key", "label", "id"];
const LONGEST_NAME = 80;
const LONGEST_SETTING = 300;
const TABLE = { columns: 16, cellChars: 600 };

export function writeValues(roots: Value[]): Content {
  const lines: Line[] = [];
  const withheld = new Set<string>();
  let [size, visits] = [0, 0];

  function safe(keys: string[], text: string): string {
    const kind = credentialUnder(keys, text);
    const value = kind ? { text: WITHHELD, kinds: [kind] } : withholdInCode(text, { isConfig: true });
    for (const each of value.kinds) withheld.add(each);
    // An alias can repeat a value without end.
    size += text.length + keys.join().length;
    checkSize(size, " when unpacked");
    return value.text;
  }

  function add(text: string, { line }: Value): void {
    for (const each of [...text.split("\n"), ""]) lines.push({ text: each, anchor: `:${line}` });
  }

  /** `keys` decide what is secret, and `path` is what is shown. */
  function write(value: Value, path: string, keys: string[]): void {
    checkParts(++visits, "elements");
    const remark = value.comment?.trim() && blocks(asides("Comment", safe([], value.comment)));
    if (remark) add(remark, value);
    if ("text" in value) {
      const text = safe(keys, value.text).trim();
      const line = path ? `${path}: ${text}` : text;
      if (text) add(isLiteral(line) ? fenced(line) : prose(line), value);
    } else if ("entries" in value) {
      const isSecret = textUnder(value, "kind") === "Secret";
      for (const [key, child] of value.entries)
        write(child, joined(path, key), [...keys, isSecret && key === "data" ? "secrets" : key]);
    } else if (!writeTable(value.items, path, keys)) writeItems(value.items, path, keys);
  }

  function writeItems(items: Value[], path: string, keys: string[]): void {
    items.forEach((item, at) => {
      const before = items[at - 1];
      // In a command's arguments, a flag names the value after it.
      const flag = before && "text" in before && /^--?[\w-]+$/.test(before.text) ? [before.text] : [];
      const name = nameOf(item, keys);
      if ("text" in item) write(item, path, [...keys, ...flag]);
      else write(item, `${path} (${name ?? at + 1})`.trim(), name ? [...keys, name] : keys);
    });
  }

  /** A list of flat records is a table, so that each value is quoted with the rest of its record. */
  function writeTable(items: Value[], path: string, keys: string[]): boolean {
    const records = items.map((item) => cellsOf(item, "", 0));
    if (items.length < 2 || !records.every((record) => record !== undefined)) return false;
    const columns = [...new Set(records.flatMap((record) => record.map(([column]) => column)))];
    const isEven = records.every((record) => record.length * 2 > columns.length);
    if (columns.length < 2 || columns.length > TABLE.columns || !isEven || columns.includes("")) return false;
    const rows = items.map((item, at) => {
      const [record, name] = [new Map(records[at]), nameOf(item, keys) ?? ""];
      const cells = columns.map((column) => safe([...keys, name, ...column.split(".")], record.get(column) ?? ""));
      return { number: item.line, cells };
    });
    const first = items[0] as Value;
    if (path) add(prose(`${path}:`), first);
    for (const line of tableLines([{ number: first.line, cells: columns }, ...rows], (number) => `:${number}`))
      lines.push(line);
    add("", first);
    return true;
  }

  for (const root of roots) write(root, "", []);
  return { ...contentOf(lines), withheld: [...withheld] };
}

/** Whether Markdown would swallow some of a setting's signs, as in `*.md` or `<b>`. A long text is more likely Markdown itself. */
function isLiteral(text: string): boolean {
  return text.length <= LONGEST_SETTING && (plainText(text) !== text || text.includes("~~"));
}

function nameOf(item: Value, keys: string[]): string | undefined {
  for (const key of NAMING_KEYS) {
    const name = textUnder(item, key);
    if (name && name.length <= LONGEST_NAME && !credentialUnder([...keys, key], name)) return oneLine(name);
  }
  return undefined;
}

/** Undefined for a record that is too deep or too long for a row, or that holds a list or a comment. */
function cellsOf(value: Value, path: string, depth: number): [column: string, text: string][] | undefined {
  if (value.comment || "items" in value || depth > 2) return undefined;
  if ("text" in value)
    return value.text.length <= TABLE.cellChars && !isLiteral(`: ${value.text}`) ? [[path, value.text]] : undefined;
  if (value.entries.length > TABLE.columns) return undefined;
  const parts = value.entries.map(([key, child]) => cellsOf(child, joined(path, key), depth + 1));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function joined(path: string, key: string): string {
  return path ? `${path}.${oneLine(key)}` : oneLine(key);
}
