import { readableFacts } from "../kernel/transition/facts.js";
import type { Attempt } from "../kernel/outcome.js";
import type { Execution, Id } from "../kernel/rows.js";
import { resultTypeOf } from "../kernel/tasks/result.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import { globalId, parseGlobalId, type RowKey } from "../store/global-id.js";
import type { Seen } from "../store/reads/tables.js";
import { fieldOf } from "../values/fields.js";
import { equal } from "../values/equal.js";
import { Refusal } from "../values/refusal.js";
import { batched } from "./batched.js";
import type { Context } from "./context.js";
import { found, releaseOf } from "./lookups.js";

/** An external task and the attempt that a lease token names, which may have ended. */
export interface Leased {
  readonly task: Seen<"tasks">;
  readonly execution: Execution;
}

export function leaseTokenOf(caseId: Id, { taskId, token }: Attempt): string {
  return `${globalId("Task", caseId, taskId)}.${token}`;
}

/** The token itself is what lets a worker see the task, so it is read as by one who sees all. */
const loadAnyTask = batched((keys: readonly RowKey[], { store }, { tenant, memberships }) =>
  store.readRows({ tenant, memberships, readsAll: true }, "tasks", keys),
);

export async function readLease(context: Context, leaseToken: string): Promise<Leased> {
  const [id = ""] = leaseToken.split(".", 1);
  const token = leaseToken.slice(id.length + 1);
  const key = parseGlobalId(id);
  const task = key && (await loadAnyTask(context, key));
  const execution = task?.detail.executions?.find((each) => each.token === token);
  return found(task?.kind === "EXTERNAL" && execution ? { task, execution } : null, "lease");
}

/** Whether the attempt has already ended with this very result. */
export async function wasAccepted(
  context: Context,
  { task, execution }: Leased,
  result: unknown,
): Promise<boolean> {
  if (execution.state !== "SUCCEEDED") return false;
  const release = await releaseOf(context, task.release);
  const type = resultTypeOf(release, task);
  try {
    const given = type ? release.linked.decode(type, result, execution.endedAt ?? 0) : null;
    return equal(given, task.result);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** The attempt as a tool sees it, with the facts that its pinned role reads now. */
export async function attemptOf(
  { store, access }: Context,
  linked: LinkedProgram,
  { task, execution }: Leased,
): Promise<Attempt> {
  if (execution.state !== "RUNNING") throw new Refusal("CONFLICT", "the lease has ended");
  const { facts } = found(await store.readCase(access.tenant, task.address), "case");
  const readable = readableFacts(
    linked.get("role", task.role),
    linked.get("case", task.address.type),
  );
  return {
    task,
    taskId: task.id,
    token: execution.token,
    skill: linked.get("skill", task.skill ?? ""),
    skillVersion: task.detail.skillVersion ?? 1,
    attempt: execution.attempt,
    idempotencyKey: task.detail.idempotencyKey ?? "",
    expiresAt: task.detail.timers?.[0]?.due ?? null,
    facts: Object.fromEntries(readable.map((name) => [name, fieldOf(facts, name)])),
  };
}
