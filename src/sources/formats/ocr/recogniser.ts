import { Helper } from "../../../base/helper.ts";
import { LIMITS } from "../../../base/limits.ts";
import type { Recognised, Scan } from "./scans.ts";

/** Recognises one page at a time, in a process that starts with the first. */
export class Recogniser {
  readonly #helper = new Helper<Scan, Recognised>("sources/formats/ocr/ocr-process");

  /** Rejects if it is stopped, or its process fails. Neither says anything of the page. */
  async read(scan: Scan): Promise<Recognised> {
    const limit = `OCR takes over the limit of ${LIMITS.scanSeconds} seconds for a page`;
    const timer = setTimeout(() => this.#helper.stop(limit), LIMITS.scanSeconds * 1000);
    return this.#helper.ask(scan).finally(() => clearTimeout(timer));
  }

  stop(): void {
    this.#helper.stop();
  }
}
