import { type Element, element } from "../tree.ts";
import { Cursor, type DocFile } from "./doc-file.ts";
import { settingsIn } from "./doc-settings.ts";
import { values } from "./story.ts";

const FORMATS: Record<number, string> = {
  ...["decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter"],
  23: "bullet",
  255: "none",
};
const [LEVELS, RESTARTS, HAS_LEVEL] = [9, 0x10, 0x20];

/** The rules for a Word 97 file's clause numbers, as a .docx has them. */
export function numberingOf(file: DocFile, fonts: string[]): Element | undefined {
  const [lists, uses] = [new Cursor(file.part("lists", true)), new Cursor(file.part("listUses"))];
  if (lists.isDone || uses.isDone) return undefined;
  const definitions = Array.from({ length: lists.number() }, () => lists.bytes(28)).map((list) => {
    const length = list.readUInt8(26) & 1 ? 1 : LEVELS;
    const levels = Array.from({ length }, (_, at) => levelOf(lists, at, fonts));
    return element("abstractNum", { abstractNumId: list.readUInt32LE(0) }, levels);
  });
  const numbers = Array.from({ length: uses.number(4) % 2 ** 16 }, () => uses.bytes(16)).map((use, at) => {
    uses.bytes(4);
    const overrides = Array.from({ length: use.readUInt8(12) }, () => {
      const [start, flags] = [uses.number(4), uses.number(4)];
      const ilvl = flags & 15;
      const level = flags & HAS_LEVEL ? [levelOf(uses, ilvl, fonts)] : [];
      const restart = values({ startOverride: flags & RESTARTS && !level.length ? start : undefined });
      return element("lvlOverride", { ilvl }, [...restart, ...level]);
    });
    return element("num", { numId: at + 1 }, [...values({ abstractNumId: use.readUInt32LE(0) }), ...overrides]);
  });
  return element("numbering", {}, [...definitions, ...numbers]);
}

function levelOf(cursor: Cursor, ilvl: number, fonts: string[]): Element {
  const level = cursor.bytes(28);
  cursor.bytes(level.readUInt8(25));
  const font = fonts[settingsIn(cursor.bytes(level.readUInt8(24))).font?.readUInt16LE(0) ?? -1];
  // The characters 0 to 8 stand for the counts of the levels.
  const lvlText = [...cursor.text()].map((sign) => (sign < "\t" ? `%${sign.charCodeAt(0) + 1}` : sign)).join("");
  return element("lvl", { ilvl }, [
    ...values({ start: level.readUInt32LE(0), numFmt: FORMATS[level.readUInt8(4)], lvlText }),
    element("rPr", {}, [element("rFonts", { ascii: font })]),
  ]);
}
