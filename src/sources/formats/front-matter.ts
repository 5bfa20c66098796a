// The block of properties at the top of a note, in YAML or TOML. Each is read by itself, so a malformed one spoils no other.
import { parse as parseToml, TomlDate } from "smol-toml";
import { parseDocument } from "yaml";
import { isRecord } from "../../base/json.ts";

/** `at` is its first line, from 0. `value` is text, or lists and records of text. */
export type Property = { name: string; value: unknown; at: number };

/** `remarks` are the lines that are comments. */
export type FrontMatter = { block: string; properties: Property[]; remarks: { text: string; at: number }[] };

const BLOCK =
  /^\s{0,100}(?:---[ \t]*\n[\s\S]{0,16000}?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n[\s\S]{0,16000}?\n\+\+\+)[ \t]*(?=\n|$)/;
const YAML_NAME = /^(?!- )([^\s#:][^:]{0,100}(?::[^\s:][^:]{0,100})?):(?=\s|$)/;
const TOML_NAME = /^([\w"'][\w"'. -]{0,100})=/;
const TOML_TABLE = /^\[{1,2}([\w"'. -]{1,100})\]{1,2}\s*$/;

/** Undefined if the text has none, or opens with something that only looks like it, such as prose between two rules. */
export function frontMatterOf(text: string): FrontMatter | undefined {
  const block = BLOCK.exec(text)?.[0];
  if (!block) return undefined;
  const isToml = block.trimStart().startsWith("+");
  const lines = block.split("\n").slice(0, -1);
  const top = lines.findIndex((line) => line.trim()) + 1;
  const entries: { name: string; source: string; rest: string; at: number }[] = [];
  const remarks = [];
  let inTable = false;
  for (const [at, line] of [...lines.entries()].slice(top)) {
    const table: RegExpExecArray | null = isToml ? TOML_TABLE.exec(line) : null;
    const opening = table ?? (inTable ? null : (isToml ? TOML_NAME : YAML_NAME).exec(line));
    inTable ||= Boolean(table);
    const last = entries.at(-1);
    if (opening) entries.push({ name: unquoted(opening[1]), source: line, rest: line.slice(opening[0].length), at });
    else if (line.startsWith("#")) remarks.push({ text: line.slice(1), at });
    else if (last) Object.assign(last, { source: `${last.source}\n${line}`, rest: `${last.rest}\n${line}` });
    else if (line.trim()) return undefined;
  }
  const whole = isToml ? undefined : yamlOf(lines.slice(top).join("\n"));
  const properties = entries.map(({ name, source, rest, at }) => {
    // In `channel: #ops` or `title: Issue #42`, nobody means a comment. In `version = 1.10`, the zero counts.
    const isLiteral = isToml ? /^[\d.]+$/.test(rest.trim()) : /^(?!["'])(?:[^\n#]*[ [])?#\S/.test(rest.trim());
    const parsed = isToml ? tomlOf(source) : (whole ?? yamlOf(source));
    const value = parsed && (Object.hasOwn(parsed, name) ? parsed[name] : Object.values(isToml ? parsed : {})[0]);
    return { name, value: isLiteral || value === undefined ? unquoted(rest) : value, at };
  });
  return properties.length ? { block, properties, remarks } : undefined;
}

function unquoted(text = ""): string {
  return text.trim().replace(/^(["'])(.*)\1$/, "$2");
}

function yamlOf(source: string): Record<string, unknown> | undefined {
  const parsed = parseDocument(source, { schema: "failsafe", logLevel: "error" });
  try {
    const value: unknown =
      parsed.errors.length || parsed.warnings.length || source.includes("{{") ? undefined : parsed.toJS();
    // Only a value that holds itself cannot be written out.
    return isRecord(value) ? JSON.parse(JSON.stringify(value)) : undefined;
  } catch {
    // `*Draft*` parses, as a reference to a value that does not exist.
    return undefined;
  }
}

function tomlOf(source: string): Record<string, unknown> | undefined {
  const asText = (value: unknown): unknown => {
    if (value instanceof TomlDate) return value.toISOString();
    if (Array.isArray(value)) return value.map(asText);
    if (!isRecord(value)) return String(value);
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, asText(each)]));
  };
  try {
    return asText(parseToml(source)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** A property as `name: value` lines. A nested name follows its parent's, and a list stays on one line. */
export function linesOf(name: string, value: unknown): string[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, each]) => linesOf(`${name} ${key}`, each));
  const items = Array.isArray(value) && value.some(isRecord) ? value : [value];
  return items.map(inline).flatMap((text) => (text ? `${name}: ${text}` : []));
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return value.map(inline).join(", ");
  if (isRecord(value))
    return Object.entries(value)
      .map(([name, each]) => `${name} ${inline(each)}`)
      .join(", ");
  return String(value ?? "")
    .replace(/\s+/g, " ")
    .trim();
}
