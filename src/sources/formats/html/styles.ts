// Which CSS declarations hold for an element, among the few that change what its text means.
import type { CssNode, List } from "css-tree";
import parse from "css-tree/parser";
import { type Element, findAll, textIn } from "../tree.ts";

export type Declared = Record<string, string | undefined>;

/** One element of a selector. `names` are written `p`, `.note` and `#top`. */
type Step = { names: string[]; isChild: boolean };
type Declaration = { property: string; value: string; weight: number };
/** `steps` run from the element itself outwards. */
type Rule = { steps: Step[]; declarations: Declaration[]; order: number };
/** Elements with the same names, inside elements with the same names, match the same rules. */
type Place = { names: Set<string>; declarations: Declaration[]; inner: Map<string, Place> };

const PROPERTY =
  /^(?:display|visibility|vertical-align|text-decoration(?:-line)?|position|top|bottom|font-size|font-family)$/;
const WEIGHT = { tag: 1, class: 100, id: 1e4, inline: 1e6, important: 1e7 };
/** Each rule may have to be tried on each element, so this keeps the work linear. */
const MOST_COMPARISONS = 20_000_000;
const COST_OF_A_MATCH = 10;

/** A page's own style sheets and `style` attributes. Selectors may use tags, classes, ids and nesting. */
export class Styles {
  /** By the last name in the selector. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #inline = new Map<string, Declaration[]>();
  readonly #path: Place[] = [{ names: new Set(), declarations: [], inner: new Map() }];
  #count = 0;
  #comparisons = 0;

  constructor(document: Element) {
    for (const sheet of findAll(document, "style", "noscript", "template")) {
      const { media = "all" } = sheet.attributes;
      if (sheet.name === "style")
        this.#add(parse(textIn(sheet), { parseValue: false, parseAtrulePrelude: false }), media);
    }
  }

  /** Call it for each element in document order, and `leave` after the element's children. */
  enter({ name, attributes: { id, class: classes = "", style = "" } }: Element): Declared {
    const { inner } = this.#path.at(-1) as Place;
    const names = ["*", name, ...(id ? [`#${id}`] : []), ...classes.split(/\s+/).map((each) => `.${each}`)];
    const known = inner.get(names.join());
    const place = known ?? { names: new Set(names), declarations: [], inner: new Map() };
    const depth = this.#path.push(place) - 1;
    if (!known) {
      const matched = [...place.names]
        .flatMap((each) => this.#rules.get(each) ?? [])
        .filter(({ steps }) => this.#matches(steps, 0, depth));
      this.#spend(matched.length * COST_OF_A_MATCH);
      place.declarations = winners(matched.sort((a, b) => a.order - b.order).flatMap((rule) => rule.declarations));
      inner.set(names.join(), place);
    }
    const declarations = winners([...place.declarations, ...this.#own(style)]);
    return Object.fromEntries(declarations.map(({ property, value }) => [property, value]));
  }

  leave(): void {
    this.#path.pop();
  }

  #own(style: string): Declaration[] {
    const known = this.#inline.get(style);
    if (known) return known;
    const declarations = declarationsIn(parse(style, { context: "declarationList", parseValue: false }), WEIGHT.inline);
    this.#inline.set(style, declarations);
    return declarations;
  }

  #add(parent: CssNode, media: string): void {
    if (/^print/i.test(media)) return;
    const isAlways = /^(?:all|screen|)(?:, ?\w+)?$/i.test(media);
    for (const node of partsOf(parent)) {
      if (node.type === "Atrule" && node.block && /^(?:media|layer|supports)$/i.test(node.name)) {
        const condition = node.name !== "layer" && node.prelude?.type === "Raw" ? node.prelude.value.trim() : media;
        this.#add(node.block, isAlways ? condition : media);
      }
      if (node.type !== "Rule") continue;
      for (const steps of partsOf(node.prelude).map(stepsOf)) {
        const key = steps[0]?.names.at(-1);
        if (!key) continue;
        // Text that some screens show is part of the page, so a condition can only reveal.
        const declarations = declarationsIn(node.block, specificityOf(steps)).filter(
          ({ property, value }) => isAlways || (property === "display" && value !== "none"),
        );
        this.#spend(partsOf(node.block).length);
        if (!declarations.length) continue;
        const rules = this.#rules.get(key) ?? [];
        rules.push({ steps, declarations, order: this.#count++ });
        this.#rules.set(key, rules);
      }
    }
  }

  #matches(steps: Step[], at: number, depth: number): boolean {
    const { names, isChild } = steps[at] as Step;
    this.#spend(names.length);
    if (!names.every((name) => this.#path[depth]?.names.has(name))) return false;
    if (at === steps.length - 1) return true;
    for (let above = depth - 1; above >= (isChild ? depth - 1 : 0); above--)
      if (this.#matches(steps, at + 1, above)) return true;
    return false;
  }

  #spend(comparisons: number): void {
    this.#comparisons += comparisons;
    if (this.#comparisons > MOST_COMPARISONS)
      throw new Error(`its styles are over the limit of ${MOST_COMPARISONS.toLocaleString("en")} comparisons`);
  }
}

function partsOf(node: CssNode): CssNode[] {
  return (node as { children?: List<CssNode> }).children?.toArray() ?? [];
}

/** Empty for a selector that depends on more than names and nesting, such as `:hover`. */
function stepsOf(selector: CssNode): Step[] {
  const steps: Step[] = [{ names: [], isChild: false }];
  for (const part of partsOf(selector)) {
    const { names } = steps.at(-1) as Step;
    if (part.type === "TypeSelector") names.push(part.name.toLowerCase());
    else if (part.type === "ClassSelector") names.push(`.${part.name}`);
    else if (part.type === "IdSelector") names.push(`#${part.name}`);
    else if (part.type === "Combinator" && /^[ >]$/.test(part.name))
      steps.push({ names: [], isChild: part.name === ">" });
    else return [];
  }
  return steps.reverse();
}

function specificityOf(steps: Step[]): number {
  const weights: Record<string, number> = { "#": WEIGHT.id, ".": WEIGHT.class, "*": 0 };
  return steps.flatMap(({ names }) => names).reduce((sum, name) => sum + (weights[name.charAt(0)] ?? WEIGHT.tag), 0);
}

/** For each property, the last of its weightiest declarations. */
function winners(declarations: Declaration[]): Declaration[] {
  return [...new Map(declarations.sort((a, b) => a.weight - b.weight).map((each) => [each.property, each])).values()];
}

function declarationsIn(block: CssNode, weight: number): Declaration[] {
  const found: Declaration[] = [];
  for (const node of partsOf(block)) {
    if (node.type !== "Declaration" || node.value.type !== "Raw" || !PROPERTY.test(node.property.toLowerCase()))
      continue;
    const property = node.property.toLowerCase().replace("-line", "");
    const value = node.value.value.trim().toLowerCase();
    found.push({ property, value, weight: weight + (node.important ? WEIGHT.important : 0) });
  }
  return winners(found);
}
