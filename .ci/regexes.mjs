// Fails on a regular expression in the source that can backtrack for longer than its input.
//
//   npx tsx .ci/regexes.mjs [FILE...]
//
// One whose input is short may be polynomial, under a comment that gives the bound: "// Bounded: 200 characters at most."
// So may one that is built from a value known only at run time. Nothing excuses an exponential one.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { check } from "recheck";
import { parseAst } from "rolldown/parseAst";

// Verdicts rest on steps, not time, so a busy machine gives the same. Past the timeout an expression fails as too complex.
const SETTINGS = {
  randomSeed: 1,
  timeout: 120_000,
  seedingTimeout: null,
  incubationTimeout: null,
  attackTimeout: null,
  maxIteration: 3,
  maxInitialGenerationSize: 50,
  maxGenerationSize: 20,
  attackLimit: 20_000_000,
  maxAttackStringSize: 20_000,
  maxNFASize: 8000,
};
const CACHE = ".cache/regexes.json";
const EXCUSE = /^\s*(?:\/\/|\/\*\*) Bounded: .*\d/;
/** Calls that make a module build the expressions that it puts off until their first use. */
const FIRST_USES = {
  "src/text/words.ts": ({ words }) => words("é"),
  "src/text/search-terms.ts": ({ tokensOf }) => tokensOf("é"),
  "src/evidence/check/tokens.ts": ({ tokenize }) => tokenize("é"),
};

/** Each literal and each call of `RegExp`. An excuse stands on the line above it, or above its statement. */
function placesIn(file) {
  const text = readFileSync(file, "utf8");
  const lines = text.split("\n");
  const lineOf = ({ start }) => text.slice(0, start).split("\n").length;
  const places = [];
  const visit = (node, outer) => {
    const statement = /(?:Statement|Declaration)$/.test(node.type) ? node : outer;
    if (node.regex || node.callee?.name === "RegExp") {
      const isExcused = [node, statement].some((at) => EXCUSE.test(lines[lineOf(at) - 2]));
      const expressions = node.regex ? [new RegExp(node.regex.pattern, node.regex.flags)] : [];
      places.push({ file, line: lineOf(node), isExcused, isBuilt: !node.regex, expressions });
    }
    for (const child of Object.values(node)) if (child && typeof child === "object") visit(child, statement);
  };
  visit(parseAst(text, { lang: file.endsWith("x") ? "tsx" : "ts" }));
  return places;
}

/** Loads the modules that build expressions, and gives each of these to the place that built it. */
async function observe(places) {
  const Native = RegExp;
  const note = (expression) => {
    const caller = new Error().stack.split("\n")[3].replaceAll("\\", "/");
    places.find(({ file, line }) => caller.includes(`/${file}:${line}:`))?.expressions.push(expression);
    return expression;
  };
  globalThis.RegExp = new Proxy(Native, {
    construct: (_, args, target) => note(Reflect.construct(Native, args, target)),
  });
  for (const file of new Set(places.map((place) => place.file))) {
    const module = await import(pathToFileURL(resolve(file)));
    FIRST_USES[file]?.(module);
  }
  globalThis.RegExp = Native;
}

const method = JSON.stringify([createRequire(import.meta.url)("recheck/package.json").version, SETTINGS]);
const readCache = () => (existsSync(CACHE) && JSON.parse(readFileSync(CACHE, "utf8"))[method]) || {};
const verdicts = readCache();

async function verdictOn(expression) {
  if (!verdicts[expression]) {
    // A bound on one character's repeats costs a constant factor, which takes the checker minutes to confirm if it is large.
    const source = expression.source.replace(
      /(?<![)\\])\{(\d+),(\d+)\}/g,
      (_, least, most) => `{${least},${Math.min(most, +least + 4)}}`,
    );
    const { status, complexity, attack, error } = await check(source, expression.flags, SETTINGS);
    const why = error
      ? `it cannot be checked (${error.message ?? error.kind})`
      : `${complexity.summary} on ${attack?.pattern}`;
    if (error) return { why };
    verdicts[expression] = status === "safe" ? { type: "safe" } : { type: complexity.type, why };
    mkdirSync(".cache", { recursive: true });
    writeFileSync(CACHE, JSON.stringify({ [method]: verdicts }));
  }
  return verdicts[expression];
}

const listed = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "--", ...process.argv.slice(2)], {
  encoding: "utf8",
});
const files = listed
  .split("\n")
  .filter((file) => /^src\/(?!testing\/).*(?<!\.test)\.tsx?$/.test(file) && existsSync(file));
const places = files.flatMap(placesIn);
await observe(places.filter(({ isBuilt }) => isBuilt));

let failures = 0;
for (const { file, line, isExcused, expressions } of places) {
  const fail = (why) => {
    console.error(`${file}:${line}: ${why}`);
    failures++;
  };
  if (expressions.length === 0 && !isExcused) fail("it is not built when its module loads, so it cannot be checked");
  for (const expression of expressions) {
    const { type, why } = await verdictOn(expression);
    if (type !== "safe" && !(type === "polynomial" && isExcused)) fail(`${String(expression).slice(0, 100)}: ${why}`);
  }
}
console.log(
  `${places.flatMap(({ expressions }) => expressions).length} regular expressions checked; ${failures} fail.`,
);
process.exit(failures > 0 || files.length === 0 ? 1 : 0);
