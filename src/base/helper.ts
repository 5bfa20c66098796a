import { type ChildProcess, fork } from "node:child_process";
import { dirname } from "node:path";
import { reasonOf } from "./errors.ts";
import { IS_SOURCE, packageFile } from "./package-files.ts";

type Reply<Answer> = { answer: Answer } | { problem: string };

/**
 * Runs slow work in a child process, where it cannot delay a deadline and, unlike in a thread, is safe to kill at any
 * moment. The process starts at the first request, and does not keep Warrant alive while idle.
 */
export class Helper<Request extends object | string, Answer> {
  #child?: ChildProcess;
  readonly #waiting: ((reply: Reply<Answer>) => void)[] = [];

  /** `program` is its path under `src`, without the extension. The build knows it by a name that ends in `-process`. */
  constructor(
    private readonly program: `${string}-process`,
    private readonly args: string[] = [],
  ) {}

  /** How many requests are open. */
  get backlog(): number {
    return this.#waiting.length;
  }

  async ask(request: Request): Promise<Answer> {
    this.#child ??= this.#start();
    this.#child.ref();
    this.#child.send(request);
    const reply = await new Promise<Reply<Answer>>((settle) => this.#waiting.push(settle));
    if ("problem" in reply) throw new Error(reply.problem);
    return reply.answer;
  }

  /** Fails every open request. The next one starts it again. */
  stop(problem = "it was stopped"): void {
    this.#child?.kill();
    this.#child = undefined;
    for (const settle of this.#waiting.splice(0)) settle({ problem });
  }

  #start(): ChildProcess {
    const path = packageFile(this.program + (IS_SOURCE ? ".ts" : ".js"));
    const child = fork(path, this.args, {
      cwd: dirname(path),
      execArgv: IS_SOURCE ? ["--import", "tsx"] : [],
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    // A busy helper would not notice that its parent has gone.
    const kill = () => child.kill();
    process.once("exit", kill);
    const ended = (cause: unknown) => {
      process.off("exit", kill);
      if (this.#child === child) this.stop(`its process ended (${cause})`);
    };
    return child
      .on("message", (reply: Reply<Answer>) => {
        if (this.#child !== child) return;
        this.#waiting.shift()?.(reply);
        if (this.#waiting.length) return;
        child.unref();
        child.channel?.unref();
      })
      .on("error", ended)
      .on("exit", (code, signal) => ended(signal ?? code));
  }
}

/** The helper's side: answers each request in order, and ends when its parent does. */
export function answerParent<Request>(work: (request: Request) => Promise<unknown>): void {
  let turn: Promise<unknown> = Promise.resolve();
  process.on("message", (request) => {
    turn = turn
      .then(() => work(request as Request))
      .then(
        (answer) => process.send?.({ answer }),
        (error) => process.send?.({ problem: reasonOf(error) }),
      );
  });
  process.on("disconnect", () => process.exit());
}
