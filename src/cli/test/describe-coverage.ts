import { join } from "node:path";
import type { Target } from "../../authoring/scenarios/targets.js";
import { counted } from "../terminal/output.js";

const NOUNS = { step: "step", rule: "rule", row: "table row" };

export function describeCoverage(targets: readonly Target[], dir: string): string {
  const missed = targets
    .filter(({ isReached }) => !isReached)
    .map(({ path, line, kind, name, definition }) => {
      return `not reached  ${join(dir, path)}:${line}  ${kind} ${name} of ${definition}`;
    });
  const shares = Object.entries(NOUNS).map(([kind, noun]) => {
    const all = targets.filter((target) => target.kind === kind);
    return `${all.filter(({ isReached }) => isReached).length} of ${counted(all.length, noun)}`;
  });
  return [...missed, `Reached ${shares.join(", ")}`].join("\n");
}
