// The text of a shape on a slide, in the look that it has from its own settings, its layout and its master.
import { attribute, child, childrenOf, type Element, findAll, textIn } from "../tree.ts";
import { officeEquation } from "./equation.ts";
import { Inline, type Look } from "./inline.ts";
import { bulletBox, inFont } from "./symbols.ts";
import { defined } from "./word-styles.ts";

type Settings = Partial<ReturnType<typeof settingsOf>>;
/** Settings for each level of indent, by the name of its element. */
export type Levels = Map<string, Settings>;
/** `levels` has the nearest first. */
export type Setting = { addresses?: Map<string | undefined, string>; levels?: Levels[]; look?: Look };

/** In thousandths of a percent of the type's size. Less only nudges the text. */
const LEAST_SHIFT = 5000;

/** What a layout or a master passes on to the placeholders of its slides. */
export class Template {
  readonly #levels = new Map<string, Levels>();
  readonly #master?: Template;

  constructor(part: Element | undefined, master?: Template) {
    this.#master = master;
    for (const shape of findAll(part, "sp")) {
      const placeholder = placeholderOf(shape);
      if (placeholder) this.#levels.set(this.#keyOf(placeholder), levelsOf(child(shape, "txBody", "lstStyle")));
    }
    for (const style of findAll(part, "titleStyle", "bodyStyle")) this.#levels.set(style.name, levelsOf(style));
  }

  levelsFor(shape: Element): Levels[] {
    const placeholder = placeholderOf(shape);
    if (!placeholder) return [];
    const key = this.#keyOf(placeholder);
    const own = [key, `${key}Style`].flatMap((name) => this.#levels.get(name) ?? []);
    return [...own, ...(this.#master?.levelsFor(shape) ?? [])];
  }

  /** A layout's placeholders are matched by number, and a master's by kind. */
  #keyOf({ idx = "0", type = "body" }: Element["attributes"]): string {
    return this.#master ? idx : type.replace("ctrTitle", "title").replace(/^(?:subTitle|obj)$/, "body");
  }
}

export function placeholderOf(shape: Element): Element["attributes"] | undefined {
  return child(shape, "nvSpPr", "nvPr", "ph")?.attributes;
}

export function levelsOf(list: Element | undefined): Levels {
  return new Map(childrenOf(list).map((level) => [level.name, defined(settingsOf(child(level, "defRPr")))]));
}

export function linesOf(shape: Element | undefined, { addresses, levels = [], look }: Setting): string[] {
  return findAll(shape, "p").flatMap((paragraph) => {
    const properties = child(paragraph, "pPr");
    const level = `lvl${Number(properties?.attributes.lvl ?? 0) + 1}pPr`;
    const inherited = levels.reduce<Settings>(
      (nearer, each) => Object.assign({}, each.get(level), nearer),
      defined(settingsOf(child(properties, "defRPr"))),
    );
    const line = new Inline();
    for (const run of findAll(paragraph, "r", "fld", "t", "br", "oMath")) {
      const own = child(run, "rPr");
      const { strike = "noStrike", baseline = "0", font, symbolFont } = { ...inherited, ...defined(settingsOf(own)) };
      const shift = Number.parseFloat(baseline) * (baseline.endsWith("%") ? 1000 : 1);
      const text = run.name === "oMath" ? officeEquation(run) : textIn(child(run, "t") ?? run);
      line.add(
        text.replace(/\s+/g, " ").replace(/[\uf020-\uf0ff]/g, (sign) => inFont(sign, symbolFont ?? font)),
        {
          hidden: look?.hidden,
          struck: strike !== "noStrike",
          script: shift >= LEAST_SHIFT ? "raised" : shift <= -LEAST_SHIFT ? "lowered" : undefined,
          address: addresses?.get(attribute(child(own, "hlinkClick"), "id")) ?? look?.address,
          font,
        },
      );
    }
    const bullet = child(properties, "buChar")?.attributes.char ?? "";
    const box = bulletBox(bullet, child(properties, "buFont")?.attributes.typeface);
    const { text, asides } = line;
    return [text && box ? `${box} ${text}` : text, ...asides];
  });
}

function settingsOf(run: Element | undefined) {
  return {
    strike: run?.attributes.strike,
    baseline: run?.attributes.baseline,
    font: child(run, "latin")?.attributes.typeface,
    symbolFont: child(run, "sym")?.attributes.typeface,
  };
}
