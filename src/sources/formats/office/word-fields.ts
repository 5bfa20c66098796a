// Word's two kinds of field: the old one of a code and a result, and the content control.
import { tick } from "../marks.ts";
import { isOn, setting } from "../numbering.ts";
import { attribute, child, childrenOf, type Element, element, findAll, textIn } from "../tree.ts";
import { TEXT_OBJECT } from "./drawing.ts";
import { BLANK, type Inline, type Look } from "./inline.ts";
import { symbol, UNKNOWN_SIGN } from "./symbols.ts";

type Field = { code: string; form?: Element; inCode: boolean; isFilled: boolean; address?: string };

/** The fields that are open at this point of a text. They nest, and a result may run over many paragraphs. */
export class Fields {
  readonly #open: Field[] = [];
  /** The outermost field whose code is being read. The results of the fields within it are part of that code. */
  #coding?: Field;

  begin(form?: Element): void {
    const field = { code: "", form, inCode: true, isFilled: false, address: this.#open.at(-1)?.address };
    this.#open.push(field);
    this.#coding ??= field;
  }

  addCode(code: string): void {
    const field = this.#open.at(-1);
    if (field?.inCode) field.code += code;
    else if (this.#coding) this.#coding.code += code;
  }

  separate(): void {
    const field = this.#open.at(-1);
    if (!field?.inCode) return;
    field.inCode = false;
    if (field === this.#coding) this.#coding = undefined;
    const [, quoted, bare] = /^HYPERLINK\s+(?:"([^"]*)"|([^\s\\]+))/i.exec(field.code.trim()) ?? [];
    field.address = withAnchor(quoted ?? bare, /\\l "([^"]*)"/.exec(field.code)?.[1]) ?? field.address;
  }

  /** A code left open by damage must not swallow the rest of the document. */
  endParagraph(): void {
    this.#coding = undefined;
  }

  write(line: Inline, text: string, look: Look): void {
    const field = this.#open.at(-1);
    if (this.#coding) this.addCode(text);
    else if (!child(field?.form, "checkBox")) {
      if (field && text.trim()) field.isFilled = true;
      line.add(text, field?.address ? { ...look, address: field.address } : look);
    }
  }

  /** Writes what a field shows without having it as text. Returns what could not be read, if anything. */
  end(line: Inline, look: Look): string | undefined {
    this.separate();
    const field = this.#open.pop();
    if (!field || this.#coding) return undefined;
    const [box, list] = [child(field.form, "checkBox"), child(field.form, "ddList")];
    const [kind = "", argument = ""] = field.code.trim().split(/\s+/);
    const is = (name: string) => !field.isFilled && kind.toUpperCase() === name;
    const add = (text: string) => this.write(line, text, { ...look, font: undefined });
    if (box) line.addBox(tick(isOn(box, "checked") ?? isOn(box, "default") ?? false), look);
    else if (list && !field.isFilled) {
      const chosen = Number(setting(list, "result") ?? setting(list, "default") ?? 0);
      add(attribute(findAll(list, "listEntry")[chosen], "val")?.trim() || BLANK);
    } else if (is("FORMTEXT")) add(BLANK);
    else if (is("SYMBOL")) {
      const [, quoted, bare] = /\\f ?(?:"([^"]*)"|(\w+))/.exec(field.code) ?? [];
      add(symbol(Number(argument), quoted ?? bare ?? look.font));
    } else if (is("EMBED")) return embedded(argument, add);
    else if (is("EQ")) return embedded("Equation", add);
    else if (is("FORMCHECKBOX") || is("FORMDROPDOWN") || is("CONTROL")) {
      add(UNKNOWN_SIGN);
      return "the values of some form fields";
    }
    return undefined;
  }
}

/** Names an object of this program if it holds text. It leaves a sign, since its sentence may not be whole without it. */
export function embedded(program: string, add: (text: string) => void): string | undefined {
  if (program && !TEXT_OBJECT.test(program)) return undefined;
  add(UNKNOWN_SIGN);
  return program.startsWith("Equation") ? "equations made with the old Equation Editor" : "files embedded in it";
}

export function withAnchor(address?: string, anchor?: string): string | undefined {
  return address && anchor ? `${address}#${anchor}` : address;
}

/** Puts each content control's value in place of what it shows. A control may wrap runs, paragraphs, cells or rows. */
export function fillControls(parent: Element): void {
  const properties = parent.name === "sdt" ? child(parent, "sdtPr") : undefined;
  const box = child(properties, "checkbox");
  const isBlank = isOn(properties, "showingPlcHdr") && !findAll(parent, "sdt").length;
  if (!box && !isBlank) return void childrenOf(parent).forEach(fillControls);
  const value = box ? element("box", {}, [tick(isOn(box, "checked") ?? false)]) : element("t", {}, [BLANK]);
  for (const [at, run] of findAll(parent, "r").entries())
    run.children = at ? [] : [child(run, "rPr") ?? element("rPr"), value];
}

/** The title of a filled control that stands alone, with no label on its line. */
export function labelOf(block: Element): string | undefined {
  const [control, ...others] = block.name === "sdt" ? [block] : findAll(block, "sdt", "r");
  const properties = others.length ? undefined : child(control, "sdtPr");
  const isField = ["text", "date", "dropDownList", "comboBox"].some((kind) => child(properties, kind));
  // A bound control repeats a property of the document, such as its title.
  if (!isField || child(properties, "dataBinding")) return undefined;
  const label = setting(properties, "alias")?.replace(/:$/, "");
  return label && !textIn(control).startsWith(label) ? label : undefined;
}
