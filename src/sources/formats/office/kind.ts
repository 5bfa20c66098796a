/**
 * The extension of the format that a Word file is really in. Word opens a file by its content, so programs that
 * "export to Word" write RTF, a web page or mail's MIME under its names.
 */
export function trueExtension(bytes: Uint8Array): ".doc" | ".docx" | ".rtf" | ".eml" | ".html" | undefined {
  // Without its zeros, UTF-16 looks like the rest.
  const start = Buffer.from(bytes.subarray(0, 2048)).toString("latin1").replaceAll("\0", "");
  const text = start.replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, "").trimStart();
  if (start.startsWith("\xd0\xcf")) return ".doc";
  if (start.startsWith("PK")) return ".docx";
  if (text.startsWith("{\\rtf")) return ".rtf";
  if (/<\?mso-application|<w:wordDocument|<pkg:package/.test(text))
    throw new Error("it is Word's XML; save it as .docx");
  if (text.startsWith("<")) return ".html";
  return /^MIME-Version:/im.test(text) ? ".eml" : undefined;
}
