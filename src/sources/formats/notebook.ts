import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { parseJson } from "../../base/json.ts";
import { withholdInCode } from "../credentials/settings.ts";
import { fenced } from "./code.ts";
import { blocks, type Content, paged } from "./content.ts";
import { htmlToMarkdown } from "./html.ts";
import { readMarkdown } from "./text.ts";

const Text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]).optional();
const Output = z.object({
  text: Text,
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.object({ "text/markdown": Text, "text/html": Text, "text/plain": Text }).optional(),
});
const Notebook = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).default([]) })),
});

/** A Jupyter notebook's Markdown, code and saved outputs, cited by cell. */
export async function readNotebook(json: string): Promise<Content> {
  const cells = Notebook.safeParse(parseJson(json)).data?.cells;
  if (!cells) throw new Error("it is damaged, or older than notebook format 4; save it again in Jupyter");
  const withheld = new Set<string>();
  const code = (source: string) => {
    const { text, kinds } = withholdInCode(stripVTControlCharacters(source));
    for (const kind of kinds) withheld.add(kind);
    return fenced(text);
  };
  const shown = async ({ text, ename, evalue, data = {} }: z.infer<typeof Output>) => {
    const html = data["text/html"] && (await htmlToMarkdown(data["text/html"], { whole: true })).markdown;
    const plain = ename ? `${ename}: ${evalue}` : (text ?? data["text/plain"] ?? "");
    // What Python prints for a chart or a widget, such as `<Figure size 640x480>`, says nothing.
    return data["text/markdown"] || html || (/^\[?<[^\n]*>\]?$/.test(plain) ? "" : code(plain));
  };
  const pages: string[] = [];
  for (const { cell_type, source = "", outputs } of cells) {
    const results = blocks(await Promise.all(outputs.map(shown)));
    pages.push(
      cell_type === "markdown"
        ? readMarkdown(source).markdown
        : blocks([code(source), results && `Output:\n\n${results}`]),
    );
  }
  return { ...paged(pages, "cell"), withheld: [...withheld] };
}
