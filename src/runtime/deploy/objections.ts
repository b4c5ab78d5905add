import { findDefinition } from "../../ir/catalog.js";
import {
  type Conflict,
  identityProblem,
  liveConflicts,
  type Problem,
  type Shared,
  storedRisks,
} from "../../ir/compatibility.js";
import type { Program, ReferenceTable } from "../../ir/definition.js";
import { hashOf } from "../../ir/hash.js";
import type { TypeMismatch } from "../../ir/mismatch.js";
import type { Release } from "../../ir/release.js";
import type { Queryable } from "../../store/database.js";
import {
  hasCases,
  type ValueTable,
  type LiveProcess,
  readLiveProcesses,
  readStoredValues,
} from "../../store/deploy/dependents.js";
import type { Limits } from "../../values/limits.js";
import { dataSignature, type History } from "./history.js";
import { type Inspect, inspectChanges, inspectReading } from "./stored-values.js";
import { lookUpObjections, searchTable } from "./table-objections.js";

/** A reason to refuse a deploy, and who has it. */
export interface Objection extends Conflict {
  readonly from: ValueTable | "rows" | LiveProcess;
  /** Of a table: the rows, from 1. */
  readonly at?: { readonly version: number; readonly rows: readonly number[] };
}

export interface Proposal {
  readonly client: Queryable;
  readonly tenant: string;
  readonly limits: Limits;
  readonly history: History;
  readonly current: Release;
  readonly next: Release;
}

/**
 * Live instances are judged by their text, since they go on writing. Stored values are judged by
 * what they hold, and are read only if the text leaves a doubt.
 */
export async function findObjections(proposal: Proposal): Promise<Objection[]> {
  const { current, next } = proposal;
  if (dataSignature(current) === dataSignature(next)) return [];
  const objections: Objection[] = [];
  for (const definition of current.program.definitions) {
    if (definition.kind !== "case") continue;
    const problem = identityProblem(definition, next.program);
    if (problem && (await hasCases(proposal.client, proposal.tenant, definition.name))) {
      objections.push({ subject: definition, problem, older: "writes", from: "cases" });
    }
  }
  if (objections.length > 0) return objections;

  const earlier: Program[] = [];
  for (const { number } of proposal.history.distinct(dataSignature)) {
    earlier.push(await proposal.history.program(number));
  }
  objections.push(...(await liveObjections(proposal)));
  for (const definition of next.program.definitions) {
    if (definition.kind === "table") {
      objections.push(...(await tableObjections(proposal, definition, earlier)));
    } else if (definition.kind === "case" || definition.kind === "message") {
      objections.push(...(await storedObjections(proposal, definition, earlier)));
    }
  }
  // Removing a fact erases nothing, and releases that declare it go on using it. It is refused
  // because it hides what live work holds, as a misspelt name would; a rollback means to.
  return objections.filter(
    ({ subject, problem }) =>
      problem.cause !== "dropped" || !earlier.some((it) => hasSameShape(it, next.program, subject)),
  );
}

function hasSameShape(left: Program, right: Program, subject: Shared): boolean {
  const differences = [...storedRisks(left, right, subject), ...storedRisks(right, left, subject)];
  return !!findDefinition(left, subject.kind, subject.name) && differences.length === 0;
}

async function liveObjections({ client, tenant, history, next }: Proposal): Promise<Objection[]> {
  const objections: Objection[] = [];
  for (const live of await readLiveProcesses(client, tenant)) {
    const program = await history.program(live.release);
    const running =
      findDefinition(program, "process", live.process) ??
      findDefinition(program, "router", live.process);
    const conflicts = running ? liveConflicts(program, running, next.program) : [];
    objections.push(...conflicts.map((conflict) => ({ ...conflict, from: live })));
  }
  return objections;
}

async function tableObjections(
  proposal: Proposal,
  table: ReferenceTable,
  earlier: readonly Program[],
): Promise<Objection[]> {
  const inspect = inspectRisks(proposal, table, earlier);
  const unreadable = inspect ? await searchTable(proposal, table, inspect) : [];
  return unreadable.length > 0 ? unreadable : lookUpObjections(proposal, table);
}

async function storedObjections(
  proposal: Proposal,
  subject: Shared,
  earlier: readonly Program[],
): Promise<Objection[]> {
  const { client, tenant, current, next } = proposal;
  /** Stops at the first batch that has any, since dispatches wait for the deploy. */
  async function search(from: ValueTable, inspect: Inspect): Promise<Objection[]> {
    for await (const values of readStoredValues(client, tenant, from, subject.name)) {
      const problems = new Map<string, Problem>(
        values.flatMap(inspect).map((it) => [hashOf(it), it]),
      );
      if (problems.size === 0) continue;
      return [...problems.values()].map((problem) => ({ subject, problem, older: "writes", from }));
    }
    return [];
  }
  const inspect = inspectRisks(proposal, subject, earlier);
  const holders = subject.kind === "case" ? "cases" : "kept messages";
  const objections = inspect ? await search(holders, inspect) : [];
  const dropped = subject.kind === "case" ? changesBy("dropped", current, next, subject) : [];
  if (dropped.length > 0) {
    objections.push(
      ...(await search("live cases", inspectChanges(current.program, subject, dropped))),
    );
  }
  return objections;
}

/** Undefined if the text leaves no doubt that the new release can read all that is stored. */
function inspectRisks(
  { current, next, limits }: Proposal,
  subject: Shared,
  earlier: readonly Program[],
): Inspect | undefined {
  const risks = earlier.flatMap((program) => newRisks(program, current, next, subject));
  if (risks.length === 0) return undefined;
  const reading = inspectReading(next.program, subject, risks, limits);
  const retyped = changesBy("type", current, next, subject);
  if (retyped.length === 0) return reading;
  const retyping = inspectChanges(current.program, subject, retyped);
  return (value) => [...retyping(value), ...reading(value)];
}

function changesBy(cause: TypeMismatch["cause"], current: Release, next: Release, subject: Shared) {
  return storedRisks(current.program, next.program, subject).filter((it) => it.cause === cause);
}

/**
 * Stored values may still hold a field that was removed long ago, so every earlier shape counts.
 * What the current release risked too was looked into when that was deployed.
 */
function newRisks(
  earlier: Program,
  current: Release,
  next: Release,
  subject: Shared,
): TypeMismatch[] {
  const settled = new Set(storedRisks(earlier, current.program, subject).map(hashOf));
  return storedRisks(earlier, next.program, subject).filter(
    (risk) => risk.cause !== "dropped" && !settled.has(hashOf(risk)),
  );
}
