import type { Name } from "../../../../grammar/syntax/span.js";
import type { StatementOf } from "../../../../grammar/syntax/statement.js";
import type { ExitNode, FanNode, FlowCall } from "../../../ir/node.js";
import { nameInCall } from "../../../ir/step-names.js";
import { describeType } from "../../../values/describe-type.js";
import type { CatalogueEntry } from "../catalogue.js";
import { type Clauses, defined, headOf } from "../clauses.js";
import { checkExpression, expectType } from "../expressions/check-expression.js";
import { checkArguments } from "../expressions/records.js";
import type { CheckScope } from "../scope.js";
import { BOOL, UNKNOWN } from "../types.js";
import { warnOfFrozenList } from "./follow.js";
import { checkHandlers, checkTimes } from "./handlers.js";
import { argumentOf } from "./inline-flow.js";
import type { WorkflowSite } from "./site.js";
import { succeed } from "./step.js";

export function checkCall(
  step: StatementOf<"call">,
  clauses: Clauses,
  site: WorkflowSite,
): FanNode {
  const { scope } = site;
  const entry = findFlow(step.call.name, scope);
  const over = checkCalled(step, entry, site);
  const type = entry ? (entry.result ?? BOOL) : UNKNOWN;
  const times = checkTimes(clauses, scope);
  scope.known.forgetCase();
  const { timers, onFailure, arms } = checkHandlers(step, clauses, times, [], site);
  const [, succeeded] = scope.known.explore(undefined, () => succeed(step, type, scope));
  scope.known.merge([succeeded, ...arms]);
  const name = step.name.text;
  return defined({ node: "fan", name, type, join: "all", keep: false, over, timers, onFailure });
}

/** A flow with a `for` can be called only where there is a case of that type. */
function findFlow(
  name: Name,
  { catalogue, context, report }: CheckScope,
): CatalogueEntry<"flow"> | undefined {
  const fits = (other: string) => {
    const node = catalogue.get(other)?.node;
    const wanted = node?.kind === "flow" && node.caseType?.text;
    if (!wanted || catalogue.get(wanted)?.node.kind !== "case") return true;
    return context.facts !== undefined && (context.facts.entry?.name ?? wanted) === wanted;
  };
  const entry = catalogue.find(name, "flow");
  report.probeAt(name)?.only(fits);
  if (!entry || fits(entry.name)) return entry;
  const wanted = entry.node.caseType!.text;
  const [here, hint] = context.facts
    ? [`not ${context.facts.entry!.name}`, "a flow with no `for` fits any case"]
    : ["and this flow has no case", `add \`for ${wanted}\` to this flow`];
  report.error("wrong-case", name.span, `${name.text} is for ${wanted}, ${here}`, hint);
  return entry;
}

function checkCalled(
  { name, call }: StatementOf<"call">,
  entry: CatalogueEntry<"flow"> | undefined,
  site: WorkflowSite,
): FlowCall {
  const { scope, flows } = site;
  const { fields } = checkArguments(call, entry?.slots, "parameter", scope);
  const flow = entry && flows.get(entry.name);
  if (!flow) return { kind: "call", flow: call.name.text, arguments: [], body: [] };
  scope.unit.uses.set(entry.unit, call.name.span);
  site.may.call(call.name, flow.demands);
  const given = fields.map(({ value }, index) => {
    const parameter = flow.parameterNames[index]!;
    const each = flow.needs.frozen.get(parameter);
    if (each) warnOfFrozenList(nameInCall(name.text, each), value, call.span, site);
    const { type } = flow.definition.parameters[index]!;
    return argumentOf(name.text, { name: parameter, type, value });
  });
  const body = flows.expand(name, entry.name, given);
  return { kind: "call", flow: entry.name, arguments: given, body };
}

/** A flow with no result gives `true`, as a skill with none does. */
export function checkReturn(statement: StatementOf<"return">, site: WorkflowSite): ExitNode {
  const { scope } = site;
  const { name, result } = site.definition;
  const { value } = statement;
  if (result && value) {
    return { node: "exit", kind: "return", value: expectType(value, result, scope) };
  }
  if (result) {
    const message = `${name} returns ${describeType(result)}, so \`return\` needs a value`;
    scope.report.error("type-mismatch", headOf(statement), message);
  } else if (value) {
    const { type } = checkExpression(value, scope);
    const hint = `write \`return\` alone, or add \`-> ${describeType(type)}\` to the flow`;
    scope.report.error("type-mismatch", value.span, `${name} has no result`, hint);
  }
  return { node: "exit", kind: "return", value: { op: "literal", value: true } };
}
