import type { Field } from "../values/type.js";
import { findDefinition } from "./catalog.js";
import type { CaseType, Message, Process, Program, ReferenceTable, Router } from "./definition.js";
import { sameIr } from "./hash.js";
import { type Declared, dropped, type TypeMismatch, mismatches } from "./mismatch.js";
import { type Uses, usesOf } from "./references.js";

/** The definitions whose values all releases share. */
export type Shared = Pick<CaseType | Message | ReferenceTable, "kind" | "name">;

export type Problem =
  | TypeMismatch
  | {
      readonly cause: "removed" | "key" | "moved" | "unreadable";
      readonly path: readonly string[];
    };

export interface Conflict {
  readonly subject: Shared;
  readonly problem: Problem;
  /** Whether the older side writes what the new release could not read, or the reverse. */
  readonly older: "writes" | "reads";
}

/** What a live instance, running on `from`, and the program `to` could not share. */
export function liveConflicts(from: Program, running: Process | Router, to: Program): Conflict[] {
  const uses = usesOf(from, running);
  const caseType = running.kind === "process" && findDefinition(from, "case", running.caseType);
  const conflicts = [
    ...(caseType ? factConflicts(from, to, caseType, uses) : []),
    ...[...uses.receives].flatMap((name) => messageConflicts(from, to, name, "reads")),
    ...[...uses.publishes].flatMap((name) => messageConflicts(from, to, name, "writes")),
    ...[...uses.tables].flatMap((name) => tableConflicts(from, to, name, uses)),
  ];
  // To an older instance a new member equals none that it knows, so an enum can always grow.
  return conflicts.filter(({ older, problem }) => older === "writes" || problem.cause !== "member");
}

/** What stands against a case type as soon as any case of it is stored, whatever its facts. */
export function identityProblem(before: CaseType, to: Program): Problem | undefined {
  const after = findDefinition(to, "case", before.name);
  if (!after) return { cause: "removed", path: [] };
  const keyOf = ({ key, fields }: CaseType) =>
    key.map((name) => [name, fields.find((field) => field.name === name)?.type]);
  return sameIr(keyOf(before), keyOf(after)) ? undefined : { cause: "key", path: before.key };
}

/** How values that `from` stored may fail under `to`. None if either lacks the definition. */
export function storedRisks(from: Program, to: Program, { kind, name }: Shared): TypeMismatch[] {
  if (!findDefinition(from, kind, name) || !findDefinition(to, kind, name)) return [];
  return mismatches(record(from, name), record(to, name));
}

function record(program: Program, name: string): Declared {
  return { program, type: { kind: "record", name } };
}

function factConflicts(from: Program, to: Program, before: CaseType, uses: Uses): Conflict[] {
  const after = findDefinition(to, "case", before.name);
  // The instance's case is stored, which has already refused that.
  if (!after) return [];
  const conflicts: Conflict[] = [];
  const add = (older: Conflict["older"], problems: readonly Problem[]) =>
    conflicts.push(...problems.map((problem) => ({ subject: before, problem, older })));

  for (const old of before.fields) {
    const [reads, writes] = [uses.reads.has(old.name), uses.writes.has(old.name)];
    if (!reads && !writes) continue;
    const next = after.fields.find((field) => field.name === old.name);
    if (!next) {
      add(writes ? "writes" : "reads", [dropped(old, [])]);
      continue;
    }
    if (writes) add("writes", unreadable(fact(from, old), fact(to, next)));
    // A rule runs when a value is stored, so a looser one troubles only what stores it again.
    const backwards = unreadable(fact(to, next), fact(from, old));
    if (reads) add("reads", writes ? backwards : backwards.filter((it) => it.cause !== "ensure"));
  }
  const rules = storedRisks(from, to, before).filter(
    (it) =>
      it.cause === "ensure" && it.path.length === 0 && it.fields.some((f) => uses.writes.has(f)),
  );
  add("writes", rules);
  // An instance checks all of its own release's rules on the case whenever it writes a fact.
  const relaxed = storedRisks(to, from, before).filter(
    (it) => it.cause === "ensure" && it.path.length === 0,
  );
  if (uses.writes.size > 0) add("reads", relaxed);
  return conflicts;
}

function fact(program: Program, field: Field): Declared {
  return { program, type: { kind: "struct", fields: [field] } };
}

function messageConflicts(
  from: Program,
  to: Program,
  name: string,
  older: Conflict["older"],
): Conflict[] {
  const conflict = (problem: Problem): Conflict => ({
    subject: { kind: "message", name },
    problem,
    older,
  });
  const after = findDefinition(to, "message", name);
  if (!after) return [conflict({ cause: "removed", path: [] })];
  if (after.caseType !== findDefinition(from, "message", name)?.caseType) {
    return [conflict({ cause: "moved", path: [] })];
  }
  if (older === "writes") return unreadable(record(from, name), record(to, name)).map(conflict);
  return unreadable(record(to, name), record(from, name))
    .filter((it) => it.cause !== "ensure")
    .map(conflict);
}

/** An instance reads the rows that are loaded under any later release. */
function tableConflicts(from: Program, to: Program, name: string, uses: Uses): Conflict[] {
  const [before, after] = [from, to].map((program) => findDefinition(program, "table", name));
  // Nothing more can be loaded, and the instance goes on reading the last version.
  if (!before || !after) return [];
  const problems: Problem[] = sameLookUp(before, after)
    ? [
        ...unreadable(record(to, name), record(from, name)).filter((it) => it.cause !== "ensure"),
        ...storedRisks(from, to, before).filter(
          (it) => it.cause === "dropped" && uses.fields.has(it.path.at(-1)!),
        ),
      ]
    : [{ cause: "key", path: [] }];
  return problems.map((problem) => ({ subject: before, problem, older: "reads" }));
}

export function sameLookUp(one: ReferenceTable, other: ReferenceTable): boolean {
  return sameIr([one.key, one.ranges], [other.key, other.ranges]);
}

function unreadable(written: Declared, read: Declared): TypeMismatch[] {
  return mismatches(written, read).filter((it) => it.cause !== "dropped");
}
