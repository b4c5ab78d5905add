import { Args, ArgsType, Authorized, Ctx, Field, Int, Query, Resolver } from "type-graphql";
import type { SeenCase } from "../../store/reads/cases.js";
import type { ReportFilter, CountedSubject } from "../../store/reports/counted.js";
import type { Breakdown, Dimension } from "../../store/reports/read-report.js";
import { isStorable } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { namesSeen } from "../access/names.js";
import { CASES } from "../answers/budgeted-reads.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { badInput } from "../finding/read-where.js";
import { limitExceeded } from "../limit-exceeded.js";
import { counted, keysetConnection, type KeysetSource } from "../paging.js";
import { reportFilter } from "../reports/report-filter.js";
import { Case, CaseConnection } from "../types/case.js";
import type { Connection } from "../types/connection.js";
import {
  Durations,
  ReportDimension,
  ReportName,
  ReportRow,
  ReportSubject,
} from "../types/report.js";
import { DateTime, Json, NULLABLE } from "../types/scalars.js";

@ArgsType()
class SharedArgs {
  @Field(() => String, NULLABLE) @IsStorable() step?: string | null;
  @Field(() => DateTime, NULLABLE) from?: Date | null;
  @Field(() => DateTime, { ...NULLABLE, description: "It is not itself in the period." })
  to?: Date | null;
  @Field(() => String, { ...NULLABLE, description: "A fact, or `fact.field`." })
  @IsStorable()
  groupBy?: string | null;
}

@ArgsType()
class DurationArgs extends SharedArgs {
  @Field(() => String) @IsStorable() workflow!: string;
}

@ArgsType()
class FilterArgs extends SharedArgs {
  @Field(() => ReportSubject) of!: CountedSubject;
  @Field(() => String, { ...NULLABLE, description: "Of a workflow, a process or a decision." })
  @IsStorable()
  name?: string | null;
  @Field(() => String, NULLABLE) @IsStorable() process?: string | null;
  @Field(() => String, NULLABLE) @IsStorable() outcome?: string | null;
  @Field(() => Int, { ...NULLABLE, description: "Of a decision." }) version?: number | null;
}

@ArgsType()
class ReportArgs extends FilterArgs {
  @Field(() => [ReportDimension], NULLABLE) by?: Dimension[] | null;
  @Field(() => [DateTime], {
    ...NULLABLE,
    description: "When each begins, in order. What ended before the first is left out.",
  })
  periods?: Date[] | null;
}

@ArgsType()
class ReportCaseArgs extends FilterArgs {
  @Field(() => Json, { ...NULLABLE, description: "With `groupBy`: that of a row, or null." })
  group?: unknown;
  @Field(() => Int, { ...NULLABLE, defaultValue: 50 }) first?: number | null;
  @Field(() => String, NULLABLE) after?: string | null;
}

@Resolver()
export class ReportResolver {
  @Authorized("read", "role")
  @Query(() => [Durations], {
    description:
      "Of what ended in the period. With no step, of whole workflow instances. `groupBy` is a fact.",
  })
  durations(
    @Ctx() context: Context,
    @Args(() => DurationArgs) { workflow: name, step, from, to, groupBy }: DurationArgs,
  ): Promise<readonly Durations[]> {
    const of = typeof step === "string" ? "TASKS" : "WORKFLOWS";
    const filter = reportFilter(context, { of, name, step, from, to, groupBy }, "workflow");
    return readRows(context, filter, { by: [], periods: [] });
  }

  @Authorized("read", "role")
  @Query(() => [ReportRow], { description: "Counts and times of what ended in the period." })
  async report(
    @Ctx() context: Context,
    @Args(() => ReportArgs) args: ReportArgs,
  ): Promise<ReportRow[]> {
    const { limits, access } = context;
    const periods = (args.periods ?? []).map((it) => it.getTime());
    if (periods.length > limits.reportRows) throw limitExceeded(limits, "reportRows", "periods");
    if (periods.some((start, at) => at > 0 && start <= periods[at - 1]!)) {
      throw badInput(["periods"], "each must begin after the one before it");
    }
    const filter = reportFilter(context, args);
    const from = Math.max(filter.from, periods[0] ?? 0);
    const rows = await readRows(context, { ...filter, from }, { by: args.by ?? [], periods });
    return rows.map((row) => (access.readsAll ? row : { ...row, releaseNumber: null }));
  }

  @Authorized("read", "role")
  @Query(() => CaseConnection, { description: "The cases behind a report's row, newest first." })
  reportCases(
    @Ctx() context: Context,
    @Args(() => ReportCaseArgs) args: ReportCaseArgs,
  ): Connection<Case> {
    const { store, access } = context;
    const filter = { ...reportFilter(context, args), group: readGroup(args) };
    const source: KeysetSource<SeenCase> = {
      kind: CASES,
      async read({ after, limit }, reading) {
        const cases: SeenCase[] = [];
        // A replica may name cases that have since been pruned, or have changed hands.
        for (let before = after?.id ?? Number.MAX_SAFE_INTEGER; ;) {
          const ids = await store.findCasesBehind(access, filter, { before, limit });
          const read = await store.readCasesById(access, ids, reading);
          cases.push(...read.filter((it) => it !== null));
          if (ids.length < limit || cases.length >= limit) return cases;
          before = ids.at(-1)!;
        }
      },
      count: () => store.countCasesBehind(access, filter),
    };
    return keysetConnection(context, args, source, (row) => new Case(row));
  }

  @Authorized("read", "role")
  @Query(() => [ReportName], { description: "What the caller can report on, as `name`." })
  reportNames(@Ctx() { access }: Context): ReportName[] {
    const { release } = access;
    if (!release) return [];
    return (["workflow", "process", "decision"] as const).flatMap((kind) => {
      const seen = namesSeen(access, release, kind);
      return release.linked
        .all(kind)
        .filter(({ name }) => access.readsAll || seen.includes(name))
        .map((it) => ({ kind, name: it.name, caseType: "caseType" in it ? it.caseType : null }));
    });
  }
}

async function readRows(context: Context, filter: ReportFilter, breakdown: Breakdown) {
  const { store, access, limits } = context;
  const rows = await store.readReport(access, filter, breakdown, limits.reportRows + 1);
  if (rows.length <= limits.reportRows) return counted(context, rows);
  const what = "rows in a report: choose a shorter period, or a fact with fewer values";
  throw limitExceeded(limits, "reportRows", what);
}

function readGroup({ group, groupBy }: ReportCaseArgs): Value | undefined {
  if (group === undefined || (group === null && typeof groupBy !== "string")) return undefined;
  if (typeof groupBy !== "string") throw badInput(["group"], "it needs a `groupBy`");
  const isScalar =
    typeof group === "string" ? isStorable(group) : group === null || typeof group !== "object";
  if (!isScalar) throw badInput(["group"], "it must be the `group` of a report's row");
  return group as Value;
}
