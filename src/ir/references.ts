import type { Field, Type } from "../values/type.js";
import { findDefinition, findShape } from "./catalog.js";
import type { Definition, DefinitionOf, Process, Program, Router, Workflow } from "./definition.js";
import type { Expression } from "./expression.js";
import { stepOfNote } from "./step-names.js";
import { nodesOf } from "./tree.js";

/** Every expression within any piece of IR, at any depth. */
export function expressionsIn(ir: unknown, found: Expression[] = []): Expression[] {
  if (typeof ir !== "object" || ir === null) return found;
  if ("op" in ir) found.push(ir as Expression);
  // A constant is users' data, which may look like IR.
  if (("op" in ir && ir.op === "literal") || "tests" in ir) return found;
  for (const [key, part] of Object.entries(ir)) if (key !== "default") expressionsIn(part, found);
  return found;
}

/** The names that it reads. `actor(r)` also counts as `r`. */
export function namesIn(ir: unknown): Set<string> {
  return new Set(
    expressionsIn(ir).flatMap((it) =>
      it.op === "name" ? [it.name, stepOfNote(it.name) ?? it.name] : [],
    ),
  );
}

/** The fields that it reads of the record that has this name. */
export function fieldsReadOf(name: string, ir: unknown): string[] {
  const fields = expressionsIn(ir).flatMap((it) =>
    it.op === "field" && it.of.op === "name" && it.of.name === name ? it.name : [],
  );
  return [...new Set(fields)];
}

/** The facts that it reads, itself or through the parameters of a flow, in order of name. */
export function factsIn(ir: unknown): string[] {
  const facts = expressionsIn(ir).flatMap(
    (it) => (it.op === "fact" ? it.name : it.op === "name" && it.follows) || [],
  );
  return [...new Set(facts)].sort();
}

type Callee = DefinitionOf<"function" | "decision" | "calendar">;

/** The functions, decisions and calendars that its expressions use, and those that they use. */
export function calledBy(program: Program, ir: unknown): Callee[] {
  const called = new Set<Callee>();
  const addCalls = (caller: unknown): void => {
    for (const it of expressionsIn(caller)) {
      const callee = calleeOf(program, it);
      if (callee) called.add(callee);
    }
  };
  addCalls(ir);
  for (const callee of called) addCalls(callee);
  return [...called];
}

function calleeOf(program: Program, it: Expression): Callee | undefined {
  if (it.op === "builtin" && it.calendar) return findDefinition(program, "calendar", it.calendar);
  if (it.op !== "call") return undefined;
  return (
    findDefinition(program, "function", it.name) ?? findDefinition(program, "decision", it.name)
  );
}

/** The tables that it reads, itself or through what it calls. */
export function tablesReadBy(program: Program, ir: unknown): string[] {
  const called = calledBy(program, ir);
  const lookedUp = expressionsIn([ir, called]).flatMap((it) => (it.op === "lookUp" ? it.name : []));
  return [...new Set([...lookedUp, ...called.flatMap(tablesOfCalendar)])];
}

function tablesOfCalendar(definition: Definition): readonly string[] {
  return definition.kind === "calendar" ? (definition.closedBy ?? []).map((it) => it.table) : [];
}

/** The workflows that a process may start, by name. */
export function workflowsOf(program: Program, process: Process): Workflow[] {
  const names = nodesOf(process.rules.flatMap((rule) => rule.body)).flatMap((node) =>
    node.node === "effect" && node.kind === "start" ? [node.workflow] : [],
  );
  return [...new Set(names)]
    .sort()
    .flatMap((name) => findDefinition(program, "workflow", name) ?? []);
}

/** What an instance may yet do with the data that all releases share. */
export interface Uses {
  readonly reads: Set<string>;
  readonly writes: Set<string>;
  readonly receives: Set<string>;
  readonly publishes: Set<string>;
  readonly tables: Set<string>;
  /** The names of the fields that it reads, of any record. */
  readonly fields: Set<string>;
}

export function usesOf(program: Program, running: Process | Router): Uses {
  const uses: Uses = {
    reads: new Set(),
    writes: new Set(),
    receives: new Set(),
    publishes: new Set(),
    tables: new Set(program.definitions.flatMap(tablesOfCalendar)),
    fields: new Set(),
  };
  // A live instance has its `begin` behind it.
  const rules =
    running.kind === "process" ? running.rules.filter((it) => it.trigger.on !== "begin") : [];
  const workflows = running.kind === "process" ? workflowsOf(program, running) : [running];
  const parts = [...rules, ...workflows];

  for (const { trigger } of rules) if (trigger.on === "message") uses.receives.add(trigger.message);
  for (const fact of factsIn(parts)) uses.reads.add(fact);
  for (const table of tablesReadBy(program, parts)) uses.tables.add(table);
  for (const it of expressionsIn([parts, calledBy(program, parts)])) {
    if (it.op === "field") uses.fields.add(it.name);
  }
  for (const { owner } of workflows) {
    // Executors are handed the facts that their role names.
    const reads = findDefinition(program, "role", owner)?.reads ?? [];
    if (reads !== "*") for (const fact of reads) uses.reads.add(fact);
  }
  for (const node of nodesOf(parts.flatMap((part) => part.body))) {
    if (node.node === "effect" && node.kind === "set") uses.writes.add(node.fact);
    if (node.node === "effect" && node.kind === "publish") uses.publishes.add(node.message);
    if (node.node !== "do") continue;
    if (node.action.kind === "wait") uses.receives.add(node.action.message);
    for (const { message } of node.attach) uses.receives.add(message);
  }
  return uses;
}

/** The definitions on which it depends, given the stored fields that it reads. */
export function definitionsBehind(program: Program, ir: unknown, fields: readonly Field[]): object {
  const records = new Set<string>();
  for (const { type } of fields) addRecords(program, type, records);
  return [calledBy(program, ir), [...records].map((name) => findShape(program, name))];
}

/** A stored record is read with the defaults that its type has now. */
function addRecords(program: Program, type: Type, names: Set<string>): void {
  if (type.kind === "list") addRecords(program, type.item, names);
  if (type.kind === "optional") addRecords(program, type.inner, names);
  if (type.kind !== "record" || names.has(type.name)) return;
  names.add(type.name);
  for (const field of findShape(program, type.name)?.fields ?? [])
    addRecords(program, field.type, names);
}

/** The parts of a condition that `and` joins. */
export function conjunctsOf(expression: Expression | undefined): Expression[] {
  if (expression?.op !== "and") return expression ? [expression] : [];
  return [...conjunctsOf(expression.left), ...conjunctsOf(expression.right)];
}
