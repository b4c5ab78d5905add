import { splitWorkflow, namesEverOf, unknownName } from "../../ir/names.js";
import type { ReportFilter, CountedSubject } from "../../store/reports/counted.js";
import { SEEN_KINDS } from "../access/events.js";
import { requireName } from "../access/names.js";
import type { Viewpoint } from "../context.js";
import { readFactPath, thoseThatFit } from "../finding/case-filter.js";
import { badInput, noSuchFact } from "../finding/read-where.js";

export interface ReportFilterArgs {
  readonly of: CountedSubject;
  readonly name?: string | null | undefined;
  readonly step?: string | null | undefined;
  readonly process?: string | null | undefined;
  readonly outcome?: string | null | undefined;
  readonly version?: number | null | undefined;
  readonly from?: Date | null | undefined;
  readonly to?: Date | null | undefined;
  readonly groupBy?: string | null | undefined;
}

const WITH_STEPS: readonly CountedSubject[] = ["TASKS", "REVIEWS", "OVERDUE_TASKS"];

/** `nameArgument` is what the field calls `name`. */
export function reportFilter(
  { access, engine }: Pick<Viewpoint, "access" | "engine">,
  args: ReportFilterArgs,
  nameArgument = "name",
): ReportFilter {
  const { of } = args;
  const [name, groupBy] = [args.name ?? undefined, args.groupBy ?? undefined];
  const kind = of === "DECISIONS" ? "decision" : of === "PROCESSES" ? "process" : "workflow";
  requireName(access, kind, name, [nameArgument]);
  requireName(access, "process", args.process);
  if (typeof args.version === "number" && of !== "DECISIONS") {
    throw badInput(["version"], `${of} have no version`);
  }
  if (typeof args.step === "string" && !WITH_STEPS.includes(of)) {
    throw badInput(["step"], `${of} have no step`);
  }
  const [from, to] = [args.from?.getTime() ?? 0, args.to?.getTime() ?? Number.MAX_SAFE_INTEGER];
  if (to < from) throw badInput(["to"], "it is before `from`");
  const definition = name === undefined ? undefined : access.release?.linked.find(kind, name);
  const caseType = definition && "caseType" in definition ? definition.caseType : undefined;
  return {
    of,
    from,
    to,
    now: engine.now(),
    name,
    step: readStep(access, name, args.step ?? undefined),
    process: args.process ?? undefined,
    outcome: args.outcome ?? undefined,
    version: args.version ?? undefined,
    groupBy: groupBy === undefined ? undefined : readGroupBy(access, caseType, groupBy),
    eventKinds: SEEN_KINDS,
  };
}

/** It may be written `WORKFLOW.step`, as elsewhere. */
function readStep(access: Viewpoint["access"], workflow?: string, given?: string) {
  if (given === undefined || !access.release) return given;
  if (workflow === undefined) throw badInput(["step"], "give its workflow as `name` too");
  const steps = namesEverOf(access.release, "step")
    .map(splitWorkflow)
    .flatMap((it) => (it.workflow === workflow ? [it.step, `${it.step}.undo`] : []));
  const step = steps.find((it) => given === it || given === `${workflow}.${it}`);
  if (step !== undefined) return step;
  if (access.readsAll) throw unknownName("step", given, steps, ["step"]);
  requireName(access, "step", given);
  return given;
}

/** A fact that the caller may not read gets the same error as one that does not exist. */
function readGroupBy(access: Viewpoint["access"], caseType: string | undefined, groupBy: string) {
  const linked = access.release?.linked;
  const seen = (linked?.all("case") ?? []).filter(({ name }) => access.seesCaseType(name));
  if (!linked || seen.length === 0) throw badInput(["groupBy"], noSuchFact(groupBy, []));
  // A workflow on a type that is hidden from the caller must seem like one that does not exist.
  const named = seen.filter(({ name }) => name === caseType);
  return thoseThatFit(named.length > 0 ? named : seen, ({ name, fields }) => {
    const readable = fields.filter((field) => access.readsFact(name, field.name));
    return { type: name, path: readFactPath(linked, readable, groupBy, "groupBy") };
  });
}
