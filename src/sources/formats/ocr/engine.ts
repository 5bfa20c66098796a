// Tesseract, compiled to WebAssembly. Its English data comes from a package, and its files exist only in memory.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";

/** `confidence` runs from 0 to 100. `block` and `paragraph` tell which words Tesseract set together, and `line` too. */
export type Word = {
  text: string;
  confidence: number;
  block: string;
  paragraph: string;
  line: string;
  left: number;
  right: number;
  top: number;
  bottom: number;
};

/** The package has no types. */
type Core = {
  FS: { writeFile(path: string, bytes: Uint8Array): void };
  TessBaseAPI: new () => {
    Init(dataPath: null, language: string, engine: number): number;
    SetVariable(name: string, value: string): void;
    SetImageFile(exifOrientation: number, radians: number): number;
    FindLines(): void;
    GetGradient(): number;
    Recognize(monitor: null): void;
    GetTSVText(page: number): string;
  };
};

const LSTM_ENGINE = 1;
const FIND_COLUMNS = "3";
/** Finds ink by its surroundings. One threshold for the whole page loses shaded cells, and what lies in shadow. */
const SAUVOLA = "2";
const UPRIGHT = 1;
/** In radians. A smaller slant moves no cell into another row. */
const LEAST_SLANT = 0.005;

const require = createRequire(import.meta.url);
const core: Core = await require("tesseract.js-core/tesseract-core-simd-lstm.js")();
const data = readFileSync(require.resolve("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz"));
core.FS.writeFile("eng.traineddata", gunzipSync(data));
const api = new core.TessBaseAPI();
api.Init(null, "eng", LSTM_ENGINE);
api.SetVariable("tessedit_pageseg_mode", FIND_COLUMNS);
api.SetVariable("thresholding_method", SAUVOLA);

/** The words of a PNG, in reading order. A page that was scanned askew is straightened first. */
export function wordsIn(png: Uint8Array): Word[] {
  core.FS.writeFile("/input", png);
  api.SetImageFile(UPRIGHT, 0);
  api.FindLines();
  const slant = api.GetGradient();
  if (Math.abs(slant) >= LEAST_SLANT) api.SetImageFile(UPRIGHT, slant);
  api.Recognize(null);
  return api
    .GetTSVText(0)
    .split("\n")
    .map((row) => row.split("\t"))
    .filter((fields) => fields[11]?.trim())
    .map((fields) => {
      const [left = 0, top = 0, width = 0, height = 0, confidence = 0] = fields.slice(6, 11).map(Number);
      const upTo = (level: number) => fields.slice(2, level).join(" ");
      const place = { block: upTo(3), paragraph: upTo(4), line: upTo(5) };
      return {
        text: fields[11]?.trim() ?? "",
        confidence,
        ...place,
        left,
        right: left + width,
        top,
        bottom: top + height,
      };
    });
}
