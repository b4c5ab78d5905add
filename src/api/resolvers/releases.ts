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
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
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

  @Authorized("read")
  @Costly("queryEvaluations")
  @Query(() => Evaluation, { description: "Calls a decision or a function, and changes nothing." })
  async evaluate(
    @Ctx() context: Context,
    @Arg("decision", () => String) decision: string,
    @Arg("input", () => Json) input: unknown,
    @Arg("releaseNumber", () => Int, NULLABLE) number?: number | null,
  ): Promise<Evaluation> {
    const release =
      typeof number === "number" ? await releaseOf(context, number) : context.access.release;
    return evaluateIn(found(release, "release").linked, decision, input, context.engine.now());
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

export function evaluateIn(
  linked: LinkedProgram,
  name: string,
  input: unknown,
  now: number,
): Evaluation {
  try {
    return linked.call(name, input, now);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    throw new Refusal("BAD_USER_INPUT", error.message, ["input"]);
  }
}
