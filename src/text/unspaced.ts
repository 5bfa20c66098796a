// Terms for scripts that put no spaces between words, and for Korean, which joins particles to them.

/** A text's terms. `inOrder` follows its words, and `extra` has further ways to match them. */
export type Terms = { inOrder: string[]; extra: string[] };

/** Thai, Lao, Burmese and Khmer. */
const SOUTHEAST_ASIAN = "\\u0e01-\\u0eff\\u1000-\\u109f\\u1780-\\u17d3";
const HANGUL = "\\uac00-\\ud7af";
/** The contents of a character class. */
export const UNSPACED = `\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー${HANGUL}${SOUTHEAST_ASIAN}`;
const IS_KOREAN = new RegExp(`^[${HANGUL}]`);
const IS_SOUTHEAST_ASIAN = new RegExp(`^[${SOUTHEAST_ASIAN}]`);

const STOP_WORDS = new Set(
  `的 了 是 在 和 与 與 及 或 被 把 吗 嗎 呢 吧 有 我 你 他 她 它 我们 我們 他们 他們 这 這 那 这个 這個 哪 哪个 哪個 哪些 哪里 哪裡 哪儿 谁 誰 什么 什麼
  甚麼 多少 多久 几 幾 怎么 怎麼 怎样 如何 为什么 為什麼 何时 是否 可以 请问
  の に は を た が で て と し も か へ や な だ ます です する した ある いる から まで この その どの どこ いつ だれ なぜ どう 何 いくら
  무엇 뭐 누구 누가 언제 어디 어디서 왜 어떻게 어떤 얼마 얼마나 몇 며칠 수 것 그 이 및 등 있 있는 하는 되 됩 합
  ที่ และ ของ ใน เป็น มี ได้ ให้ จะ การ ความ คือ อะไร ใคร กี่ ไหม ไหน เท่าไร อย่างไร เมื่อไร`.split(/\s+/),
);

/** Endings that are seldom the end of the word itself: particles, and the polite forms of "be" and "do". */
const KOREAN_ENDING =
  /(?<=.)(?:(?:에서|에게|으로|부터|까지|보다|에)[는도의]?|[은는을를]|[입합됩습]니[다까]|[인한]가요|[하되]?나요|[이하]다|[이]?에요|예요)$/;
/** These also end many nouns: 휴가 (leave), 회의 (meeting). */
const KOREAN_PARTICLE = /(?<=.)[이가의와과도만로]$/;

let segmenter: Intl.Segmenter | undefined;

/** The terms of a run of `UNSPACED` characters. */
export function unspacedTerms(run: string): Terms {
  if (IS_KOREAN.test(run)) return koreanTerms(run);
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const words = Array.from(segmenter.segment(run), ({ segment }) => (STOP_WORDS.has(segment) ? " " : segment));
  const inOrder = words.filter((word) => word !== " ");
  if (IS_SOUTHEAST_ASIAN.test(run)) return { inOrder, extra: [] };
  // Where a word is cut depends on its neighbours, most of all in names. Pairs of characters match however it is cut.
  const pairs = words.join("").split(" ").flatMap(pairsIn);
  return { inOrder, extra: pairs.filter((pair) => !inOrder.includes(pair)) };
}

/** Pairs of syllables, since compounds are written with or without spaces. */
function koreanTerms(word: string): Terms {
  const bare = word.replace(KOREAN_ENDING, "");
  const shorter = bare.replace(KOREAN_PARTICLE, "");
  if ([word, bare, shorter.length > 1 && shorter].some((form) => form && STOP_WORDS.has(form)))
    return { inOrder: [], extra: [] };
  if (shorter.length > 1) return { inOrder: pairsIn(shorter), extra: [] };
  return { inOrder: [bare], extra: bare === shorter ? [] : [shorter] };
}

function pairsIn(text: string): string[] {
  const characters = [...text];
  return characters.slice(1).map((character, at) => `${characters[at]}${character}`);
}
