import type { Call } from "../../../../grammar/syntax/expression.js";
import type { StatementOf } from "../../../../grammar/syntax/statement.js";
import type { Node } from "../../../ir/node.js";
import { isKind } from "../catalogue.js";
import { headOf } from "../clauses.js";
import { checkExpression, expectType } from "../expressions/check-expression.js";
import { bindingOf } from "../expressions/name.js";
import { checkArguments } from "../expressions/records.js";
import { hasOutcome } from "../expressions/workflow-queries.js";
import { TEXT, UNKNOWN } from "../types.js";
import { checkReturn } from "./call.js";
import { findForCase, type Site } from "./site.js";
import { checkSet } from "./set.js";

type Effect = StatementOf<
  | ("set" | "alert" | "ignore" | "handoff" | "start" | "publish" | "compensate")
  | ("complete" | "fail" | "cancel" | "yield" | "return")
>;

/** The statements that neither wait nor branch. Undefined after an error. */
export function checkEffect(statement: Effect, site: Site): Node | undefined {
  const { scope } = site;
  const node = "effect";
  switch (statement.kind) {
    case "set":
      return checkSet(statement, site);
    case "alert":
      return { node, kind: "alert", text: expectType(statement.value, TEXT, scope) };
    case "ignore":
      return { node, kind: "ignore", why: expectType(statement.value, TEXT, scope) };
    case "handoff":
      return { node, kind: "handoff", ...checkOutcome(statement.call, site) };
    case "compensate":
      scope.known.forgetCase();
      return { node, kind: "compensate" };
    case "start": {
      const { call } = statement;
      const entry = findForCase(call.name, "workflow", scope.context.facts?.entry, scope);
      const input = checkArguments(call, entry?.slots, "parameter", scope);
      return { node, kind: "start", workflow: call.name.text, input };
    }
    case "publish": {
      const { call } = statement;
      const entry = scope.catalogue.find(call.name, "message");
      const payload = checkArguments(call, entry?.slots, "field", scope);
      return { node, kind: "publish", message: call.name.text, payload };
    }
    case "cancel": {
      const { value } = statement;
      if (value.kind !== "name" || bindingOf(value.name.text, scope)) break;
      findForCase(value.name, "workflow", scope.context.facts?.entry, scope);
      return { node, kind: "cancel", workflow: value.name.text };
    }
    default:
  }
  const exit = checkExit(statement as Exit, site);
  scope.known.ended = true;
  return exit;
}

type Exit = StatementOf<"complete" | "fail" | "cancel" | "yield" | "return">;

function checkExit(statement: Exit, site: Site): Node | undefined {
  const { scope } = site;
  if (statement.kind === "complete") return checkComplete(statement, site);
  if (statement.kind === "return")
    return "steps" in site ? checkReturn(statement, site) : undefined;
  if (statement.kind !== "yield") {
    return { node: "exit", kind: statement.kind, why: expectType(statement.value, TEXT, scope) };
  }
  const yields = "steps" in site ? site.yields : undefined;
  const typed = checkExpression(statement.value, scope, yields ? yields[0]?.checked.type : UNKNOWN);
  const node = { node: "exit" as const, kind: "yield" as const, value: typed.ir };
  if (yields) yields.push({ checked: { ...typed, span: statement.value.span }, node });
  else {
    const message = "`yield` can only end a branch of an `each`";
    const hint =
      "it cannot stand in a `remind` block, in a `parallel` or in the `each`'s own timers";
    scope.report.error("misplaced-statement", headOf(statement), message, hint);
  }
  return node;
}

function checkComplete(statement: StatementOf<"complete">, site: Site): Node | undefined {
  const { report } = site.scope;
  const { call } = statement;
  if (site.in !== "workflow") {
    const hint = "write `complete` alone";
    if (call) report.error("unknown-outcome", call.span, "a process has no outcomes", hint);
    return { node: "exit", kind: "finish" };
  }
  if (call) return { node: "exit", kind: "complete", ...checkOutcome(call, site) };
  const [outcome = "OUTCOME"] = site.definition.outcomes.keys();
  const message = "a workflow completes with one of its outcomes";
  report.error("missing-outcome", statement.span, message, `write \`complete ${outcome}\``);
  return undefined;
}

function checkOutcome(call: Call, site: Site) {
  const workflow =
    "steps" in site && isKind(site.definition, ["workflow"]) ? site.definition : undefined;
  if (workflow) hasOutcome(workflow, call.name, site.scope, []);
  const slots = workflow?.outcomes.get(call.name.text)?.slots;
  return { outcome: call.name.text, output: checkArguments(call, slots, "field", site.scope) };
}
