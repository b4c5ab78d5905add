import type * as syntax from "../../../../grammar/syntax/statement.js";
import type { Branch, FanNode } from "../../../ir/node.js";
import { limitName } from "../../../values/limits.js";
import { defined } from "../clauses.js";
import { dependencyOrder, describeCycle } from "../dependency-order.js";
import { checkCondition } from "../expressions/check-expression.js";
import { type Arm, isCasePath } from "../knowledge.js";
import type { CheckScope } from "../scope.js";
import { listOf, TEXT } from "../types.js";
import { uniqueByName } from "../unique.js";
import { checkArm } from "./block.js";
import type { Fanned } from "./fan.js";
import type { WorkflowSite } from "./site.js";
import { constantCount } from "./operands.js";

type Parallel = syntax.StatementOf<"parallel">;

interface CheckedBranch {
  readonly ir: Branch;
  readonly arm: Arm;
  /** All that it needs, directly or not. */
  readonly before: ReadonlySet<CheckedBranch>;
}

export function checkBranches(step: Parallel, join: FanNode["join"], site: WorkflowSite): Fanned {
  const { scope } = site;
  scope.known.forgetCase();
  const { order, needsOf } = orderBranches(step, scope);
  const checked = new Map<syntax.Branch, CheckedBranch>();
  for (const branch of order) {
    const before = new Set<CheckedBranch>();
    // The latest come first, since what they need already covers most of the others.
    const needed = (needsOf.get(branch) ?? []).flatMap((other) => checked.get(other) ?? []);
    for (const other of needed.sort((left, right) => right.before.size - left.before.size)) {
      if (!before.has(other)) for (const earlier of [other, ...other.before]) before.add(earlier);
    }
    checked.set(branch, { ...checkBranch(branch, before, site), before });
  }

  const branches = step.branches.flatMap((branch) => checked.get(branch) ?? []);
  const needed = typeof join === "object" ? constantCount(join.quorum) : join === "any" ? 1 : join;
  if (typeof needed === "number" && needed > step.branches.length) {
    const message = `this join needs more branches than the ${step.branches.length} that it has`;
    scope.report.error("invalid-join", step.join.span, message);
  }
  const { certain, ended } = outlook(
    branches,
    branches.length > scope.limits.parallelBranches ? undefined : needed,
  );
  return {
    over: { kind: "branches", branches: branches.map(({ ir }) => ir) },
    type: listOf(TEXT),
    met: {
      present: certain.flatMap(lasting),
      steps: branches.flatMap(({ arm }) => arm.steps),
      forgotCase: true,
      ended: ended && (needed === "all" || (needed ?? 0) <= branches.length),
    },
  };
}

function checkBranch(
  branch: syntax.Branch,
  before: ReadonlySet<CheckedBranch>,
  site: WorkflowSite,
) {
  const { known } = site.scope;
  return known.explore(undefined, () => {
    for (const earlier of before) {
      const count = earlier.arm.steps.length + earlier.arm.present.length;
      if (!site.scope.catalogue.growth.allows("in sight", count, branch.name.span)) break;
      known.declare(earlier.arm.steps);
      known.assume(lasting(earlier));
    }
    const when = branch.when && checkCondition(branch.when, site.scope);
    const [body, arm] = checkArm(branch.body, when?.whenTrue, site);
    const needs = [...new Set(branch.needs.map(({ text }) => text))];
    return { ir: defined({ name: branch.name.text, needs, when: when?.ir, body }), arm };
  })[0];
}

/** What holds for good once a branch is through. With a `when` it may have been skipped. */
function lasting({ ir, arm }: CheckedBranch): string[] {
  return ir.when ? [] : arm.present.filter((path) => !isCasePath(path));
}

/** The branches that must be through for the join to be met, and whether it never can be. */
function outlook(branches: readonly CheckedBranch[], needed: "all" | number | undefined) {
  const blocks = ({ ir, arm }: CheckedBranch) => arm.ended && !ir.when;
  if (needed === "all") return { certain: branches, ended: branches.some(blocks) };
  if (needed === undefined) return { certain: [], ended: false };
  const able = branches.filter(({ arm, before }) => !arm.ended && ![...before].some(blocks));
  const without = (branch: CheckedBranch) =>
    able.filter((other) => other !== branch && !other.before.has(branch)).length;
  return {
    certain: branches.filter((branch) => without(branch) < needed),
    ended: able.length < needed,
  };
}

function orderBranches({ name, branches }: Parallel, { limits, report }: CheckScope) {
  const byName = uniqueByName(branches, "a branch", report);
  const tooMany = branches[limits.parallelBranches];
  if (tooMany) {
    const message = `a \`parallel\` may have at most ${limits.parallelBranches} branches`;
    const hint = `use \`each\`, or raise ${limitName("parallelBranches")}`;
    report.error("too-many-branches", tooMany.name.span, message, hint);
    return { order: branches, needsOf: new Map<syntax.Branch, syntax.Branch[]>() };
  }
  const needsOf = new Map(
    branches.map((branch) => [
      branch,
      branch.needs.flatMap(({ text, span }) => {
        const needed = byName.get(text);
        if (needed) report.refer(span, needed.name.span);
        else {
          const hint = report.didYouMean(text, () => byName.keys());
          report.error("unknown-name", span, `\`${name.text}\` has no branch \`${text}\``, hint);
        }
        return needed ?? [];
      }),
    ]),
  );
  const order = dependencyOrder(
    branches,
    (branch) => new Set(needsOf.get(branch)),
    (from, to, around) => {
      const { span } = from.needs.find(({ text }) => text === to.name.text) ?? from.name;
      const cycle = describeCycle(around().map((branch) => branch.name.text));
      report.error("needs-cycle", span, `these branches wait for each other: ${cycle}`);
    },
  );
  return { order, needsOf };
}
