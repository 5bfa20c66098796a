/** A piece of a source that is small enough to cite. The built-in servers return these as `structuredContent.passages`. */
export type Passage = {
  /** Where a person finds it: a URL, a permalink, a path with its line or page. */
  ref: string;
  title: string;
  text: string;
  /** YYYY-MM-DD. */
  date?: string;
  author?: string;
  /** Why it should be read with care. A `change` is a dated difference between two versions of a document. */
  status?: "superseded" | "archived" | "draft" | "rejected" | "hidden" | "snippet" | "change";
  /** Its text was recognised in a picture, and may hold misread characters. */
  ocr?: true;
  /** Set for what a person said in a conversation, as opposed to a document's text. */
  kind?: "message";
  /** The thread or document that holds it, as the `ref` argument that its server's other tools take. */
  partOf?: string;
  /** In a table, the line or cell that each line of `text` is from, with spaces between them: "A1 A1 A17 A19". */
  places?: string;
};

/** What a built-in server's read tool gives as `structuredContent`. */
export type Findings = {
  passages: Passage[];
  /** What could not be read, a sentence each. */
  gaps?: string[];
  /** What a person should know that does not weaken an answer, a sentence each. */
  notices?: string[];
};

/** The `_meta` key by which an error result says that the action behind it may have taken effect. */
export const OUTCOME_UNKNOWN = "warrant/outcomeUnknown";

export function isMessage({ kind }: Passage): boolean {
  return kind === "message";
}

export function isOld({ status }: Passage): boolean {
  return status === "superseded" || status === "archived";
}

/** The document or thread that a passage belongs to. */
export function documentOf({ partOf, ref }: Passage): string {
  return partOf ?? ref;
}

/** The later messages of a message's thread, in order. */
export function repliesTo<P extends Passage>(message: P, passages: P[]): P[] {
  if (!isMessage(message) || !message.partOf) return [];
  return passages
    .filter((other) => isMessage(other) && other.partOf === message.partOf && other.ref > message.ref)
    .sort((a, b) => a.ref.localeCompare(b.ref));
}

/** What is shown beside a passage's title, wherever it is shown. */
export function factsAbout({ author, date, status, ocr }: Omit<Passage, "ref" | "title" | "text">): string[] {
  return [author, date, status, ocr && "read by OCR"].filter((fact) => !!fact) as string[];
}
