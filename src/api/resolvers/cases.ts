import {
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  Int,
  Mutation,
  Query,
  Resolver,
  Root,
  Subscription,
} from "type-graphql";
import { factsType } from "../../kernel/transition/definition-types.js";
import { IsFilled, IsStorable, UNVALIDATED } from "../arguments.js";
import { caseChanges, changedCase, type CaseChange } from "../case-changes.js";
import { execute } from "../commands.js";
import type { Context } from "../context.js";
import { citedIn, requireCitable } from "../evidence/citations.js";
import { caseConnection } from "../finding/case-connection.js";
import { caseFilter } from "../finding/case-filter.js";
import { addressOf, found, loadCaseAt } from "../lookups.js";
import { PageArgs } from "../paging.js";
import { Case, CaseConnection } from "../types/case.js";
import type { Connection } from "../types/connection.js";
import { InstanceState } from "../types/enums.js";
import { Json, NULLABLE } from "../types/scalars.js";

@ArgsType()
class CaseArgs {
  @Field(() => String) @IsStorable() type!: string;
  @Field(() => [String], { description: "A single key may be given as a string." })
  @IsStorable()
  key!: string[];
}

@ArgsType()
class CaseListArgs extends PageArgs {
  @Field(() => String, NULLABLE) @IsStorable() type?: string | null;
  @Field(() => Json, NULLABLE) facts?: unknown;
  @Field(() => Json, {
    ...NULLABLE,
    description: 'Tests of facts: `{ etd: { lt: "2030-02-01T00:00:00Z" } }`.',
  })
  where?: unknown;
  @Field(() => String, {
    ...NULLABLE,
    description: "The beginnings of words in keys, texts and index values.",
  })
  search?: string | null;
  @Field(() => String, {
    ...NULLABLE,
    description: "A fact. Without it, the newest case is first.",
  })
  orderBy?: string | null;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) descending?: boolean | null;
  @Field(() => [InstanceState], {
    ...NULLABLE,
    description: "It has a process instance in one of these.",
  })
  states?: string[] | null;
  @Field(() => String, {
    ...NULLABLE,
    description: "It has an instance of this, in one of the `states`.",
  })
  @IsStorable()
  process?: string | null;
}

@ArgsType()
class CorrectionArgs extends CaseArgs {
  @Field(() => Json) facts!: unknown;
  @Field(() => Int) expectedVersion!: number;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@Resolver()
export class CaseResolver {
  @Authorized("read", "role")
  @Query(() => Case, NULLABLE)
  async case(
    @Ctx() context: Context,
    @Args(() => CaseArgs) { type, key }: CaseArgs,
  ): Promise<Case | null> {
    const row = await loadCaseAt(context, addressOf(context.access, type, key));
    return row && new Case(row);
  }

  @Authorized("read", "role")
  @Query(() => CaseConnection, {
    description: "`facts` matches cases whose facts equal those given.",
  })
  cases(@Ctx() context: Context, @Args(() => CaseListArgs) args: CaseListArgs): Connection<Case> {
    return caseConnection(context, args, caseFilter(context, args));
  }

  @Authorized("operate")
  @Mutation(() => Case, { description: "Sets the facts that are given, and leaves the others." })
  async correctFacts(
    @Ctx() context: Context,
    @Args(() => CorrectionArgs) { type, key, facts, expectedVersion, reason }: CorrectionArgs,
  ): Promise<Case> {
    const address = addressOf(context.access, type, key);
    const before = found(await loadCaseAt(context, address), "case");
    const linked = context.access.release?.linked;
    const caseType = linked?.find("case", type);
    if (linked && caseType)
      await requireCitable(context, citedIn(linked, factsType(caseType), facts));
    const done = await execute(context, address, {
      kind: "correctFacts",
      facts,
      expectedVersion,
      reason,
    });
    return new Case({ ...before, version: done.case.version, facts: done.case.facts });
  }

  @Subscription(() => Case, {
    description:
      "The case as it is now, and again after it changes. An item is NOT_FOUND when the case stops being the caller's.",
    subscribe: ({ context, args }: { context: Context; args: CaseArgs }) => {
      context.access.require("read", "role");
      return caseChanges(context, args.type, args.key);
    },
  })
  caseChanged(
    @Ctx() context: Context,
    @Root() change: CaseChange,
    @Args(() => CaseArgs, UNVALIDATED) _: CaseArgs,
  ): Promise<Case> {
    return changedCase(context, change);
  }
}
