// What lies over a page: filled-in fields, typed text, strikes, links and comments.
import { oneLine } from "../content.ts";
import { aside, tick } from "../marks.ts";
import { type Box, covers, overlaps, type Piece } from "./geometry.ts";
import type { Ink } from "./ink.ts";

/** The parts of PDF.js's annotations that are read. */
export type Annotation = {
  subtype: string;
  rect: number[];
  annotationFlags: number;
  quadPoints?: Float32Array;
  url?: string;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  textContent?: string[];
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  pushButton?: boolean;
  password?: boolean;
};
export type Comment = { text: string; x: number; y: number };

/** The flags Hidden and NoView. */
const UNSEEN = 2 | 32;
const USUAL_SIZE = 10;
const NO_COMMENT = ["Link", "Widget", "Popup", "FreeText"];

export function isShown({ annotationFlags }: Annotation): boolean {
  return !(annotationFlags & UNSEEN);
}

/** Marks the glyphs that are struck out or linked. */
export function markGlyphs({ glyphs, boxOf }: Ink, annotations: Annotation[]): void {
  for (const { subtype, url, rect, quadPoints } of annotations) {
    if (subtype !== "StrikeOut" && !url) continue;
    const corners = [...(quadPoints ?? [])];
    const quads = Array.from({ length: corners.length / 8 }, (_, n) =>
      [0, 1, 6, 7].map((k) => corners[8 * n + k] ?? 0),
    );
    for (const box of (quads.length ? quads : [rect]).map(boxOf))
      for (const glyph of glyphs)
        if (covers(box, glyph)) Object.assign(glyph, url ? { address: url } : { struck: true });
  }
}

export function commentsOf({ boxOf }: Ink, annotations: Annotation[]): Comment[] {
  return annotations
    .filter(({ subtype, contentsObj }) => !NO_COMMENT.includes(subtype) && contentsObj?.str.trim())
    .map(({ rect, contentsObj, titleObj }) => {
      const { x, bottom } = boxOf(rect);
      return { text: aside("Comment", contentsObj?.str ?? "", titleObj?.str), x, y: bottom };
    });
}

/** The page's pieces, with what was typed on it and filled in. A field is one piece with its label. */
export function withEntries(printed: Piece[], { boxOf }: Ink, annotations: Annotation[]): Piece[] {
  const entries = annotations
    .filter(({ subtype, pushButton, password }) => /^(?:Widget|FreeText)$/.test(subtype) && !pushButton && !password)
    .map((annotation) => ({ annotation, box: boxOf(annotation.rect) }));
  if (!entries.length) return printed;
  const free = new Set(printed.map(withoutBlank).filter(({ text }) => text));
  const labels = [...free];
  const added: Piece[] = [];
  for (const { annotation, box } of entries) {
    const value = enteredIn(annotation);
    if (!value) continue;
    const beside = labels.filter(({ y, size }) => y > box.top && y - size * 0.6 < box.bottom);
    const isClear = (from: number, to: number) =>
      !entries.some(({ box: other }) => other.x >= from && other.end <= to && isLevel(other, box) && other !== box);
    const before = beside.filter(({ x, end }) => x < box.x && isClear(end - 2, box.x + 2)).sort((a, b) => b.x - a.x)[0];
    const after = beside.find(({ x, size }) => x > box.end - size / 2 && x < box.end + 2 * size);
    const above = labels.find(
      (piece) => overlaps(piece, box) && piece.y < box.top + piece.size && piece.y > box.top - piece.size * 1.2,
    );
    const isTick = annotation.checkBox || annotation.radioButton;
    const isField = annotation.subtype === "Widget";
    const isCaptioned = isField && above && Math.abs(above.x - box.x) < above.size && !before?.text.endsWith(":");
    const near = isTick ? [after, before] : [before, isCaptioned ? above : undefined];
    const label = near.find((piece) => piece && free.has(piece));
    const name = (label?.text ?? (annotation.alternativeText || above?.text || annotation.fieldName || "")).replace(
      / ?:$/,
      "",
    );
    const typed = label ? `${label.text} ${value}` : value;
    const text = isTick ? `${value} ${name}` : isField && name ? withLabel(name, value) : typed;
    const size = label?.size ?? USUAL_SIZE;
    const place = label ?? {
      x: box.x,
      y: beside[0]?.y ?? Math.min(box.top + size * 1.2, box.bottom),
      order: printed.length,
    };
    if (label) free.delete(label);
    added.push({
      ...place,
      x: Math.min(place.x, box.x),
      end: Math.max(box.end, label?.end ?? 0),
      size,
      text,
      isEntry: isField,
    });
  }
  return [...free, ...added];
}

/** A currency sign that is printed before a field belongs to its value. */
function withLabel(label: string, value: string): string {
  const sign = /[$€£¥]$/.exec(label)?.[0] ?? "";
  const name = label
    .slice(0, label.length - sign.length)
    .trim()
    .replace(/:$/, "");
  return name ? `${name}: ${sign}${value}` : sign + value;
}

function isLevel(a: Box, b: Box): boolean {
  return a.top < (b.top + b.bottom) / 2 && (b.top + b.bottom) / 2 < a.bottom;
}

/** Without the line that is printed for writing on. */
function withoutBlank(piece: Piece): Piece {
  return { ...piece, text: oneLine(piece.text.replace(/_{3,}|\.{5,}/g, " ")) };
}

function enteredIn(annotation: Annotation): string {
  const { fieldValue, options, textContent, contentsObj } = annotation;
  if (annotation.subtype === "FreeText") return oneLine(contentsObj?.str || textContent?.join(" ") || "");
  if (annotation.checkBox) return tick(!!fieldValue && fieldValue !== "Off" && fieldValue === annotation.exportValue);
  if (annotation.radioButton) return tick(!!fieldValue && fieldValue === annotation.buttonValue);
  const shown = (value: string) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return oneLine([fieldValue ?? []].flat().map(shown).join(", "));
}
