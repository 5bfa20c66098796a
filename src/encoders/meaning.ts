/** A logit for each text: the higher, the better it answers the question. Undefined if the ranker is off or unavailable. */
export type Rank = (question: string, texts: string[]) => Promise<number[] | undefined>;

/** A question's vector from the default English embedding model, whatever the index uses. Undefined as for `Rank`. */
export type EmbedQuestion = (question: string) => Promise<Float32Array | undefined>;
