import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";
import { LIMITS } from "../../../base/limits.ts";
import { readCode } from "../code.ts";
import { type Content, checkMarkup } from "../content.ts";
import type { Value } from "./value.ts";
import { writeValues } from "./write.ts";

/** Every document of a YAML file. One that is not valid, such as a template, is read line by line. */
export function readYaml(source: string): Content {
  const text = checkMarkup(source).replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  if (documents.some(({ errors }) => errors.length) || /[:-] \{\{/.test(text))
    return readCode(text, { isConfig: true });
  const anchors = new Map<string, Value>();

  function toValue(node: unknown, depth: number, key?: unknown): Value {
    if (depth > LIMITS.jsonDepth) throw new Error(`it is nested over ${LIMITS.jsonDepth} deep`);
    const nodes = [key, node].filter(isNode);
    const comment = nodes
      .flatMap(({ commentBefore, comment }) => [commentBefore ?? [], comment ?? []].flat())
      .join("\n");
    const place = { line: lineCounter.linePos(nodes[0]?.range?.[0] ?? 0).line, comment };
    if (isAlias(node)) return { ...(anchors.get(node.source) ?? { text: `*${node.source}` }), ...place };
    const value: Value = isMap(node)
      ? {
          ...place,
          entries: merged(node.items.map((pair) => [textOf(pair.key), toValue(pair.value, depth + 1, pair.key)])),
        }
      : isSeq(node)
        ? { ...place, items: node.items.map((item) => toValue(item, depth + 1)) }
        : { ...place, text: textOf(node) };
    if (isNode(node) && node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  return writeValues(
    documents.map(({ contents, commentBefore, comment }) => {
      const value = toValue(contents, 0);
      return { ...value, comment: [commentBefore, value.comment, comment].filter(Boolean).join("\n") };
    }),
  );
}

function textOf(node: unknown): string {
  return isScalar(node) ? String(node.value ?? "") : "";
}

/** `<<: *defaults` brings in those entries that the map does not set itself. */
function merged(entries: [string, Value][]): [string, Value][] {
  const keys = new Set(entries.map(([key]) => key));
  return entries.flatMap(([key, value]) => {
    if (key !== "<<") return [[key, value]];
    return ("items" in value ? value.items : [value])
      .flatMap((source) => ("entries" in source ? source.entries : []))
      .filter(([name]) => !keys.has(name) && keys.add(name));
  });
}
