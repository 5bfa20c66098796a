import { childrenOf, type Element, isElement, without } from "../tree.ts";
import { cellsOf, isBlock, isHeading } from "./elements.ts";
import type { Marked } from "./shown.ts";

type Measure = {
  /** Characters of text outside boilerplate, and how many of them are in links. */
  length: number;
  linked: number;
  /** Characters that are in no child block. */
  loose: number;
  /** Roughly its characters of prose, minus penalties for links and short blocks. */
  score: number;
  holdsTitle: boolean;
  boilerplate?: string;
  isLinkList?: boolean;
};
type Measures = Map<Element, Measure>;
/** `intact`: in a table, a heading or code, where removing a part would change the meaning. */
type Ancestry = { inLink: boolean; inText: boolean; intact: boolean };

/** A penalty for each block, in characters, so that labels and fragments count against their parent. */
const BLOCK_PENALTY = 25;
const UNPENALISED = /^(?:li|t[dhr]|d[dt]|pre|h[1-6])$/;
/** Multiplies a score inside boilerplate. It is not 0, because a whole page may sit in a misnamed wrapper. */
const BOILERPLATE_WEIGHT = 0.2;
/** A child with this share of its parent's score replaces the parent as the article. */
const DOMINANT_SHARE = 0.85;
const LINK_LIST = { share: 0.7, mostProse: 60 };

/** The element with the most prose and the least else, cleared of boilerplate and lists of links. */
export function articleOf(root: Element): Element {
  const measures: Measures = new Map();
  measure(root, { inLink: false, inText: false, intact: false }, measures);
  return without(narrowed(best(root, [], measures).element, measures), (element) => {
    const { boilerplate, isLinkList } = measures.get(element) ?? {};
    return Boolean(boilerplate || isLinkList);
  });
}

function measure(element: Element, ancestry: Ancestry, measures: Measures): Measure {
  const { name, attributes, children } = element;
  if ((element as Partial<Marked>).look?.aside) return measureText("", ancestry);
  const block = isBlock(element);
  const inside = {
    inLink: ancestry.inLink || (name === "a" && /^[^#]/.test(attributes.href ?? "")),
    inText: (ancestry.inText && !block) || children.some((child) => !isElement(child) && /\p{L}/u.test(child)),
    intact: ancestry.intact || name === "pre" || isHeading(element) || Boolean(cellsOf(element)),
  };
  const own: Measure = { length: 0, linked: 0, loose: 0, score: 0, holdsTitle: name === "h1" || name === "main" };
  for (const child of children) {
    const part = isElement(child) ? measure(child, inside, measures) : measureText(child, inside);
    own.holdsTitle ||= part.holdsTitle;
    if (!part.boilerplate) for (const sum of ["length", "linked", "loose", "score"] as const) own[sum] += part[sum];
  }
  if (block && own.loose && !UNPENALISED.test(name)) own.score -= Math.min(BLOCK_PENALTY, own.loose * 1.5);
  if (block) own.loose = 0;
  const boilerplate = boilerplateOf(element, ancestry.intact || (ancestry.inText && !block));
  // A wrapper of the whole layout is often named after the sidebar that it makes room for.
  if (!(own.holdsTitle && /^(?:sidebar|rail)$/.test(boilerplate ?? ""))) own.boilerplate = boilerplate;
  own.isLinkList =
    block &&
    !inside.intact &&
    own.linked > own.length * LINK_LIST.share &&
    own.length - own.linked < LINK_LIST.mostProse;
  measures.set(element, own);
  return own;
}

function measureText(text: string, { inLink }: Ancestry): Measure {
  const { length } = text.replace(/\s+/g, "");
  return {
    length,
    linked: inLink ? length : 0,
    loose: length,
    score: inLink ? -length / 2 : length,
    holdsTitle: false,
  };
}

/** The highest-scoring element. `enclosing` has each kind of boilerplate once, since sites nest one name. */
function best(element: Element, enclosing: string[], measures: Measures): { element: Element; weighted: number } {
  const { score = 0, boilerplate } = measures.get(element) ?? {};
  if (isPart(element) || /^(?:nav|footer)$/.test(element.name)) return { element, weighted: 0 };
  const all = boilerplate && !enclosing.includes(boilerplate) ? [...enclosing, boilerplate] : enclosing;
  return childrenOf(element)
    .map((child) => best(child, all, measures))
    .reduce((one, other) => (other.weighted > one.weighted ? other : one), {
      element,
      weighted: Math.max(score, 0) * BOILERPLATE_WEIGHT ** all.length,
    });
}

function narrowed(element: Element, measures: Measures): Element {
  const { score = 0 } = measures.get(element) ?? {};
  const dominant = childrenOf(element).find((child) => {
    const part = measures.get(child);
    return part && !part.boilerplate && part.score > Math.max(score * DOMINANT_SHARE, 0);
  });
  return dominant && !isPart(dominant) && !/^[oud]l$/.test(dominant.name) ? narrowed(dominant, measures) : element;
}

/** A paragraph, code or a table of data is a part of an article, never the whole. */
function isPart(element: Element): boolean {
  return element.name === "p" || element.name === "pre" || Boolean(cellsOf(element));
}

const BOILERPLATE_TAGS = /^(?:nav|aside|footer|header|figcaption|dialog|button|label|noscript|menu)$/;
const BOILERPLATE_ROLES =
  /^(?:navigation|complementary|contentinfo|banner|dialog|alertdialog|menu|menubar|search|tooltip)$/;
/** Words in the class names and ids of boilerplate. */
const BOILERPLATE_NAMES = new RegExp(
  `(?<![a-z])(?:${[
    "comments?|commentlist|disqus|respond|replies",
    "nav|navbar|navigation|menu|breadcrumbs?|pagination|pager|toolbar|masthead|footer|sidebar|rail|toc",
    "related|recommend\\w*|popular|trending|teaser|recirc\\w*|more|next|prev|previous",
    "ads?|advert\\w*|sponsor\\w*|promo\\w*|banner|cta",
    "shar(?:e|es|ing)|sharedaddy|social|follow|newsletter|subscri\\w+|signup|login",
    "cookies?|consent|popup|modal|overlay|tooltip|disclaimer|copyright",
    "byline|author|bio|meta|dateline|date|timestamp|tags",
    "caption|credits?|gallery|slideshow|carousel",
    "sr-only|screen-reader|visually-?hidden|skip|noprint|nocontent",
  ].join("|")})(?![a-z])`,
);
/** Classes that give an element's state or topic, such as `has-sidebar`, and not its role. */
const INCIDENTAL = /(?<!\S)(?:(?:tag|category|has|no|is|format)-|\S*(?:[[:]|embed|with-))\S*/g;

/** The tag, role or class word that marks an element as boilerplate, if any. `inText`: it is part of a sentence. */
function boilerplateOf({ name, attributes }: Element, inText: boolean): string | undefined {
  const { id = "", class: classes = "", role = "", style = "" } = attributes;
  // A streamed page sends its content hidden, with an id by which a script then shows it.
  if (/display:\s*none/i.test(style) || ("hidden" in attributes && !id)) return "hidden";
  if (inText || /^(?:html|body|main|h[1-6])$/.test(name)) return undefined;
  if (BOILERPLATE_TAGS.test(name)) return name;
  if (BOILERPLATE_ROLES.test(role)) return role;
  // Such an id is made from a heading or a term, which may be about anything.
  const isAnchor = /^(?:section|dt)$/.test(name) || classes === "section";
  const names = `${classes} ${isAnchor && !id.startsWith("comment") ? "" : id}`.slice(0, 1000).replace(INCIDENTAL, " ");
  return BOILERPLATE_NAMES.exec(names.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase())?.[0];
}
