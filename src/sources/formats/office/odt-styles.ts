import { attribute, child, type Element, findAll } from "../tree.ts";
import type { Look } from "./inline.ts";
import { defined } from "./word-styles.ts";

const DEEPEST_STYLE = 10;
/** In percent of the type's size. Less only nudges the text. */
const LEAST_SHIFT = 5;

export class OdtStyles {
  readonly #styles = new Map<string, { parent?: string; look: Look }>();
  readonly #fonts = new Map<string | undefined, string | undefined>();

  /** Takes in the fonts and styles within an element. A later one replaces an earlier one of its name. */
  add(parent: Element | undefined): void {
    for (const each of findAll(parent, "font-face", "style")) {
      const name = attribute(each, "name");
      if (each.name === "font-face") this.#fonts.set(name, attribute(each, "font-family"));
      else {
        const look = this.#ownLook(child(each, "text-properties"));
        this.#styles.set(`${attribute(each, "family")} ${name}`, {
          parent: attribute(each, "parent-style-name"),
          look,
        });
      }
    }
  }

  /** An element's style, then those that it is based on. */
  namesOf(element: Element): string[] {
    const names: string[] = [];
    let name = attribute(element, "style-name");
    for (; name && names.length < DEEPEST_STYLE; name = this.#style(element, name)?.parent) names.push(name);
    return names;
  }

  lookOf(element: Element, around: Look): Look {
    const looks = this.namesOf(element).map((name) => this.#style(element, name)?.look);
    return Object.assign({}, around, ...looks.reverse());
  }

  #style({ name: kind }: Element, name: string) {
    return this.#styles.get(`${kind === "p" || kind === "h" ? "paragraph" : "text"} ${name}`);
  }

  #ownLook(properties: Element | undefined): Look {
    const value = (name: string) => attribute(properties, name);
    const line = value("text-line-through-style") ?? value("text-line-through-type");
    const font = this.#fonts.get(value("font-name")) ?? value("font-family") ?? value("font-name");
    const look: Look = defined({
      struck: line === undefined ? undefined : line !== "none",
      hidden: value("display") === undefined ? undefined : value("display") === "none",
      font: font?.replaceAll("'", ""),
    });
    const position = value("text-position");
    if (position === undefined) return look;
    const shift = Number.parseFloat(position.replace("super", "33").replace("sub", "-33"));
    return { ...look, script: shift >= LEAST_SHIFT ? "raised" : shift <= -LEAST_SHIFT ? "lowered" : undefined };
  }
}
