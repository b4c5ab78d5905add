import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  Float,
  ID,
  Int,
  Mutation,
  ObjectType,
  Resolver,
} from "type-graphql";
import { callToolFor } from "../../executors/external-tool.js";
import { requireEverNamed } from "../../ir/names.js";
import type { AttemptEnd } from "../../kernel/commands.js";
import type { Claimed } from "../../runtime/engine.js";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText, quote } from "../../values/text.js";
import type { Fields, Value } from "../../values/value.js";
import { IsFilled, IsStorable, Min } from "../arguments.js";
import { executeOnTask, isConflict, requireCitableResult, ResultArgs } from "../commands.js";
import type { Context } from "../context.js";
import { citedIn, requireCitable } from "../evidence/citations.js";
import { attemptOf, leaseTokenOf, readLease, wasAccepted, type Leased } from "../lease.js";
import { limitExceeded } from "../limit-exceeded.js";
import { releaseOf } from "../lookups.js";
import { DateTime, Json, NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

const DEFAULTS = { limit: 10, leaseSeconds: 60, waitSeconds: 0 };

@ObjectType({ simpleResolvers: true })
class Claim {
  @Field(() => String) leaseToken!: string;
  @Field(() => ID) taskId!: string;
  @Field(() => String) skill!: string;
  @Field(() => Int) skillVersion!: number;
  @Field(() => Int) attempt!: number;
  @Field(() => String) idempotencyKey!: string;
  @Field(() => Json) input!: Value;
  @Field(() => Json, { description: "Those that the task's role reads." }) facts!: Fields;
  @Field(() => DateTime) expiresAt!: number | null;
}

@ArgsType()
class LeaseArgs {
  @Field(() => Int, { ...NULLABLE, defaultValue: DEFAULTS.leaseSeconds })
  @Min(1)
  leaseSeconds?: number | null;
}

@ArgsType()
class ClaimArgs extends LeaseArgs {
  @Field(() => [String], { description: "`Skill`, or `Skill@2` for one version of it." })
  @IsFilled()
  @IsStorable()
  skills!: string[];
  @Field(() => Int, { ...NULLABLE, defaultValue: DEFAULTS.limit })
  @Min(1)
  limit?: number | null;
  @Field(() => Int, { ...NULLABLE, defaultValue: DEFAULTS.waitSeconds })
  @Min(0)
  waitSeconds?: number | null;
}

/** These texts are cleaned rather than refused: recording a failure must not fail. */
@ArgsType()
class FailureArgs {
  @Field(() => String) error!: string;
  @Field(() => String, NULLABLE) code?: string | null;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: true }) retryable?: boolean | null;
  @Field(() => Float, { ...NULLABLE, description: "The next attempt comes no sooner." })
  @Min(0)
  retryAfterMs?: number | null;
}

@Resolver()
export class LeaseResolver {
  @Authorized("work")
  @Mutation(() => [Claim], { description: "Waits up to `waitSeconds` for work." })
  async claimTasks(
    @Ctx() context: Context,
    @Args(() => ClaimArgs) args: ClaimArgs,
  ): Promise<Claim[]> {
    const { engine, access, limits } = context;
    const limit = args.limit ?? DEFAULTS.limit;
    const waitSeconds = args.waitSeconds ?? DEFAULTS.waitSeconds;
    if (limit > limits.page) throw limitExceeded(limits, "page", "tasks in a claim");
    if (waitSeconds > limits.claimWaitSeconds)
      throw limitExceeded(limits, "claimWaitSeconds", "seconds of waiting");
    args.skills.forEach((name, at) => requireSkill(context, name, ["skills", at]));
    const request = {
      skills: args.skills,
      limit,
      leaseMs: leaseMs(context, args),
      waitMs: waitSeconds * 1000,
      worker: access.subject,
    };
    const claimed = await context.whileConnected((signal) =>
      engine.claim(access.tenant, { ...request, signal }),
    );
    // A key that was revoked during the wait is shown nothing, and its leases run out.
    if (claimed.length > 0 && waitSeconds > 0) await context.refresh();
    return claimed.map(claimOf);
  }

  @Authorized("work")
  @Mutation(() => Task)
  async heartbeatTask(
    @Ctx() context: Context,
    @Arg("leaseToken", () => String) leaseToken: string,
    @Args(() => LeaseArgs) args: LeaseArgs,
  ): Promise<Task> {
    const { task, execution } = await readLease(context, leaseToken);
    const lease = { taskId: task.id, token: execution.token, leaseMs: leaseMs(context, args) };
    return new Task(await executeOnTask(context, task, { kind: "heartbeat", ...lease }));
  }

  @Authorized("work")
  @Mutation(() => Task, {
    description:
      "Repeating an accepted call is harmless. A result that fails validation is refused and fails the attempt.",
  })
  async completeTask(
    @Ctx() context: Context,
    @Arg("leaseToken", () => String) leaseToken: string,
    @Args(() => ResultArgs) { result = null, evidence }: ResultArgs,
  ): Promise<Task> {
    const leased = await readLease(context, leaseToken);
    await requireCitableResult(context, leased.task, result, evidence);
    try {
      return new Task(
        await endAttempt(context, leased, { state: "SUCCEEDED", result, evidence: evidence ?? [] }),
      );
    } catch (error) {
      // The kernel forgets a task that has ended, so a repeat is known by the stored execution.
      const stored = isConflict(error) && (await readLease(context, leaseToken));
      if (stored && (await wasAccepted(context, stored, result))) return new Task(stored.task);
      throw error;
    }
  }

  @Authorized("work")
  @Mutation(() => Task)
  async failTask(
    @Ctx() context: Context,
    @Arg("leaseToken", () => String) leaseToken: string,
    @Args(() => FailureArgs) { error, code, retryable, retryAfterMs }: FailureArgs,
  ): Promise<Task> {
    const end: AttemptEnd = {
      state: "FAILED",
      error: cleanText(error),
      code: typeof code === "string" ? cleanText(code, context.limits.keyBytes) : undefined,
      retryable: retryable ?? true,
      retryAfterMs: retryAfterMs ?? undefined,
    };
    return new Task(await endAttempt(context, await readLease(context, leaseToken), end));
  }

  @Authorized("work")
  @Mutation(() => Json, NULLABLE)
  async callTool(
    @Ctx() context: Context,
    @Arg("leaseToken", () => String) leaseToken: string,
    @Arg("tool", () => String) tool: string,
    @Arg("input", () => Json) input: unknown,
  ): Promise<Value> {
    const { engine, access } = context;
    const leased = await readLease(context, leaseToken);
    const { linked } = await releaseOf(context, leased.task.release);
    const { caseId, address } = leased.task;
    const site = { tenant: access.tenant, caseId, address, linked };
    const attempt = await attemptOf(context, linked, leased);
    const fields = linked.find("tool", tool)?.parameters ?? [];
    const evidence = citedIn(linked, { kind: "struct", fields }, input);
    await requireCitable(context, evidence);
    return callToolFor(engine.config, engine.host, site, attempt, { tool, input, evidence });
  }
}

/** A version that is still to come is taken, so that a worker can be started ahead of a deploy. */
function requireSkill({ access }: Context, given: string, path: (string | number)[]): void {
  const [, name] = /^([^@]*)(?:@[1-9]\d*)?$/.exec(given) ?? [];
  if (name === undefined) {
    const message = `${quote(given)} names no skill: write \`Skill\`, or \`Skill@2\` for one version`;
    throw new Refusal("BAD_USER_INPUT", message, path);
  }
  if (access.release) requireEverNamed(access.release, ["skill"], name, path);
}

function leaseMs({ limits }: Context, { leaseSeconds }: LeaseArgs): number {
  const seconds = leaseSeconds ?? DEFAULTS.leaseSeconds;
  if (seconds > limits.leaseSeconds)
    throw limitExceeded(limits, "leaseSeconds", "seconds in a lease");
  return seconds * 1000;
}

function endAttempt(
  context: Context,
  { task, execution }: Leased,
  end: AttemptEnd,
): Promise<Seen<"tasks">> {
  return executeOnTask(context, task, {
    kind: "endAttempt",
    taskId: task.id,
    token: execution.token,
    end,
  });
}

function claimOf({ case: { id }, attempt }: Claimed): Claim {
  return {
    leaseToken: leaseTokenOf(id, attempt),
    ...attempt,
    taskId: globalId("Task", id, attempt.taskId),
    skill: attempt.skill.name,
    input: attempt.task.input,
  };
}
