import { Tokenizer } from "@huggingface/tokenizers";

type Piece = [text: string, score: number];
type Definition = {
  model: { type: string; vocab: Piece[]; unk_id: number };
  added_tokens: { content: string; id: number }[];
};
type Encoder = {
  encode(text: string, options?: { add_special_tokens?: boolean }): { ids: number[]; tokens: string[] };
};

/** SentencePiece's mark for the start of a word. */
const SPACE = "▁";

/** A tokenizer, from a model's tokenizer.json and tokenizer_config.json. */
export function tokenizerOf(definition: Definition, config: object): Encoder {
  return definition.model.type === "Unigram" ? unigram(definition, config) : new Tokenizer(definition, config);
}

/**
 * The library takes seconds and 200 MB to build a trie of a multilingual vocabulary. So each text gets a tokenizer of
 * only the pieces that occur in it, which splits it in the same way.
 */
function unigram(definition: Definition, config: object): Encoder {
  const { vocab, unk_id } = definition.model;
  const ids = new Map<string, number>();
  let longest = 0;
  let rarest = 0;
  for (const [id, [text, score]] of vocab.entries()) {
    ids.set(text, id);
    longest = Math.max(longest, text.length);
    if (score < (vocab[rarest] as Piece)[1]) rarest = id;
  }
  for (const { content, id } of definition.added_tokens) ids.set(content, id);

  const over = (some: Iterable<number>) => {
    // An unknown character's score is derived from the rarest piece's.
    const pieces = [...new Set([unk_id, rarest, ...some])].flatMap((id) => (vocab[id] ? [vocab[id]] : []));
    const added_tokens = definition.added_tokens.map((token, at) => ({ ...token, id: pieces.length + at }));
    return new Tokenizer(
      { ...definition, added_tokens, model: { ...definition.model, vocab: pieces, unk_id: 0 } },
      config,
    );
  };
  const { normalizer } = over([]);

  return {
    encode(text, options) {
      const normal = `${SPACE}${normalizer?.normalize(text) ?? text}`.replace(/\s/g, SPACE);
      const occurring = new Set<number>();
      for (let start = 0; start < normal.length; start++) {
        for (let end = start + 1; end <= Math.min(start + longest, normal.length); end++) {
          const piece = normal.slice(start, end);
          // A word also starts after a special token.
          occurring.add(ids.get(piece) ?? unk_id).add(ids.get(SPACE + piece) ?? unk_id);
        }
      }
      const { tokens } = over(occurring).encode(text, options);
      return { tokens, ids: tokens.map((token: string) => ids.get(token) ?? unk_id) };
    },
  };
}
