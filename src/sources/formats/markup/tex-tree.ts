// Parses LaTeX into text, commands, groups and environments, without running any of it.
import { LIMITS } from "../../../base/limits.ts";
import { checkParts } from "../content.ts";

/** `name` is a command's or an environment's; `text` is what a leaf holds. */
export type TexNode = {
  type: "text" | "command" | "group" | "environment" | "comment" | "verbatim" | "break";
  name: string;
  text: string;
  children: TexNode[];
  line: number;
};

const TOKEN =
  /\\(begin|end) ?\{([\w*]{1,40})\}|\\verb\*?([^a-z\s])(.{0,500}?)\3|\\([a-zA-Z@]+)\*?|\\([^a-zA-Z@])|%(.*(?:\n[ \t]{0,40}%.*){0,5})(?:\n[ \t]*(?=\S))?|(\n[ \t]*\n\s*)|#\d|[^\\%{}[\]$&^_#\n]+|[\s\S]/y;
const VERBATIM = /^(?:[vV]erbatim\*?|lstlisting|minted|comment)$/;

export function parseTex(source: string): TexNode[] {
  const root: TexNode = { type: "group", name: "", text: "", children: [], line: 1 };
  const open = [root];
  for (let [at, line, count] = [0, 1, 0]; at < source.length; checkParts(++count, "elements")) {
    TOKEN.lastIndex = at;
    const [token = "", edge, environment = "", , verb, word, symbol, comment, gap] = TOKEN.exec(source) ?? [];
    const add = (type: TexNode["type"], name = "", text = "") => {
      const node = { type, name, text, children: [], line };
      open.at(-1)?.children.push(node);
      return node;
    };
    let end = at + token.length;
    if (edge === "begin" && VERBATIM.test(environment)) {
      const close = `\\end{${environment}}`;
      const stop = source.indexOf(close, end);
      const body = source.slice(end, stop < 0 ? undefined : stop);
      add(environment === "comment" ? "comment" : "verbatim", "", body.replace(/^(?:[[{].*)?\n/, ""));
      end += body.length + close.length;
    } else if (edge === "begin" || word === "iffalse")
      open.push(add("environment", environment.replace("*", "") || "iffalse"));
    else if (token === "{") open.push(add("group"));
    else if (edge || (/^(?:fi|else)$/.test(word ?? "") && open.at(-1)?.name === "iffalse")) {
      if (open.at(-1)?.type === "environment") open.pop();
    } else if (token === "}")
      open.length = Math.max(
        open.findLastIndex(({ type }) => type === "group"),
        1,
      );
    else if (word ?? symbol) add("command", word ?? symbol);
    else if (comment !== undefined) add("comment", "", comment);
    else if (gap) add("break");
    else add("text", verb === undefined ? "" : "verb", verb ?? token);
    if (open.length > LIMITS.jsonDepth) throw new Error(`it is nested over ${LIMITS.jsonDepth} deep`);
    line += source.slice(at, end).split("\n").length - 1;
    at = end;
  }
  return root.children;
}

/** Reads a list of nodes from the front, as TeX does when a command takes its arguments. */
export class TexInput {
  readonly #nodes: TexNode[];

  constructor(nodes: TexNode[]) {
    this.#nodes = nodes.toReversed();
  }

  next(): TexNode | undefined {
    return this.#nodes.pop();
  }

  putBack(nodes: TexNode[]): void {
    for (const node of nodes.toReversed()) this.#nodes.push(node);
  }

  /** An argument in square brackets. */
  option(): TexNode[] | undefined {
    if (this.#nodes.at(-1)?.text !== "[") return undefined;
    const length = this.#nodes
      .slice(-100)
      .reverse()
      .findIndex(({ text }) => text === "]");
    return length < 0
      ? undefined
      : this.#nodes
          .splice(-length - 1)
          .reverse()
          .slice(1, -1);
  }

  /** A group, a command, or one character. */
  argument(): TexNode[] {
    this.option();
    let node = this.next();
    while (node?.type === "comment" || (node?.type === "text" && !node.text.trim())) node = this.next();
    if (node?.type !== "text") return node?.type === "group" ? node.children : node ? [node] : [];
    const text = node.text.trimStart();
    if (text.length > 1) this.#nodes.push({ ...node, text: text.slice(1) });
    return [{ ...node, text: text.charAt(0) }];
  }

  get isAtGroup(): boolean {
    return this.#nodes.at(-1)?.type === "group";
  }
}
