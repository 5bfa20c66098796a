import { bulletBox } from "./office/symbols.ts";
import { attribute, child, type Element, findAll } from "./tree.ts";

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LEVELS = 9;

/**
 * Word stores no clause numbers, only the rules for counting, yet people cite "4.2(b)".
 * Call the result once for each numbered paragraph, in order, to get its label.
 */
export function numberer(numbering: Element | undefined): (list: string, level: number) => string {
  const definitions = byAttribute(numbering, "abstractNum", "abstractNumId", levelsIn);
  const lists = byAttribute(numbering, "num", "numId", (list) => ({
    definition: definitions.get(setting(list, "abstractNumId")),
    levels: levelsIn(list),
    restarts: byAttribute(list, "lvlOverride", "ilvl", (override) => setting(override, "startOverride")),
  }));
  const counters = new Map<object, number[]>();
  const started = new Set<string>();

  return (id, level) => {
    const list = lists.get(id);
    if (!list?.definition || !(level >= 0 && level < LEVELS)) return "";
    const { definition, levels, restarts } = list;
    const rule = (at: number, name: "start" | "numFmt" | "lvlText" | "font") =>
      (levels.get(String(at)) ?? definition.get(String(at)))?.[name];
    const first = (at: number) => Number(rule(at, "start") ?? 1);

    const counts = (counters.get(definition) ?? []).slice(0, level + 1);
    const restart = started.has(`${id} ${level}`) ? undefined : restarts.get(String(level));
    started.add(`${id} ${level}`);
    counts[level] = restart ? Number(restart) : (counts[level] ?? first(level) - 1) + 1;
    for (let at = 0; at < level; at++) counts[at] ??= first(at);
    counters.set(definition, counts);

    if (rule(level, "numFmt") === "bullet")
      return `- ${bulletBox(rule(level, "lvlText") ?? "", rule(level, "font")) ?? ""}`.trim();
    return (rule(level, "lvlText") ?? "").slice(0, 100).replace(/%(\d)/g, (_, digit) => {
      const at = digit - 1;
      return spelled(counts[at] ?? first(at), rule(at, "numFmt") ?? "");
    });
  };
}

function levelsIn(parent: Element) {
  return byAttribute(parent, "lvl", "ilvl", (level) => ({
    start: setting(level, "start"),
    numFmt: setting(level, "numFmt"),
    lvlText: setting(level, "lvlText"),
    font: attribute(child(level, "rPr", "rFonts"), "ascii"),
  }));
}

/** Reads each element of this name once, since any number of paragraphs may refer to it. */
export function byAttribute<T>(parent: Element | undefined, name: string, key: string, read: (element: Element) => T) {
  return new Map(findAll(parent, name).map((each) => [attribute(each, key), read(each)]));
}

/** Word keeps most settings as `<w:name w:val="…"/>`. */
export function setting(element: Element | undefined, ...path: string[]): string | undefined {
  return attribute(child(element, ...path), "val");
}

/** A switch is on when its element has no value, and undefined without the element. */
export function isOn(parent: Element | undefined, name: string): boolean | undefined {
  const element = child(parent, name);
  return element && !/^(?:0|false|off)$/.test(attribute(element, "val") ?? "");
}

export function spelled(count: number, style: string): string {
  if (style === "none") return "";
  if (!/Letter|Roman/.test(style) || !(count > 0 && count < 4000)) return String(count);
  const text = style.endsWith("Roman")
    ? roman(count)
    : String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  return style.startsWith("upper") ? text.toUpperCase() : text;
}

function roman(count: number): string {
  const [letters, value] = ROMAN.find(([, each]) => each <= count) ?? [];
  return value ? letters + roman(count - value) : "";
}
