import { ArgsType, Field, ID } from "type-graphql";
import type { Command } from "../kernel/commands.js";
import type { CaseAddress } from "../kernel/rows.js";
import { resultTypeOf } from "../kernel/tasks/result.js";
import type { Executed, Guard } from "../runtime/engine.js";
import type { Seen } from "../store/reads/tables.js";
import { Refusal } from "../values/refusal.js";
import { takenOverError } from "./access/taken-over.js";
import { IsFilled, IsStorable } from "./arguments.js";
import type { Context } from "./context.js";
import { citedIn, requireCitable } from "./evidence/citations.js";
import { releaseOf } from "./lookups.js";
import { Json, NULLABLE } from "./types/scalars.js";

/** What an operator gives: the row, and the reason that the audit keeps. */
@ArgsType()
export class OperatorArgs {
  @Field(() => ID) id!: string;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@ArgsType()
export class ResultArgs {
  @Field(() => Json, NULLABLE) result?: unknown;
  @Field(() => [ID], NULLABLE) @IsStorable() evidence?: string[] | null;
}

/** Commits a command in the caller's name. The kernel refuses what has ended with CONFLICT. */
export function execute(
  { engine, access }: Context,
  address: CaseAddress,
  command: Command,
  guard?: Guard,
): Promise<Executed> {
  // A key added after a spread would give each command a hidden class of its own.
  const signed = Object.assign({}, command, { actor: access.subject });
  return engine.execute(access.tenant, address, signed, guard);
}

/** Gives the task as the command left it, or its follow-up. */
export async function executeOnTask(
  context: Context,
  task: Seen<"tasks">,
  command: Command,
  guard?: Guard,
): Promise<Seen<"tasks">> {
  const executing = execute(context, task.address, command, guard);
  const executed = await executing.catch(async (error: unknown) => {
    if (task.isWhole) throw error;
    throw takenOverError(await releaseOf(context, task.release), task, error);
  });
  const row = { ...task, ...executed.task, revised: executed.case.ledger.revised };
  if (task.isWhole) return row;
  // The kernel's row may still name somebody of an earlier party.
  const assignee = command.kind === "assignTask" ? command.assignee : task.assignee;
  return { ...row, assignee };
}

/** See `Claimant`. */
export function freeAt({ assignee, version }: Seen<"tasks">): number | undefined {
  return assignee === null ? version : undefined;
}

/** A result may cite only evidence that the caller stored or may see. */
export async function requireCitableResult(
  context: Context,
  task: Seen<"tasks">,
  result: unknown,
  evidence?: readonly string[] | null,
): Promise<void> {
  const release = await releaseOf(context, task.release);
  const within = citedIn(release.linked, resultTypeOf(release, task), result);
  await requireCitable(context, [...(evidence ?? []), ...within]);
}

export function isConflict(error: unknown): boolean {
  return error instanceof Refusal && error.code === "CONFLICT";
}
