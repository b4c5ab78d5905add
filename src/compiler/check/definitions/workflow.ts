import type { Workflow } from "../../../ir/definition.js";
import { type CatalogueEntry, fieldsOf } from "../catalogue.js";
import { ENDINGS } from "../expressions/workflow-queries.js";
import { checkBlock } from "../statements/block.js";
import { Capabilities, type Staff } from "../statements/capabilities.js";
import { createSite, requireEnd } from "../statements/create-site.js";
import type { Flows } from "../statements/flows.js";
import { bindSlots, type Checker } from "../scope.js";

export function checkWorkflow(
  entry: CatalogueEntry<"workflow">,
  staff: Staff,
  flows: Flows,
  checker: Checker,
): Workflow {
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

  const site = createSite(entry, caseType, { may, staff, flows }, checker);
  bindSlots(slots, site.scope);
  const body = checkBlock(node.body, site);
  may.lookUp(site.scope.unit);
  const [outcome = "OUTCOME"] = outcomes.keys();
  requireEnd(site, `complete ${outcome}`);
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
