import type { Call } from "../../../../grammar/syntax/expression.js";
import type { Name, Span } from "../../../../grammar/syntax/span.js";
import type { StatementOf } from "../../../../grammar/syntax/statement.js";
import type { Expression } from "../../../ir/expression.js";
import type { DoNode, Listener, SkillCall } from "../../../ir/node.js";
import type { Type } from "../../../values/type.js";
import { defined, type Clauses } from "../clauses.js";
import { checkCondition, checkExpression, expectType } from "../expressions/check-expression.js";
import { checkArguments } from "../expressions/records.js";
import type { CheckScope } from "../scope.js";
import { forbidTables, withoutTables } from "../table-reads.js";
import { BOOL, INSTANT, optionalOf, structOf, TEXT, UNKNOWN, widened } from "../types.js";
import { createUnit, describeNow, inherit } from "../unit.js";
import type { Capabilities } from "./capabilities.js";
import { findForCase, requireCase, type WorkflowSite } from "./site.js";
import { checkEvidence, checkKey, checkMoment } from "./operands.js";

const RECEIPT = structOf({ id: TEXT, receipt: optionalOf(TEXT) });

export type DoStep = StatementOf<"task" | "wait" | "wait until" | "review" | "send" | "sleep">;

/** What a step does, and the type of its result. */
export function checkAction(
  step: DoStep,
  clauses: Clauses,
  { scope, may, steps }: WorkflowSite,
): Pick<DoNode, "action" | "type"> {
  const idempotency = checkKey(clauses.value("idempotency"), scope);
  switch (step.kind) {
    case "task": {
      const { type, ...call } = checkSkillCall(step.call, may, scope);
      const [retry, timeoutMs] = [clauses.retry(), clauses.milliseconds("timeout")];
      return { action: defined({ kind: "task", ...call, retry, timeoutMs, idempotency }), type };
    }
    case "wait": {
      const { type, ...listener } = checkListener(step.message, clauses, scope);
      return { action: steps.withTokenDepth(step, { kind: "wait" as const, ...listener }), type };
    }
    case "wait until":
      return { action: { kind: "until", condition: checkUntil(step, scope) }, type: INSTANT };
    case "review": {
      const candidate = checkExpression(step.value, scope);
      const type = widened(candidate.type);
      const evidence = clauses.value("evidence");
      const others = clauses.all("by other than").flatMap(({ names }) => names);
      const action = defined({
        kind: "review",
        candidate: candidate.ir,
        evidence: evidence && checkEvidence(evidence, scope),
        otherThan: others.filter((name) => steps.findDecided(name, scope)).map(({ text }) => text),
        ensure: whileOpen(type, step.name.span, scope, () =>
          withoutTables(scope, "an `ensure`", (inner) => clauses.ensure(inner, "it")),
        ),
      });
      return { action, type };
    }
    case "send": {
      const { name } = step.call;
      const channel = scope.catalogue.find(name, "channel");
      if (channel) may.send(name);
      scope.report.probeAt(name)?.only((other) => may.maySend(other));
      const to = clauses.value("to");
      const action = defined({
        kind: "send",
        channel: name.text,
        payload: checkArguments(step.call, channel?.slots, "parameter", scope),
        to: to && expectType(to, TEXT, scope),
        await: clauses.has("await"),
        idempotency,
      });
      return { action, type: RECEIPT };
    }
    case "sleep":
      return { action: { kind: "sleep", until: checkMoment(step, scope) }, type: INSTANT };
  }
}

/** The condition is looked at when a fact changes, and not as time passes. */
function checkUntil(
  { name, condition, equals }: StatementOf<"wait until">,
  outer: CheckScope,
): Expression {
  const { report, known } = outer;
  if (equals) {
    const hint = `to wait for a condition, write \`wait ${name.text} until …\``;
    report.error("wait-needs-until", equals, "`wait … =` takes the name of a message", hint);
  }
  const scope = { ...outer, unit: createUnit("") };
  const [{ ir }] = known.explore(undefined, () => {
    known.forgetCase();
    return checkCondition(condition, scope);
  });
  inherit(scope.unit);
  forbidTables(scope.unit, "`until`", report);
  const { now } = scope.unit;
  if (now) {
    const message = `\`until\` may not depend on ${describeNow(now)}`;
    report.error(
      "until-reads-now",
      now.span,
      message,
      "to wait for a time, use `sleep` or `after`",
    );
  }
  return ir;
}

export function checkSkillCall(
  call: Call,
  may: Capabilities,
  scope: CheckScope,
): SkillCall & { type: Type } {
  const entry = scope.catalogue.find(call.name, "skill");
  may.run(call.name);
  scope.report.probeAt(call.name)?.only((skill) => may.mayRun(skill));
  const input = checkArguments(call, entry?.slots, "parameter", scope);
  return { skill: call.name.text, input, type: entry ? (entry.result ?? BOOL) : UNKNOWN };
}

export function checkListener(
  message: Name,
  clauses: Clauses,
  scope: CheckScope,
): Listener & { type: Type } {
  requireCase("wait for a message", message.span, scope);
  const entry = findForCase(message, "message", scope.context.facts?.entry, scope);
  const type: Type = entry ? { kind: "record", name: entry.name } : UNKNOWN;
  const [where, thread] = [clauses.value("where"), clauses.value("thread")];
  return defined({
    message: message.text,
    where: where && whileOpen(type, message.span, scope, () => checkCondition(where, scope).ir),
    thread: thread && expectType(thread, optionalOf(TEXT), scope),
    type,
  });
}

/** Checks what is evaluated for an `it` that comes later, by when the facts may have changed. */
function whileOpen<Result>(it: Type, span: Span, scope: CheckScope, check: () => Result): Result {
  return scope.names.within(() => {
    scope.names.bindAs({ text: "it", span }, it);
    return scope.known.explore(undefined, () => {
      scope.known.forgetCase();
      return check();
    })[0];
  });
}
