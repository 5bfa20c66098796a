// What check boxes, icons and form fields show.
import { tick } from "../marks.ts";
import { childrenOf, type Element, findAll, textIn } from "../tree.ts";

const IS_YES = /^(?:yes|true|tick|check|checked|check-?mark|done|included|supported|available)$/;
const IS_NO =
  /^(?:no|false|x|x-?mark|cross|cross-?mark|times|close|cancel|unchecked|not-(?:included|supported|available))$/;
const DECORATION =
  /^(?:(?:heavy|white|green|red|icon)-){1,2}|(?:-(?:circle|square|fill|lg|solid|outline|icon|button)){1,3}$|^(?:circle|square)-/g;
const ICON_SET = /^(?:fa|bi|mdi|ti|pi|lucide|feather|octicon|glyphicon|icon|emoticon|aui-iconfont)-/;
const EMOJI = /^[\p{Extended_Pictographic}✓✗✘](?:\p{Extended_Pictographic}|\p{Emoji_Component}){0,10}$/u;
const NOT_A_FIELD = /^(?:hidden|password|submit|reset|button|image|file|search|checkbox|radio)$/i;

export function classesOf({ attributes }: Element): string[] {
  return attributes.class?.split(/\s+/) ?? [];
}

/** ☑ or ☐ for a check box or a radio button, whether it is an input or is drawn as Notion draws it. */
export function boxOf(element: Element): string | undefined {
  const { name, attributes } = element;
  if (name === "input")
    return /^(?:checkbox|radio)$/i.test(attributes.type ?? "") ? tick("checked" in attributes) : undefined;
  if (name === "ac:task-status") return tick(textIn(element).trim() === "complete");
  const state = classesOf(element).find((each) => /^checkbox-o(?:n|ff)$/.test(each));
  return state && !element.children.length ? tick(state === "checkbox-on") : undefined;
}

/** ☑ or ☐ for an element that is both the box and its label, as a task is in Confluence. */
export function taskOf(element: Element, parent: Element): string | undefined {
  const { name, attributes } = element;
  if (name === "li" && classesOf(parent).includes("inline-task-list"))
    return tick(classesOf(element).includes("checked"));
  const state = attributes["aria-checked"] ?? attributes["data-checked"];
  const holdsBox = () => childrenOf(element).some((each) => [each, ...childrenOf(each)].some(boxOf));
  return (state === "true" || state === "false") && !holdsBox() ? tick(state === "true") : undefined;
}

/** The emoji that an image stands for. */
export function emojiOf({ name, attributes }: Element): string | undefined {
  return name === "img"
    ? [attributes.alt, attributes["data-emoji-fallback"]].find((text = "") => EMOJI.test(text))
    : undefined;
}

/** ☑ or ☐ for a picture of a tick or a cross. */
export function iconOf(element: Element): string | undefined {
  const { name, attributes, children } = element;
  const classes = classesOf(element);
  const isLigature = classes.some((each) => /^material-(?:icons|symbols)/.test(each));
  if (!(name === "img" || name === "svg" || isLigature || (/^(?:i|span|ac:emoticon)$/.test(name) && !children.length)))
    return undefined;
  const names = [
    ...["alt", "aria-label", "title", "data-icon", "data-emoji-shortname", "ac:name"].map((key) => attributes[key]),
    ...(isLigature ? [element] : findAll(element, "title")).map(textIn),
    ...classes.map((each) =>
      ICON_SET.test(each) ? each.replace(ICON_SET, "") : /^(?:check|tick|cross|yes|no)/.test(each) ? each : "",
    ),
    ...findAll(element, "use").map((use) => (use.attributes.href ?? use.attributes["xlink:href"])?.split("#").at(-1)),
    attributes.src?.slice(-60).split("/").at(-1)?.split(".")[0],
  ].map((text = "") =>
    (
      text
        .slice(0, 60)
        .toLowerCase()
        .match(/[a-z]+/g) ?? []
    )
      .join("-")
      .replace(DECORATION, ""),
  );
  const telling = names.find((text) => IS_YES.test(text) || IS_NO.test(text));
  // Confluence calls its cross "(error)".
  return telling ? tick(IS_YES.test(telling)) : attributes.alt === "(error)" ? tick(false) : undefined;
}

/** What a field was filled in with. Undefined for any other element. */
export function filledIn(element: Element): string | undefined {
  const { name, attributes } = element;
  if (name === "input") return NOT_A_FIELD.test(attributes.type ?? "") ? "" : (attributes.value ?? "");
  if (name === "textarea") return textIn(element);
  if (name !== "select") return undefined;
  return findAll(element, "option")
    .filter((option) => "selected" in option.attributes && option.attributes.value !== "")
    .map((option) => textIn(option).trim())
    .join(", ");
}
