import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import { tablesReadBy } from "../../ir/references.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { findCallee } from "../../rules/link.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { TableSource } from "../../rules/tables/table-version.js";
import { remember } from "../../values/per-type.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { found, releaseOf } from "../lookups.js";
import { Deployment, Release } from "../types/release.js";
import { Json, NULLABLE } from "../types/scalars.js";
import { IsFilled, IsStorable } from "../arguments.js";

@InputType()
export class SourceFile {
  @Field(() => String) @IsFilled() @IsStorable() path!: string;
  @Field(() => String) text!: string;
}

@ArgsType()
class DeployArgs {
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) dryRun?: boolean | null;
  @Field(() => String, NULLABLE) commit?: string | null;
  @Field(() => Int, NULLABLE) expectedRelease?: number | null;
}

@ObjectType({ simpleResolvers: true })
export class Evaluation {
  @Field(() => Json, NULLABLE) result!: Value;
  @Field(() => [Int], { description: "The rows that fired, from 1." }) rows!: readonly number[];
}

@Resolver()
export class ReleaseResolver {
  @Authorized("read", "deploy")
  @Query(() => Release, {
    ...NULLABLE,
    description: "The newest release, unless a number is given.",
  })
  async release(
    @Ctx() { store, access }: Context,
    @Arg("number", () => Int, NULLABLE) number?: number | null,
  ): Promise<Release | null> {
    const stored = await store.readRelease(access.tenant, number);
    return stored && new Release(stored);
  }

  @Authorized("read", "role")
  @Costly("queryEvaluations")
  @Query(() => Evaluation, {
    description: "Calls a decision or a function, and changes nothing. A role needs `evaluates`.",
  })
  async evaluate(
    @Ctx() context: Context,
    @Arg("decision", () => String) decision: string,
    @Arg("input", () => Json) input: unknown,
    @Arg("releaseNumber", () => Int, NULLABLE) number?: number | null,
  ): Promise<Evaluation> {
    const { access, engine } = context;
    if (!access.evaluates(decision)) {
      throw new Refusal("FORBIDDEN", "this needs the grant `read`, or a role that `evaluates` it");
    }
    // What it read in another release was not checked against the role.
    if ((number ?? access.release?.number) !== access.release?.number) access.require("read");
    const release = typeof number === "number" ? await releaseOf(context, number) : access.release;
    const { linked } = found(release, "release");
    const tables = await engine.tables.newestOf(access.tenant, tablesOf(linked, decision));
    return evaluateIn(linked, decision, input, engine.now(), tables);
  }

  @Authorized("deploy")
  @Costly("queryRepeats")
  @Mutation(() => Deployment, {
    description:
      "`files` is the whole folder. A compile error is a diagnostic, and nothing is deployed.",
  })
  async deploy(
    @Ctx() context: Context,
    @Arg("files", () => [SourceFile]) files: SourceFile[],
    @Args(() => DeployArgs) { dryRun, commit, expectedRelease }: DeployArgs,
  ): Promise<Deployment> {
    const { tenant, subject: actor } = context.access;
    const done = await context.store.deploy({
      tenant,
      actor,
      files,
      dryRun,
      commit,
      expectedRelease,
    });
    if (done.release) await context.engine.releases.refresh(tenant);
    return { ...done, release: done.release && new Release(done.release) };
  }
}

const tablesOfCallees = new WeakMap<object, string[]>();

/** The tables that a decision or a function reads. */
export function tablesOf(linked: LinkedProgram, name: string): string[] {
  const callee = findCallee(linked, name);
  return remember(tablesOfCallees, callee, () => tablesReadBy(linked.program, callee), callee);
}

export function evaluateIn(
  linked: LinkedProgram,
  name: string,
  input: unknown,
  now: number,
  tables: TableSource,
): Evaluation {
  try {
    return linked.call(name, input, now, tables);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    throw new Refusal("BAD_USER_INPUT", error.message, ["input"]);
  }
}
