import { findDefinition } from "../catalog.js";
import type { Definition, Program } from "../definition.js";
import { from, type Sketch } from "./sketch.js";

/** The keys under which the IR names other definitions, apart from roles. */
const NAMING_KEYS = new Set([
  "caseType",
  "message",
  "calendar",
  "skill",
  "channel",
  "workflow",
  "flow",
  "tools",
  "channels",
  "publishes",
  "begins",
  "table",
  "tables",
  "evaluates",
  "alertsTo",
]);

/** Edges lead from a definition to what it uses. */
export function drawNeighbours(sketch: Sketch, program: Program, centre: Definition): void {
  const nodeOf = ({ kind, name }: Definition) => sketch.share(kind, name);
  const id = nodeOf(centre);
  const used = usedBy(program, centre);
  for (const other of program.definitions) {
    if (other === centre) continue;
    if (used(other)) sketch.link(from(id), nodeOf(other));
    if (usedBy(program, other)(centre)) sketch.link(from(nodeOf(other)), id);
  }
}

/** Roles have a namespace of their own, and only `owner` and `supervises` name one. */
function usedBy(program: Program, user: Definition): (other: Definition) => boolean {
  const names = new Set(namesWithin(user, true));
  const isOwned = user.kind === "workflow" || user.kind === "router";
  const owner = isOwned ? findDefinition(program, "role", user.owner) : undefined;
  const supervised = (user.kind === "role" && user.supervises) || [];
  return (other) =>
    other.kind === "role"
      ? other === owner || supervised.includes(other.name)
      : names.has(other.name);
}

function namesWithin(part: unknown, isTop = false): string[] {
  if (typeof part !== "object" || part === null) return [];
  const { op, kind } = part as { op?: unknown; kind?: unknown };
  // A constant is users' data, which may look like IR.
  if (op === "literal" || "tests" in part) return [];
  const isUse =
    !isTop && (op === "call" || op === "lookUp" || kind === "record" || kind === "enum");
  return Object.entries(part).flatMap(([key, value]: [string, unknown]) => {
    if (key === "default") return [];
    const names = key === "name" ? isUse : NAMING_KEYS.has(key);
    const found = names ? [value].flat().filter((name) => typeof name === "string") : [];
    return [...found, ...namesWithin(value)];
  });
}
