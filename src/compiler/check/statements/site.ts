import type { Name, Span } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import type { CatalogueEntry } from "../catalogue.js";
import type { Checked } from "../expressions/together.js";
import type { Checker, CheckScope } from "../scope.js";
import type { Capabilities } from "./capabilities.js";
import type { FlowNeeds, Flows } from "./flows.js";
import type { Steps } from "./steps.js";

/** Where a statement stands. */
export type Site =
  WorkflowSite | { readonly in: "rule" | "router" | "schedule"; readonly scope: CheckScope };

/** In a workflow, or in a flow, which runs in one. */
export interface WorkflowSite {
  readonly in: "workflow" | "flow";
  readonly scope: CheckScope;
  readonly definition: CatalogueEntry<"workflow" | "flow">;
  readonly may: Capabilities;
  readonly steps: Steps;
  readonly flows: Flows;
  /** In a flow. */
  readonly needs?: FlowNeeds;
  /** A step around this has an `after`. */
  readonly timed: boolean;
  /** Those of the `each` whose own branch this is. */
  readonly yields?: Yield[] | undefined;
}

/** Its node's value is converted once the type of all the yields is known. */
export interface Yield {
  readonly checked: Checked;
  readonly node: { readonly node: "exit"; readonly kind: "yield"; value: Expression };
}

/** A message or a workflow, which must belong to the given case type. */
export function findForCase<Kind extends "message" | "workflow">(
  name: Name,
  kind: Kind,
  caseType: CatalogueEntry<"case"> | undefined,
  { catalogue, report }: Checker,
): CatalogueEntry<Kind> | undefined {
  const entry = catalogue.find(name, kind);
  report.probeAt(name)?.only((other) => {
    const node = catalogue.get(other)?.node;
    return (
      !caseType ||
      (node !== undefined && "caseType" in node && node.caseType?.text === caseType.name)
    );
  });
  const own = (entry as CatalogueEntry<"message" | "workflow"> | undefined)?.node.caseType.text;
  if (own && caseType && own !== caseType.name && catalogue.get(own)?.node.kind === "case") {
    const hint = "one case reaches another only by a message that a rule publishes";
    report.error("wrong-case", name.span, `${name.text} is for ${own}, not ${caseType.name}`, hint);
  }
  return entry;
}

/** Reports it in a flow with no `for`. */
export function requireCase(toDo: string, span: Span, { context, report }: CheckScope): void {
  if (context.facts) return;
  const message = `${context.description} has no case, so it cannot ${toDo}`;
  report.error("not-available", span, message, "add `for` and the type of case to the flow");
}
