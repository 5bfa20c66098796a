import type { Progress } from "../sources/built-in.ts";
import { clip } from "../text/phrases.ts";
import { painterFor, tell, wrap } from "./terminal.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const BAR_WIDTH = 20;
const FRAME_MS = 80;
/** In a pipe, work that is quicker than this prints nothing, and longer work prints a line this often. */
const PIPED_MS = 3000;
const ERASE_LINE = "\r\x1b[K";

/** The last line of a terminal's stderr, which says what is under way. Elsewhere, only progress is printed, sparsely. */
export class StatusLine {
  private text = "";
  private frame = 0;
  private held: string[] | undefined;
  private timer: NodeJS.Timeout | undefined;
  private pipedAt: number | undefined;

  progress({ label, done, total }: Progress): void {
    const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * done) / (total || 1)));
    this.set(`${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total} ${label}`);
    this.pipedAt ??= performance.now();
    if (process.stderr.isTTY || performance.now() - this.pipedAt < PIPED_MS) return;
    this.pipedAt = performance.now();
    this.print(`${clip(label, 200)}: ${done}/${total}`);
  }

  set(text: string): void {
    if (!process.stderr.isTTY || this.held) return;
    this.text = text;
    if (text) this.timer ??= setInterval(() => this.draw(), FRAME_MS).unref();
    else this.clear();
  }

  print(line: string): void {
    this.clear();
    if (this.held) this.held.push(line);
    else tell(wrap(line, process.stderr));
  }

  /** Hands the terminal to a prompt. Lines printed meanwhile appear after it. */
  async hold<T>(prompt: () => Promise<T>): Promise<T> {
    const held: string[] = [];
    this.clear();
    this.held = held;
    try {
      return await prompt();
    } finally {
      this.held = undefined;
      for (const line of held) this.print(line);
    }
  }

  private clear(): void {
    if (this.timer) process.stderr.write(ERASE_LINE);
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private draw(): void {
    const line = `${FRAMES[this.frame++ % FRAMES.length]} ${clip(this.text, (process.stderr.columns || 80) - 4)}`;
    process.stderr.write(ERASE_LINE + painterFor(process.stderr)("dim", line));
  }
}
