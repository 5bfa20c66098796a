import { readDocument } from "../sources/docs/read.ts";
import { bodyOf } from "../text/statements.ts";

/** A file as the index holds it, with the text of its statements. */
export async function reading(name, content) {
  const { passages, meta } = await readDocument(name, Buffer.from(content));
  const said = passages.flatMap((passage) => bodyOf(passage)).map(({ text }) => text);
  return { passages, meta, said, text: passages.map(({ text }) => text).join("\n") };
}
