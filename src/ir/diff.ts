import { findDefinition, hasSteps } from "./catalog.js";
import type { Decision, Definition, Program } from "./definition.js";
import { hashOf, sameIr } from "./hash.js";
import { stepsOf, withoutNestedSteps, withoutSteps } from "./tree.js";

export type Change = "added" | "removed" | "changed";

export interface Difference {
  readonly change: Change;
  readonly kind: Definition["kind"];
  readonly name: string;
  /** What differs inside a changed definition: never empty for one, and empty for the others. */
  readonly parts: readonly PartDifference[];
}

export interface PartDifference {
  readonly change: Change;
  readonly kind: Part["kind"];
  /** A row's is its number, from 1, in the table that has it; the newer, if both do. */
  readonly name: string;
}

interface Part {
  readonly kind:
    "field" | "index" | "member" | "parameter" | "outcome" | "step" | "rule" | "row" | "clause";
  readonly name: string;
  /** What it is matched by, if not its name. */
  readonly identity?: string;
  readonly ir: unknown;
}

/** The language's words for the IR's, where they differ. */
const CLAUSES = new Map([
  ["caseType", "for"],
  ["keepMs", "keep"],
  ["policy", "hit policy"],
  ["week", "open on weekdays"],
  ["dates", "open on dates"],
  ["scopes", "scope"],
  ["ranges", "range"],
  ["contextMessages", "context"],
  ["albumMs", "album"],
  ["evidenceRequired", "evidence"],
  ["timeoutMs", "timeout"],
  ["retry", "attempts"],
  ["onFailure", "on failure"],
  ["post", "as"],
  ["catchUp", "catch up"],
  ["body", "statements"],
]);

/** How two programs differ, in the language's own terms. */
export function diffPrograms(before: Program, after: Program): Difference[] {
  const differences: Difference[] = [];
  for (const definition of after.definitions) {
    const { kind, name } = definition;
    const earlier = findDefinition(before, kind, name);
    if (!earlier) differences.push({ change: "added", kind, name, parts: [] });
    else if (!sameIr(earlier, definition)) {
      differences.push({ change: "changed", kind, name, parts: diffParts(earlier, definition) });
    }
  }
  for (const { kind, name } of before.definitions) {
    if (findDefinition(after, kind, name)) continue;
    differences.push({ change: "removed", kind, name, parts: [] });
  }
  return differences;
}

function diffParts(before: Definition, after: Definition): PartDifference[] {
  const earlier = partsByIdentity(before);
  const later = partsByIdentity(after);
  const differences: PartDifference[] = [];
  for (const [identity, { kind, name, ir }] of later) {
    const match = earlier.get(identity);
    if (!match) differences.push({ change: "added", kind, name });
    else if (!sameIr(match.ir, ir)) differences.push({ change: "changed", kind, name });
  }
  for (const [identity, { kind, name }] of earlier) {
    if (!later.has(identity)) differences.push({ change: "removed", kind, name });
  }
  const sharedOrder = (parts: Map<string, Part>, others: Map<string, Part>) =>
    [...parts].filter(([id, it]) => it.kind !== "clause" && others.has(id)).map(([id]) => id);
  // If every part is the same, then a step has moved to another block.
  if (
    differences.length === 0 ||
    !sameIr(sharedOrder(earlier, later), sharedOrder(later, earlier))
  ) {
    differences.push({ change: "changed", kind: "clause", name: "order" });
  }
  return differences;
}

function partsByIdentity(definition: Definition): Map<string, Part> {
  return new Map(partsOf(definition).map((it) => [`${it.kind} ${it.identity ?? it.name}`, it]));
}

function partsOf(definition: Definition): Part[] {
  const named = (kind: Part["kind"], items: readonly { name: string }[]): Part[] =>
    items.map((ir) => ({ kind, name: ir.name, ir }));
  const parts: Record<string, Part[]> = {};
  if ("fields" in definition) parts.fields = named("field", definition.fields);
  if (definition.kind === "case") parts.indexes = named("index", definition.indexes ?? []);
  if ("parameters" in definition) parts.parameters = named("parameter", definition.parameters);
  if ("outcomes" in definition) parts.outcomes = named("outcome", definition.outcomes);
  if ("rules" in definition) parts.rules = named("rule", definition.rules);
  if ("rows" in definition) parts.rows = rowsOf(definition);
  if ("members" in definition) {
    parts.members = definition.members.map((name) => ({ kind: "member", name, ir: name }));
  }
  if (hasSteps(definition)) {
    parts.body = [
      ...stepsOf(definition.body).map((step): Part => ({
        kind: "step",
        name: step.name,
        ir: withoutNestedSteps(step),
      })),
      { kind: "clause", name: "statements", ir: withoutSteps(definition.body) },
    ];
  }
  return Object.entries(definition).flatMap(
    ([key, ir]: [string, unknown]) =>
      parts[key] ??
      (ir === undefined ? [] : [{ kind: "clause", name: CLAUSES.get(key) ?? key, ir }]),
  );
}

/** Rows are matched by their cells, so that inserting one does not change those below it. */
function rowsOf(decision: Decision): Part[] {
  const repeats = new Map<string, number>();
  return decision.rows.map((row, index) => {
    const cells = hashOf(row.cells);
    const repeat = (repeats.get(cells) ?? 0) + 1;
    repeats.set(cells, repeat);
    return { kind: "row", name: String(index + 1), identity: `${cells} ${repeat}`, ir: row.result };
  });
}
