// Equations on one line, written so that no two figures fuse: a half is 1/2, never 12.
import { shifted } from "../marks.ts";
import { setting } from "../numbering.ts";
import { child, childrenOf, type Element, textIn } from "../tree.ts";

const raised = (text = "") => shifted(text.replace(/^∘$/, "°"), "raised");
const lowered = (text = "") => shifted(text, "lowered");
const visible = (element: Element) => textIn(element).replace(/[\u2061-\u2064]/g, " ");
const grouped = (text = "") => (/^(?:[\d.,]+|\p{L}+)$/u.test(text) ? text : `(${text})`);
const fraction = (top?: string, bottom?: string) => `(${grouped(top)}/${grouped(bottom)})`;

/** Office's own notation (OMML). */
export function officeEquation(element: Element | undefined): string {
  if (!element || element.name === "del" || element.name.endsWith("Pr")) return "";
  const { name } = element;
  const part = (key: string) => officeEquation(child(element, key));
  const parts = (key?: string) =>
    childrenOf(element)
      .filter((each) => !key || each.name === key)
      .map(officeEquation);
  const sign = (key: string, usual: string) => setting(element, `${name}Pr`, key) ?? usual;
  switch (name) {
    case "t":
      return visible(element);
    case "f":
      if (sign("type", "") === "noBar") return `${part("num")}; ${part("den")}`;
      return fraction(part("num"), part("den"));
    case "sup":
    case "deg":
      return raised(parts().join(""));
    case "sub":
      return lowered(parts().join(""));
    case "limLow":
      return `${part("e")}${lowered(part("lim"))} `;
    case "limUpp":
      return `${part("e")}${raised(part("lim"))} `;
    case "rad":
      return `${part("deg")}√(${part("e")})`;
    case "nary":
      return `${sign("chr", "∫")}${part("sub")}${part("sup")} ${part("e")}`;
    case "func":
      return `${part("fName").trim()} ${part("e")}`;
    case "acc":
      return part("e") + sign("chr", "\u0302");
    case "bar":
      return `${grouped(part("e"))}\u0305`;
    case "d":
      return sign("begChr", "(") + parts("e").join(sign("sepChr", "|")) + sign("endChr", ")");
    case "m":
      return parts("mr").join("; ");
    case "mr":
      return parts("e").join(", ");
    case "eqArr":
      return parts("e").join("; ");
    case "oMathPara":
      return parts("oMath").join("; ");
    default:
      return parts().join("");
  }
}

/** MathML, which OpenDocument uses. */
export function mathEquation(element: Element): string {
  const { name } = element;
  if (name.startsWith("annotation")) return "";
  if (/^m(?:i|n|o|s|text)$/.test(name)) return visible(element);
  const parts = childrenOf(element).map(mathEquation);
  const [first = "", second, third] = parts;
  switch (name) {
    case "mfrac":
      return fraction(first, second);
    case "msup":
    case "mover":
      return first + raised(second);
    case "msub":
    case "munder":
      return first + lowered(second);
    case "msubsup":
    case "munderover":
      return first + lowered(second) + raised(third);
    case "msqrt":
      return `√(${parts.join("")})`;
    case "mroot":
      return `${raised(second)}√(${first})`;
    case "mtable":
      return parts.join("; ");
    case "mtr":
      return parts.join(", ");
    case "mmultiscripts":
      return parts.join(" ");
    default:
      return parts.join("");
  }
}
