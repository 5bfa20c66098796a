import { decodeHTMLStrict } from "entities/decode";

const HTML_TAG =
  /<\/?(?:a|b|i|p|br|em|strong|span|div|img|figure|sup|sub|u|small|ul|ol|li|h[1-6]|details|summary)(?:\s[^<>]{0,500})?\/?>/gi;
const TABLE_TAG = /<\/?t[rdh](?:\s[^<>]{0,500})?>/gi;

/** Markdown as the words that a reader sees: links give their text, and emphasis and list marks go. `5*3` is no emphasis. */
export function plainText(markdown: string): string {
  return decodeHTMLStrict(markdown.replace(HTML_TAG, "").replace(TABLE_TAG, " "))
    .replace(/!?\[([^[\]\n]{0,300})\](?:\((?:[^()\n]|\([^()\n]{0,100}\)){0,500}\)|\[(?!S\d)[^[\]\n]{0,80}\])/g, "$1")
    .replace(/^[ \t]{0,12}(?:[-*+•>]|\d{1,3}[.)]|#{1,6})[ \t]+/gm, "")
    .replace(/^\\(?=#)/gm, "")
    .replace(
      /(?<=\d)(\*{1,2})(?=\d)|\*{1,3}(?=\S)|(?<=\S)\*{1,3}|`+|(?<![\p{L}\p{N}])_{1,2}(?=\S)|(?<=\S)_{1,2}(?![\p{L}\p{N}])/gu,
      "$1",
    );
}

/** Whether a line opens or closes a block of code. */
export function isFence(line: string): boolean {
  return /^(?:```|~~~)/.test(line.trimStart()) && !line.trimStart().slice(3).includes("```");
}
