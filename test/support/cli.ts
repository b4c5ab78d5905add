import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Unchecked } from "./unchecked.js";

export const ROOT = join(import.meta.dirname, "../..");

interface Options {
  env?: Record<string, string>;
  cwd?: string;
  /** The folder of another build, which has its own `dist`. */
  build?: string;
}

const running = new Set<ChildProcess>();
process.once("exit", () => running.forEach((child) => child.kill()));

/** Starts the built command, with none of the settings of whoever runs the tests. */
export function spawnWaybill(words: string[], { env, cwd = ROOT, build = ROOT }: Options = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => name !== "DATABASE_URL" && !name.startsWith("WAYBILL_"),
  );
  const child = spawn(process.execPath, [join(build, "dist/src/cli/main.js"), ...words], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  running.add(child);
  child.once("exit", () => running.delete(child));
  // A command that fails stops reading its input.
  child.stdin.on("error", () => {});
  return child;
}

/** Runs a command to its end. */
export async function waybill(
  words: string[],
  { input, ...options }: Options & { input?: string | Uint8Array | Readable } = {},
) {
  const child = spawnWaybill(words, options);
  if (input instanceof Readable) input.pipe(child.stdin);
  else child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { status, stdout, stderr };
}

/** Starts `dev` or `serve` on a free port, and waits until it is ready. */
export async function startServer(words: string[], options?: Options) {
  const child = spawnWaybill([...words, "--port", "0", "--json"], options);
  const closed = once(child, "close");
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk) => (stderr += chunk));
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (line === undefined) throw new Error(`It exited with ${(await closed)[0]}:\n${stderr}`);

  const ready: { url: string; key: string; databaseUrl: string } = JSON.parse(line);
  return {
    ...ready,
    child,
    /** What the other commands need to reach it. */
    env: { WAYBILL_URL: ready.url, WAYBILL_KEY: ready.key, DATABASE_URL: ready.databaseUrl },
    stderr: () => stderr,
    /** Gives the exit status. */
    async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

/** The data of a GraphQL request, which must have no errors. */
export async function graphql(server: { url: string; key: string }, query: string, variables = {}) {
  const response = await fetch(`${server.url}/graphql`, {
    method: "POST",
    headers: { authorization: `Bearer ${server.key}`, "content-type": "application/json" },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors }: Unchecked = await response.json();
  if (errors) throw new Error(JSON.stringify(errors));
  return data;
}

export function jsonLines(values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
