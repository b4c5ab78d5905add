import {
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import { isCall } from "../../ir/tree.js";
import { planOf, type WorkflowPlan } from "../../kernel/paths/plan.js";
import type { Load } from "../../store/reads/teamwork.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";
import { loadTask, releaseOf } from "../lookups.js";
import { counted } from "../paging.js";
import { Review } from "../types/review.js";
import { NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

const MOST_GROUPS = 10_000;

@ObjectType({ simpleResolvers: true, description: "What one person has open at one step." })
class Workload implements Load {
  @Field(() => String, { ...NULLABLE, description: "Null for the work that is free." })
  assignee!: string | null;
  @Field(() => String) role!: string;
  @Field(() => String) workflow!: string;
  @Field(() => String) step!: string;
  @Field(() => Int) count!: number;
  @Field(() => Int) overdue!: number;
}

const loadStepDocs = batched(async (releases: readonly number[], { store }, { tenant }) => {
  const read = async (it: number) => [it, await store.readStepDocs(tenant, it)] as const;
  const byRelease = new Map(await Promise.all([...new Set(releases)].map(read)));
  return releases.map((release) => byRelease.get(release)!);
});

@Resolver(() => Task)
export class TeamworkResolver {
  @Authorized("read", "role")
  @Query(() => [Workload], {
    description: "The open reviews and human tasks that the caller sees.",
  })
  async workload(@Ctx() context: Context): Promise<readonly Workload[]> {
    return counted(context, await context.store.countWorkload(context.access, MOST_GROUPS));
  }

  @Query(() => [String], { description: "The roles that the caller's own roles supervise." })
  supervisedRoles(@Ctx() { access }: Context): readonly string[] {
    return access.supervised;
  }

  @FieldResolver(() => String, { ...NULLABLE, description: "The `///` comment on its step." })
  async description(@Ctx() context: Context, @Root() { row }: Task): Promise<string | undefined> {
    const { steps } = planOf(await releaseOf(context, row.release), row.detail.workflow);
    const dot = row.step.lastIndexOf(".");
    const caller = dot < 0 ? undefined : steps.get(row.step.slice(0, dot))?.at;
    const definition = caller && isCall(caller) ? caller.over.flow : row.detail.workflow;
    if (!steps.has(row.step)) return undefined;
    const docs = await loadStepDocs(context, row.release);
    return docs.find((it) => it.definition === definition && it.step === row.step.slice(dot + 1))
      ?.doc;
  }

  @FieldResolver(() => Review, {
    ...NULLABLE,
    description: "For a review or a human task: the rejection after which the work has come back.",
  })
  async sentBackBy(@Ctx() context: Context, @Root() { row }: Task): Promise<Review | null> {
    if (row.kind !== "HUMAN" && row.kind !== "REVIEW") return null;
    const plan = planOf(await releaseOf(context, row.release), row.detail.workflow);
    const own = branchesAround(plan, row.step, row.detail.branch ?? []);
    const rejections = await context.store.readRejections(context.access.tenant, row);
    const last = rejections.find(({ step, branch }) =>
      branchesAround(plan, step, branch ?? []).every((it) => own.includes(it)),
    );
    return last ? Review.of(await loadTask(context, { caseId: row.caseId, id: last.id })) : null;
  }
}

/** The branches of each `parallel` and `each` in which a task stands, whatever its round. */
function branchesAround({ steps, positions }: WorkflowPlan, step: string, keys: readonly string[]) {
  const left = [...keys];
  return (steps.get(step)?.within ?? []).flatMap((id) => {
    const node = positions.get(id)?.at;
    if (!node) return id;
    const isEach = node.node === "fan" && node.over.kind === "items";
    const key = isEach || node.node === "loop" ? left.shift() : undefined;
    return isEach ? `${id} ${key}` : [];
  });
}
