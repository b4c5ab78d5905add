import type { Workflow } from "../../../ir/definition.js";
import { type Entry, fieldsOf } from "../catalogue.js";
import { ENDINGS } from "../expressions/workflow-queries.js";
import { checkBlock } from "../statements/block.js";
import { Capabilities, type Staff } from "../statements/capabilities.js";
import type { WorkflowSite } from "../statements/site.js";
import { Steps } from "../statements/steps.js";
import { bindSlots, type Checker, createScope, type ExpressionContext } from "../scope.js";

export function checkWorkflow(entry: Entry<"workflow">, staff: Staff, checker: Checker): Workflow {
  const { name, node, slots, outcomes } = entry;
  const { catalogue, report } = checker;
  const caseType = catalogue.find(node.caseType, "case");
  const may = new Capabilities(node.owner, caseType, staff, checker);
  may.ownWorkflow(node.owner);
  for (const outcome of outcomes.values()) {
    if (!ENDINGS.includes(outcome.name.text)) continue;
    const message = `every workflow already has \`${outcome.name.text}\``;
    report.error("reserved-name", outcome.name.span, message, "choose another name");
  }

  const steps = new Steps(entry, staff, report);
  const context: ExpressionContext = {
    description: "a workflow",
    facts: {
      entry: caseType,
      read: (fact, use) => may.read(fact, use),
      mayRead: (fact) => may.mayRead(fact),
    },
    forms: steps.forms(),
    explain: (unseen) => catalogue.growth.isExhausted || steps.explain(unseen),
  };
  const scope = createScope(checker, context);
  for (const step of steps.names()) scope.names.reserved.add(step);
  bindSlots(slots, scope);
  const site: WorkflowSite = { in: "workflow", scope, workflow: entry, may, steps, timed: false };
  const body = checkBlock(node.body, site);
  may.lookUp(scope.unit);
  if (!scope.known.ended) {
    const { span } = node.body;
    const [outcome = "OUTCOME"] = outcomes.keys();
    report.error(
      "missing-end",
      { ...span, start: span.end - 1 },
      `a path through ${name} gets here without ending`,
      `end it with \`complete ${outcome}\` or \`fail "why"\``,
    );
  }
  return {
    kind: "workflow",
    name,
    parameters: fieldsOf(slots),
    caseType: node.caseType.text,
    owner: node.owner.text,
    onFailure: node.onFailure?.text ?? "hold",
    outcomes: Array.from(outcomes, ([text, { slots }]) => ({
      name: text,
      fields: fieldsOf(slots),
    })),
    body,
  };
}
