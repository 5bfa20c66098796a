// What LaTeX's common commands mean for the text.
import { decodeHTMLStrict } from "entities/decode";

export const SECTIONS = ["part", "chapter", "section", "subsection", "subsubsection", "paragraph"];
export const STRIKES = /^(?:sout|st|xout|[bx]?cancel|deleted|DIFdel(?:FL)?)$/;

/** Commands that print nothing, with the number of arguments that they take. */
export const SILENT = new Map(
  [
    `maketitle tableofcontents listoffigures listoftables newpage clearpage pagebreak noindent indent centering raggedright raggedleft
     hline toprule midrule bottomrule endhead endfirsthead endfoot endlastfoot small footnotesize scriptsize tiny large Large LARGE huge
     Huge normalsize normalfont bf it em rm sc sf tt bfseries itshape scshape ttfamily sffamily left right smallskip medskip bigskip
     protect relax appendix makeatletter makeatother displaystyle nonumber arraybackslash printbibliography ( ) [ ] - / ! @`,
    `documentclass usepackage label vspace hspace includegraphics bibliography bibliographystyle addbibresource pagestyle thispagestyle
     color textcolor colorbox rowcolor cellcolor cline index hypersetup geometry graphicspath pagenumbering phantom scalebox rotatebox
     bibitem lstset usetheme usetikzlibrary captionsetup`,
    "setlength setcounter addtolength resizebox rule fontsize newtheorem newcolumntype",
    "definecolor newenvironment renewenvironment addcontentsline",
  ].flatMap((names, count) => names.split(/\s+/).map((name) => [name, count] as const)),
);

export const ACCENTS = new Map(
  Object.entries({
    "'": 0x301,
    "`": 0x300,
    "^": 0x302,
    '"': 0x308,
    "~": 0x303,
    "=": 0x304,
    ".": 0x307,
    c: 0x327,
    v: 0x30c,
    u: 0x306,
    H: 0x30b,
    r: 0x30a,
    k: 0x328,
  }),
);

const SYMBOLS = new Map(
  `pounds:£ sterling:£ dollar:$ EUR:€ degree:° celsius:°C ss:ß o:ø O:Ø l:ł L:Ł aa:å AA:Å ae:æ AE:Æ oe:œ i:i S:§ P:¶ dots:… ldots:… cdots:…
   cdot:· infty:∞ to:→ sim:~ circ:° emdash:— endash:– less:< greater:> asciitilde:~ registered:® trademark:™ copyright:© LaTeX:LaTeX TeX:TeX
   checkmark:✓ Box:☐ square:☐ boxtimes:☑ CheckedBox:☑ XBox:☑ percent:% per:/ micro:µ milli:m centi:c kilo:k mega:M giga:G gram:g metre:m
   meter:m second:s litre:L liter:L hour:h and:, log:log ln:ln min:min max:max sin:sin cos:cos exp:exp sqrt:√ today:`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** HTML's names for characters mostly come from TeX's: `\mu`, `\times`, `\leq`. */
export function symbolOf(name: string): string | undefined {
  if (/^(?:[\s,;:]|q?quad|[hv]fill|newline|linebreak|xspace)$/.test(name)) return " ";
  if (/^[^a-z]$/i.test(name)) return name;
  const bare = name.replace(/^text/, "");
  const entity = decodeHTMLStrict(`&${bare};`);
  return SYMBOLS.get(bare) ?? (entity.length <= 2 ? entity : undefined);
}
