import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { config as configureZod } from "zod";
import { reasonOf, UsageError } from "../base/errors.ts";
import { EXIT } from "./exit.ts";
import { program } from "./program.ts";
import { complain } from "./terminal.ts";

// Compiling a parser for each schema pays off only after thousands of uses. The setting is global, so the library leaves it.
configureZod({ jitless: true });

// V8 otherwise lets the heap grow to four times what is in use before it collects, which doubles what a large file needs.
setFlagsFromString("--heap-growing-percent=20");

// A reader that has gone away, as in `warrant … | head`, must not cut a run short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) complain(`Cannot write the output: ${error.message}`);
    process.exitCode = EXIT.failed;
  });
}

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else {
    complain(process.env.WARRANT_DEBUG ? error.stack : reasonOf(error));
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
});
