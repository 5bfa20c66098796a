import { tick } from "../marks.ts";
import { attribute, type Element, findAll } from "../tree.ts";
import { BLANK } from "./inline.ts";

/** What a field shows: a box with its label, or a value. */
export type Filled = { box?: string; text: string };

const CONTROLS = "checkbox radio listbox combobox text textarea formatted-text number date time fixed-text".split(" ");

/** The controls of a document's forms, by the id with which its text places them. */
export function controlsOf(forms: Element): [string | undefined, Filled][] {
  return findAll(forms, ...CONTROLS).map((control) => [attribute(control, "id"), controlOf(control)]);
}

function controlOf(control: Element): Filled {
  const current = (name: string, element = control) =>
    attribute(element, `current-${name}`) ?? attribute(element, name);
  const text = attribute(control, "label") ?? "";
  if (control.name === "checkbox") return { box: tick(current("state") === "checked"), text };
  if (control.name === "radio") return { box: tick(current("selected") === "true"), text };
  const options = findAll(control, "option");
  const chosen = (name: string) => options.filter((option) => attribute(option, name) === "true");
  const labels = (chosen("current-selected").length ? chosen("current-selected") : chosen("selected")).map(
    (option) => attribute(option, "label") ?? attribute(option, "value"),
  );
  return { text: labels.join(", ") || current("value") || text || BLANK };
}

/** A field within the text whose value is not its content. Undefined for any other element. */
export function fieldOf(field: Element): Filled | undefined {
  const is = (name: string) => attribute(field, name) === "true";
  if (field.name === "content-control" && is("checkbox")) return { box: tick(is("checked")), text: "" };
  if (field.name === "placeholder" || is("showing-place-holder")) return { text: BLANK };
  if (field.name !== "fieldmark") return undefined;
  // These come from Word's form fields.
  const values = (name: string) =>
    findAll(field, "param")
      .filter((each) => attribute(each, "name") === name)
      .map((each) => attribute(each, "value"));
  if (attribute(field, "type")?.endsWith("FORMCHECKBOX"))
    return { box: tick(values("Checkbox_Checked")[0] === "true"), text: "" };
  return { text: values("Dropdown_ListEntry")[Number(values("Dropdown_Selected")[0])] ?? BLANK };
}
