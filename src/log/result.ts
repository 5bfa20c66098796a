import type { z } from "zod";
import type { FieldValue } from "../text/form.ts";
import type * as schema from "./result-schema.ts";

export type Result = z.infer<typeof schema.Result>;
export type Status = Result["status"];
export type Claim = Result["claims"][number];
export type Doubt = NonNullable<Claim["doubt"]>;
/** A passage in the ledger. Its id never shifts. */
export type Source = Result["sources"][number];
/** An action that was proposed, and what became of it. */
export type Action = Result["actions"][number];
export type Outcome = (typeof schema.OUTCOMES)[number];
/** A question that waits for a person. */
export type Pending = Result["pending"][number];
/** A server's own question, which only a person answers. */
export type Form = NonNullable<Pending["form"]>;
export type Usage = Result["usage"];
/** The part of a result that says what was found. */
export type Conclusion = Pick<Result, "status" | "answer" | "claims" | "sources" | "nearest">;

export type Answer = { action: "accept" | "decline" | "cancel"; content?: Record<string, FieldValue> };

/** A person's yes or no to what a paused run waits for. */
export type Ruling = {
  approved: boolean;
  /** The question that was shown to them. */
  questionId?: string;
  /** One call, in place of all that wait. */
  call?: string;
  /** Fills a server's form. */
  input?: Answer["content"];
  /** Why it is refused, for the model. */
  reason?: string;
  /** Cancels a server's question, in place of declining it. */
  cancel?: boolean;
  /** When the person gave it. What was asked after that, they cannot have seen. */
  at: number;
  /** Who gave it, through a server. Absent at the command line and in the library. */
  by?: string;
};
