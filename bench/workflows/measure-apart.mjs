import { execFileSync } from "node:child_process";
import { join } from "node:path";

const RUN_TIMEOUT_MS = 600_000;

/** Runs measure.mjs, and gives its figures. */
export function measureApart(engine, workload, seconds) {
  const script = join(import.meta.dirname, "measure.mjs");
  const output = execFileSync(
    process.execPath,
    ["--no-deprecation", script, engine, workload, seconds],
    {
      stdio: ["ignore", "pipe", "inherit"],
      timeout: RUN_TIMEOUT_MS,
    },
  );
  const result = JSON.parse(output);
  console.error(`${workload} on ${engine}: ${Math.round(result.stepsPerSecond)} steps/s`);
  return { engine, ...result };
}
