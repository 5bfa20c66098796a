import fc from "fast-check";
import { expect, test } from "vitest";
import { readRtf } from "./rtf.ts";

const FONTS = String.raw`{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset204 Arial;}{\f3\fcharset128 Mincho;}}`;
const read = (body) => readRtf(Buffer.from(String.raw`{\rtf1\ansi\ansicpg1252\deff0${FONTS}${body}}`, "latin1"));
const form = (code, settings) => String.raw`{\field{\*\fldinst ${code} {\*\formfield{${settings}}}}{\fldrslt}}`;

test.each([
  ["10⁶ CO₂ $75¹", String.raw`10{\super 6} CO\sub 2\nosupersub  $75{\up6 1}`],
  ["~~$9~~ ~~$8~~ $7", String.raw`\strike $9\strike0  {\striked1 $8} {\deleted $6}$7`],
  ["Pay.\n\n[Hidden: Or not.]", String.raw`Pay.{\v Or not.}`],
  ["5 µs é € Да 東 {a}", String.raw`5 {\f1 m}s \'e9 \u8364\'80 {\f2\'c4\'e0} {\f3\'93\'8c} \{a\}`],
  ["$7¹\n\n[Note: ¹ Net.]", String.raw`$7{\super\chftn{\footnote\pard\plain{\super\chftn} Net.}}`],
  ["Pay.\n\n[Comment by Ann: Why?]", String.raw`Pay.{\v{\*\atnid A}{\*\atnauthor Ann}\chatn{\*\annotation Why?}}`],
  ["☑ Air", `${form("FORMCHECKBOX", String.raw`\fftype1\ffres25\ffdefres1`)}Air`],
  ["☐ Air", `${form("FORMCHECKBOX", String.raw`\fftype1\ffres0\ffdefres1`)}Air`],
  ["Sea", form("FORMDROPDOWN", String.raw`\fftype2\ffres1{\*\ffl Air}{\*\ffl Sea}`)],
  ["[Form](https://a.example/)", String.raw`{\field{\*\fldinst{HYPERLINK "https://a.example/"}}{\fldrslt Form}}`],
  ["## Fees\n\n- Net", String.raw`{\stylesheet{\s1\strike heading 1;}}\s1 Fees\par\pard{\listtext\f1\'b7\tab}Net`],
  ["Take (1/2)", String.raw`Take {\mmath{\*\moMath{\mf{\mnum{\mr\mscr0 1}}{\mden{\mr 2}}}}{\mmathPict x}}`],
  ["a\n\nBox", String.raw`a{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Box\par}}{\shprslt Box}}`],
  ["ab", String.raw`a{\pict\bin2 }}}{\*\unknown{x}}{\info{\title x}}b`],
  [
    "| Plan | Price | Price |\n| --- | --- | --- |\n| Plan |  | Gross |\n\nEnd",
    String.raw`\trowd\clvmgf\cellx900\cellx2700\intbl Plan\cell Price\cell\row\trowd\clvmrg\cellx900\cellx1800\cellx2700\cell\cell Gross\cell\row\pard End`,
  ],
])("RTF reads as %j", (text, body) => {
  expect(read(body).markdown).toBe(text);
});

test("a box whose state was not saved is reported", () => {
  expect(read(String.raw`{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}} Air`)).toEqual({
    markdown: "\uFFFD Air",
    unread: "the values of some form fields could not be read",
  });
});

test("a file that breaks off is refused", () => {
  expect(() => read("{a")).toThrow(/breaks off/);
});

test("text survives being written as Unicode, whatever stands in for it", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-zéЖ東{}]{1,12}$/), fc.constantFrom("?", "\\'3f", "\\~"), (text, fallback) => {
      const escaped = [...text].map((letter) => `\\u${(letter.charCodeAt(0) << 16) >> 16}${fallback}`);
      expect(read(escaped.join("")).markdown).toBe(text);
    }),
    { seed: 15, numRuns: 50 },
  );
});
