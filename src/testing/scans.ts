import { deflateSync } from "node:zlib";
import { PDFiumLibrary } from "@hyzyla/pdfium";
import sharp from "sharp";
import { pdf } from "./office.ts";

/** A picture of printed lines. The font comes with the renderer, so it is the same on every machine. */
export async function printed(...lines) {
  const document = await (await PDFiumLibrary.init()).loadDocument(pdf([lines.map((line) => [line, 12])]));
  const { data, width, height } = await document.getPage(0).render({ scale: 2, colorSpace: "Gray" });
  const page = sharp(data, { raw: { width, height, channels: 1 } });
  const cut = page.extract({ left: 60, top: 120, width: 800, height: 60 * lines.length + 60 });
  return sharp(await cut.png().toBuffer());
}

/** A PDF whose pages are typed strings, or pictures in black and white that are shown turned by `rotate`. */
export async function scannedPdf(pages, rotate = 0) {
  const objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"];
  const stream = (keys, data) => objects.push(`<<${keys}/Length ${data.length}>>\nstream\n${data}\nendstream`);
  const kids = [];
  for (const page of pages) {
    let keys = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>";
    let ink = `BT /F 10 Tf 50 700 Td (${page}) Tj ET`;
    if (typeof page !== "string") {
      const { data, info } = await page.clone().greyscale().raw().toBuffer({ resolveWithObject: true });
      const { width, height } = info;
      const stride = Math.ceil(width / 8);
      const bits = Buffer.alloc(stride * height);
      for (const [at, grey] of data.entries())
        if (grey > 150) bits[Math.floor(at / width) * stride + ((at % width) >> 3)] |= 128 >> ((at % width) % 8);
      const kind = `/Subtype/Image/Width ${width}/Height ${height}/ImageMask true/Filter/FlateDecode`;
      const image = stream(kind, deflateSync(bits).toString("latin1"));
      keys = `/MediaBox[0 0 ${width / 2} ${height / 2}]/Rotate ${rotate}/Resources<</XObject<</I ${image} 0 R>>>>`;
      ink = `${width / 2} 0 0 ${height / 2} 0 0 cm /I Do`;
    }
    const contents = stream("", ink);
    kids.push(`${objects.push(`<</Type/Page/Parent 2 0 R${keys}/Contents ${contents} 0 R>>`)} 0 R`);
  }
  objects[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(" ")}]>>`;
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`, "latin1");
}

/** A picture with nothing in it. Each shade gives other bytes. */
export function plain(shade = 0) {
  return sharp({ create: { width: 40, height: 40, channels: 3, background: { r: shade, g: 90, b: 200 } } });
}
