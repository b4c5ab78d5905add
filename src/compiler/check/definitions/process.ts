import type * as syntax from "../../../../grammar/syntax/definition.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Process, Rule, Trigger } from "../../../ir/definition.js";
import type { Type } from "../../../values/type.js";
import { type CatalogueEntry, fieldsOf } from "../catalogue.js";
import { defined } from "../clauses.js";
import { checkCondition, expectType } from "../expressions/check-expression.js";
import { type FindWorkflow, hasOutcome, workflowForms } from "../expressions/workflow-queries.js";
import { checkBlock } from "../statements/block.js";
import { findForCase } from "../statements/site.js";
import {
  type Checker,
  createScope,
  type ExpressionContext,
  type CheckScope,
  type Typed,
} from "../scope.js";
import { forbidTables } from "../table-reads.js";
import { INSTANT, optionalOf, structOf, TEXT, UNKNOWN } from "../types.js";
import { uniqueByName } from "../unique.js";
import { describeNow, inherit } from "../unit.js";
import { series, ticked } from "../wording.js";

const PROCESS: Typed = {
  ir: {
    op: "record",
    fields: [{ name: "startedAt", value: { op: "query", ask: { for: "startedAt" } } }],
  },
  type: structOf({ startedAt: INSTANT }),
};

/** The outcomes of each workflow that a process's rules speak of. */
type Mentions = Map<CatalogueEntry<"workflow">, Set<string>>;

export function checkProcess({ name, node }: CatalogueEntry<"process">, checker: Checker): Process {
  const { catalogue, report } = checker;
  const facts = { entry: catalogue.find(node.caseType, "case") };
  const mentions: Mentions = new Map();
  const findWorkflow: FindWorkflow = (workflow, outcome) => {
    const entry = findForCase(workflow, "workflow", facts.entry, checker);
    if (entry && outcome) mentions.set(entry, (mentions.get(entry) ?? new Set()).add(outcome.text));
    return entry;
  };
  const context: ExpressionContext = {
    description: "a process",
    facts,
    values: new Map([["process", PROCESS]]),
    forms: new Map(workflowForms(findWorkflow)),
  };

  const policy = node.onFailure;
  if (policy && policy.text !== "hold" && policy.text !== "fail") {
    const message = `a process's policy is \`hold\` or \`fail\`, not \`${policy.text}\``;
    report.error("invalid-policy", policy.span, message);
  }
  const named = node.rules.flatMap((rule) => (rule.name ? { name: rule.name } : []));
  uniqueByName(named, "a rule", report);
  if (named.length === node.rules.length) {
    const hint = "add `begin on Message { … }`";
    report.error("missing-begin", node.name.span, `nothing begins ${name}`, hint);
  }

  const errors = report.errorCount;
  const begins = new Map<string, number>();
  const rules = node.rules.map((rule) => {
    const checked = checkRule(rule, findWorkflow, createScope(checker, context));
    if (checked.trigger.on !== "begin") return checked;
    const count = (begins.get(checked.name) ?? 0) + 1;
    begins.set(checked.name, count);
    return count === 1 ? checked : { ...checked, name: `${checked.name} ${count}` };
  });
  if (report.errorCount === errors) warnOfUnhandled(node.name, mentions, checker);
  const onFailure = policy?.text === "fail" ? "fail" : "hold";
  return { kind: "process", name, caseType: node.caseType.text, onFailure, rules };
}

function checkRule(rule: syntax.Rule, findWorkflow: FindWorkflow, scope: CheckScope): Rule {
  const { trigger, as } = checkTrigger(rule, findWorkflow, scope);
  if (trigger.on === "instant") reportClock("at", scope);
  const when = rule.when && checkCondition(rule.when, scope);
  if (trigger.on === "condition") reportClock("when", scope);
  scope.known.assume(when?.whenTrue);
  const body = checkBlock(rule.body, { in: "rule", scope });
  const name = rule.name?.text ?? `begin ${"message" in trigger ? trigger.message : ""}`;
  return defined({ name, trigger, as, when: when?.ir, body });
}

function checkTrigger(
  { name, trigger }: syntax.Rule,
  findWorkflow: FindWorkflow,
  scope: CheckScope,
): { trigger: Trigger; as?: string | undefined } {
  if (trigger.kind === "when") return { trigger: { on: "condition" } };
  if (trigger.kind === "at") {
    return { trigger: { on: "instant", at: expectType(trigger.at, optionalOf(INSTANT), scope) } };
  }
  const { subject, outcome } = trigger;
  const bind = (type: Type) => trigger.as && scope.names.bindAs(trigger.as, type).name;
  if (!outcome) {
    if (name) scope.catalogue.offer(subject, "workflow");
    const message = findForCase(subject, "message", scope.context.facts?.entry, scope);
    const as = bind(message ? { kind: "record", name: message.name } : UNKNOWN);
    return { trigger: { on: name ? "message" : "begin", message: subject.text }, as };
  }
  if (!name) {
    const message = "a process begins on a message, not on an outcome";
    scope.report.error("invalid-trigger", subject.span, message, "make this a `rule`");
  }
  const workflow = findWorkflow(subject, outcome);
  const slots = workflow?.outcomes.get(outcome.text)?.slots;
  const isKnown = workflow && hasOutcome(workflow, outcome, scope);
  const type: Type = slots
    ? { kind: "struct", fields: fieldsOf(slots) }
    : structOf({ reason: TEXT });
  const as = bind(isKnown ? type : UNKNOWN);
  return { trigger: { on: "outcome", workflow: subject.text, outcome: outcome.text }, as };
}

/** A condition or an instant is looked at when the case changes, and not as time passes. */
function reportClock(word: "when" | "at", { unit, report }: CheckScope): void {
  inherit(unit);
  if (word === "when") forbidTables(unit, "a `when` trigger", report);
  if (!unit.now) return;
  const { span } = unit.now;
  if (word === "when") {
    const message = `a \`when\` rule may not depend on ${describeNow(unit.now)}`;
    report.error("when-reads-now", span, message, "to act at a time, write `at instant when …`");
  } else {
    const message = `this instant moves with every change, as it depends on ${describeNow(unit.now)}`;
    report.warn("at-reads-now", span, message, "count from `process.startedAt`, or from a fact");
  }
}

function warnOfUnhandled(process: Name, mentions: Mentions, { report }: Checker): void {
  for (const [workflow, mentioned] of mentions) {
    const others = [...workflow.outcomes.keys()].filter((outcome) => !mentioned.has(outcome));
    if (others.length === 0 || others.length === workflow.outcomes.size) continue;
    report.warn(
      "unhandled-outcome",
      process.span,
      `${process.text} mentions some outcomes of ${workflow.name}, but not ${series(ticked(others), "or")}`,
      `add \`rule name on ${workflow.name}.${others[0]} { … }\`, so that the case does not stall there`,
    );
  }
}
