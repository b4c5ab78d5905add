import { join } from "node:path";
import type { Target } from "../../authoring/scenarios/targets.js";
import { counted } from "../terminal/output.js";

const NOUNS = { step: "step", rule: "rule", row: "table row", schedule: "schedule" };

export function describeCoverage(targets: readonly Target[], dir: string): string {
  const missed = targets
    .filter(({ isReached }) => !isReached)
    .map(({ path, line, kind, name, definition }) => {
      const what = kind === "schedule" ? name : `${name} of ${definition}`;
      return `not reached  ${join(dir, path)}:${line}  ${kind} ${what}`;
    });
  const shares = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const all = targets.filter((target) => target.kind === kind);
    if (kind === "schedule" && all.length === 0) return [];
    return `${all.filter(({ isReached }) => isReached).length} of ${counted(all.length, noun)}`;
  });
  return [...missed, `Reached ${shares.join(", ")}`].join("\n");
}
