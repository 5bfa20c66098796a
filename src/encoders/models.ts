export const EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2";
export const MULTILINGUAL_EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
export const RANKING_MODELS = {
  english: "cross-encoder/ms-marco-MiniLM-L6-v2",
  multilingual: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
};
export const ENTAILMENT_MODELS = {
  english: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  multilingual: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
};

export type Job = "embed" | "embedMultilingual" | "rank" | "entail";

/** `condensed` is for a model with BERT's English vocabulary: the text is then fitted into far fewer tokens. */
export type Reading = { condensed?: boolean };

/** The revision of each default model, and the SHA-256 of each of its files. */
export const PINS: Record<string, { revision: string; sha256: Record<string, string> }> = {
  [EMBEDDING_MODEL]: {
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    sha256: {
      "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
      "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
      "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
    },
  },
  [MULTILINGUAL_EMBEDDING_MODEL]: {
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    sha256: {
      "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
      "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
      "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
      "tokenizer_config.json": "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b",
    },
  },
  [RANKING_MODELS.multilingual]: {
    revision: "1427fd652930e4ba29e8149678df786c240d8825",
    sha256: {
      "config.json": "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77",
      "model.safetensors": "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
      "tokenizer.json": "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
      "tokenizer_config.json": "e7fbfbfa6347b4e414c1cee50d142e2c2f9a895dad68b068ae83a8b564c3837e",
    },
  },
  [RANKING_MODELS.english]: {
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    sha256: {
      "config.json": "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
      "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
      "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
      "tokenizer_config.json": "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8",
    },
  },
  [ENTAILMENT_MODELS.english]: {
    revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    sha256: {
      "config.json": "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
      "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
      "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
      "tokenizer_config.json": "557b3d33d3f41b81ad769244e506549e98a1857d41dd58160aacd4d98d710b5a",
    },
  },
  [ENTAILMENT_MODELS.multilingual]: {
    revision: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    sha256: {
      "config.json": "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
      "model.safetensors": "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
      "tokenizer.json": "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
      "tokenizer_config.json": "25e9f84c6b43da7bff43a0aee8eeee2c8a39d246823d8464b9275ef704eab42f",
    },
  },
};
