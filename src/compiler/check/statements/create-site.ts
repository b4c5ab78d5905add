import type { CatalogueEntry } from "../catalogue.js";
import { type Checker, createScope, type ExpressionContext } from "../scope.js";
import type { Capabilities, Staff } from "./capabilities.js";
import type { Flows } from "./flows.js";
import type { WorkflowSite } from "./site.js";
import { Steps } from "./steps.js";

/** The site of the first statement of a workflow or a flow. Its parameters are yet to be bound. */
export function createSite(
  definition: WorkflowSite["definition"],
  caseType: CatalogueEntry<"case"> | undefined,
  { may, staff, flows }: { may: Capabilities; staff: Staff; flows: Flows },
  checker: Checker,
): WorkflowSite {
  const { node, unit } = definition;
  const steps = new Steps(definition, staff, flows, checker.report);
  const context: ExpressionContext = {
    description: node.caseType ? `a ${node.kind}` : "a flow with no `for`",
    facts: node.caseType && {
      entry: caseType,
      read: (fact, use) => may.read(fact, use),
      mayRead: (fact) => may.mayRead(fact),
    },
    forms: steps.forms(),
    explain: (unseen) => checker.catalogue.growth.isExhausted || steps.explain(unseen),
  };
  const scope = createScope(checker, context, unit);
  for (const step of steps.names()) scope.names.reserved.add(step);
  return { in: node.kind, scope, definition, may, steps, flows, timed: false };
}

/** Reports it if a path comes out of the body that has just been checked. */
export function requireEnd({ definition, scope }: WorkflowSite, ending: string): void {
  if (scope.known.ended) return;
  const { span } = definition.node.body;
  scope.report.error(
    "missing-end",
    { ...span, start: span.end - 1 },
    `a path through ${definition.name} gets here without ending`,
    `end it with \`${ending}\` or \`fail "why"\``,
  );
}
