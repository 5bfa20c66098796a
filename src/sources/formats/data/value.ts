/** A JSON or YAML value as it was written, with its line. A scalar keeps its text, so no number is rounded. */
export type Value = { line: number; comment?: string } & (
  | { text: string }
  | { items: Value[] }
  | { entries: [key: string, value: Value][] }
);

export function textUnder(value: Value, key: string): string | undefined {
  const found = "entries" in value ? value.entries.find(([name]) => name.toLowerCase() === key)?.[1] : undefined;
  return found && "text" in found ? found.text : undefined;
}
