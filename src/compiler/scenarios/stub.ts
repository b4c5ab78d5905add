import type { ScenarioLine } from "../../../grammar/syntax/scenario.js";
import type { Stub } from "../../ir/scenario.js";
import { expectType } from "../check/expressions/check-expression.js";
import { checkCount, constantCount } from "../check/statements/operands.js";
import type { Checker } from "../check/scope.js";
import { DURATION, TEXT, UNKNOWN } from "../check/types.js";
import { stubScope } from "./scopes.js";

export function checkStub(
  line: ScenarioLine & { kind: "stub" },
  checker: Checker,
): Stub | undefined {
  const { catalogue, report } = checker;
  const skill = catalogue.find(line.skill, "skill");
  if (!skill) return undefined;
  const scope = stubScope(checker, skill);
  const { takes, result, fails } = line;
  if (result && !skill.result) {
    const hint = `write \`stub ${skill.name}\` alone`;
    report.error("type-mismatch", result.span, `${skill.name} has no result`, hint);
  }
  const beside = line.waits && (takes ?? result ?? fails?.why);
  if (beside) {
    const hint = `write \`stub ${skill.name} wait\` alone`;
    report.error("type-mismatch", beside.span, "a stub that waits gives nothing", hint);
  }
  const times = fails?.times && constantCount(checkCount(fails.times, "times", scope));
  return {
    kind: "stub",
    skill: skill.name,
    ...(line.waits && { waits: true }),
    ...(takes && { takes: expectType(takes, DURATION, scope) }),
    ...(result && { result: expectType(result, skill.result ?? UNKNOWN, scope) }),
    ...(fails && { fails: { why: expectType(fails.why, TEXT, scope), times } }),
  };
}
