// Makes all that the runs need: the peers, a build of Warrant, and the scenario's server as one file.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundleProgram } from "../../scripts/bundle.mjs";
import type { Rig } from "./measure.ts";

export function installPeers(): void {
  // Progress goes to stderr, so that stdout is the report alone.
  if (!existsSync("bench/peers/node_modules"))
    execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: "bench/peers", stdio: ["ignore", 2, 2] });
}

export async function prepare(node: string, built?: string): Promise<Rig> {
  installPeers();
  const scratch = resolve(`.cache/speed-${process.pid}`);
  mkdirSync(scratch, { recursive: true });
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

  const dist = resolve(built ?? join(scratch, "dist"));
  if (!built) execFileSync(process.execPath, ["scripts/build.mjs", scratch], { stdio: ["ignore", 2, 2] });
  const server = join(scratch, "server.cjs");
  await bundleProgram("bench/scenario/server.ts", server);
  const bundledPeer = join(scratch, "vercel.cjs");
  await bundleProgram("bench/peers/vercel.mjs", bundledPeer);
  return { node, dist, server, bundledPeer, scratch };
}

export function versions({ node }: Rig): string {
  const { dependencies } = JSON.parse(readFileSync("bench/peers/package.json", "utf8"));
  const peers = ["ai", "@openai/agents", "langchain"].map((name) => `${name} ${dependencies[name]}`);
  return [`Node ${execFileSync(node, ["--version"], { encoding: "utf8" }).trim()}`, ...peers].join(", ");
}
