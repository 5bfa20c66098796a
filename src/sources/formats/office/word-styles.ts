import { byAttribute, isOn, setting } from "../numbering.ts";
import { attribute, child, type Element, findAll } from "../tree.ts";
import type { Look } from "./inline.ts";

export type WordStyle = Partial<ReturnType<typeof settingsOf>>;

const DEEPEST_STYLE = 10;
const SCRIPTS = new Map(Object.entries({ superscript: "raised", subscript: "lowered" } as const));

/** What a paragraph or a run is set to, directly or through its styles. */
export class WordStyles {
  readonly #styles: Map<string | undefined, WordStyle>;
  readonly #resolved = new Map<string | undefined, WordStyle>();
  readonly #defaults: WordStyle;
  readonly #usual?: string;

  constructor(part?: Element) {
    this.#styles = byAttribute(part, "style", "styleId", settingsOf);
    this.#defaults = settingsOf(findAll(part, "rPrDefault")[0]);
    const isUsual = (style: Element) => attribute(style, "type") === "paragraph" && attribute(style, "default") === "1";
    this.#usual = attribute(findAll(part, "style").find(isUsual), "styleId");
  }

  of(paragraph: Element): WordStyle {
    const id = setting(paragraph, "pPr", "pStyle") ?? this.#usual;
    const style = this.#style(id);
    return { ...style, ...defined(settingsOf(paragraph)), name: this.#styles.get(id)?.name ?? id };
  }

  lookOf(run: Element, paragraph: WordStyle): Look {
    const own = settingsOf(run);
    const style = this.#style(setting(run, "rPr", "rStyle"));
    const nearest = <Key extends keyof WordStyle>(key: Key) =>
      own[key] ?? style[key] ?? paragraph[key] ?? this.#defaults[key];
    // Set in both the paragraph's style and the run's, these cancel out.
    const toggled = (key: "strike" | "vanish") => own[key] ?? (this.#defaults[key] || !style[key] !== !paragraph[key]);
    return {
      struck: toggled("strike") || nearest("dstrike"),
      hidden: toggled("vanish"),
      script: SCRIPTS.get(nearest("vertAlign") ?? ""),
      rise: Number.parseFloat(nearest("position") ?? "0") / 2,
      font: nearest("font"),
    };
  }

  #style(id: string | undefined): WordStyle {
    if (id === undefined) return {};
    const known = this.#resolved.get(id);
    if (known) return known;
    let all: WordStyle = {};
    let style = this.#styles.get(id);
    for (let depth = 0; style && depth < DEEPEST_STYLE; depth++) {
      all = Object.assign(defined(style), all);
      style = style.basedOn === undefined ? undefined : this.#styles.get(style.basedOn);
    }
    this.#resolved.set(id, all);
    return all;
  }
}

function settingsOf(element: Element | undefined) {
  const [paragraph, run] = [child(element, "pPr"), child(element, "rPr")];
  const fonts = child(run, "rFonts");
  return {
    name: setting(element, "name"),
    basedOn: setting(element, "basedOn"),
    numId: setting(paragraph, "numPr", "numId"),
    ilvl: setting(paragraph, "numPr", "ilvl"),
    outlineLvl: setting(paragraph, "outlineLvl"),
    strike: isOn(run, "strike"),
    dstrike: isOn(run, "dstrike"),
    vanish: isOn(run, "vanish"),
    vertAlign: setting(run, "vertAlign"),
    position: setting(run, "position"),
    font: attribute(fonts, "asciiTheme") ?? attribute(fonts, "ascii") ?? attribute(fonts, "hAnsi"),
  };
}

export function defined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
