import { describe, expect, it } from "vitest";
import { reading } from "../../../testing/reading.ts";

const FILES = {
  "a.rst": String.raw`======
Prices
======

Plans
-----

Set-up is :strike:${"`$40`"} $50 [1]_ for 10\ :sup:${"`6`"} calls at the |shop|.

.. [1] Before tax.
.. |shop| replace:: café
.. Raise it to $60.

- See ${"`the terms <https://example.com/t>`"}_.

+-------+-------+
| Plan  | Price |
+=======+=======+
| Basic | $10   |
+-------+-------+
| Pro   | $25   |
+-------+-------+

Run::

    # not a heading
`,
  "a.adoc": `= Prices
:shop: café

== Plans



Set-up is [.line-through]#$40# $50footnote:[Before tax.] for 10^6^ calls at the {shop}.

// Raise it to $60.

* See https://example.com/t[the terms].

|===
|Plan |Price

|Basic |$10
|Pro |$25
|===

----
# not a heading
----
`,
  "a.tex": String.raw`\documentclass[11pt]{article}
\newcommand{\price}[1]{\$#1}
\title{Prices}
\begin{document}
\maketitle
\section{Plans}\label{plans}

Set-up is \sout{\$40} \price{50}\footnote{Before tax.} for $10^6$ calls
at the caf\'e. % Raise it to $60.

\begin{itemize}
  \item See \href{https://example.com/t}{the \emph{terms}}.
\end{itemize}
\begin{tabular}{l|r}
\toprule Plan & Price \\ \cmidrule(lr){1-2}
Basic & \$10 \\
\textbf{Pro} & \$25 \\ \bottomrule
\end{tabular}
\begin{verbatim}
# not a heading
\end{verbatim}
\end{document}`,
};

describe.each(Object.entries(FILES))("%s", (name, source) => {
  it.each(["\n", "\r\n"])("keeps headings, marks, notes, comments, links, tables and code", async (end) => {
    const { passages, text, said } = await reading(name, source.replaceAll("\n", end));
    expect(passages).toMatchObject([{ title: "Prices › Plans", anchor: ":8" }]);
    expect(text).toContain("Set-up is ~~$40~~ $50¹ for 10⁶ calls at the café.");
    expect(text).toContain("[Note: ¹ Before tax.]");
    expect(text).toContain("[Comment: Raise it to $60.]");
    expect(text).toContain("- See [the terms](https://example.com/t).");
    expect(said).toEqual(expect.arrayContaining(["Plan: Pro; Price: $25", "# not a heading"]));
  });
});

it.each([
  "=====  =====\nPlan   Price\n=====  =====\nBasic\nPro    $25\n=====  =====\n\nAfter.",
  ".. list-table::\n   :header-rows: 1\n\n   * - Plan\n     - Price\n   * - Pro\n     - $25\n\nAfter.",
  '.. csv-table::\n   :header: "Plan", "Price"\n\n   "Pro", "$25"\n\nAfter.',
])("reads reStructuredText's other tables: %#", async (source) => {
  expect((await reading("a.rst", source)).said.slice(-2)).toEqual(["Plan: Pro; Price: $25", "After."]);
});

it("keeps LaTeX's units, fractions and unknown commands", async () => {
  const { said } = await reading(
    "a.tex",
    String.raw`Take \SI{50}{\micro\gram}, 5\,\% or 1\frac{1}{2} of \dose{7} \unknown.`,
  );
  expect(said).toEqual([String.raw`Take 50 µg, 5 % or 1 1/2 of 7 \unknown.`]);
});

it("refuses LaTeX macros that never end", async () => {
  await expect(reading("a.tex", String.raw`\def\a{\a\a}\a`)).rejects.toThrow("expand without end");
});

it("keeps AsciiDoc's boxes, warnings and terms with their text", async () => {
  const { said } = await reading(
    "a.adoc",
    "WARNING: Not for resale.\n\n* [x] Audit\n* [ ] Pen test\n\nCPU:: two cores",
  );
  expect(said).toEqual(["Warning: Not for resale.", "☑ Audit", "☐ Pen test", "CPU: two cores"]);
});

it("opens no file that AsciiDoc includes", async () => {
  expect((await reading("a.adoc", "include::package.json[]")).text).not.toContain("dependencies");
});
