import type { Name } from "../../../../grammar/syntax/span.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import type { Flow } from "../../../ir/definition.js";
import { type CatalogueEntry, fieldsOf, isKind } from "../catalogue.js";
import { defined } from "../clauses.js";
import { dependencyOrder, describeCycle } from "../dependency-order.js";
import type { Checker } from "../scope.js";
import { checkBlock } from "../statements/block.js";
import { Capabilities, type Staff } from "../statements/capabilities.js";
import { createSite, requireEnd } from "../statements/create-site.js";
import type { CheckedFlow, FlowNeeds, Flows } from "../statements/flows.js";
import { inherit } from "../unit.js";

/** `it` is never a call's, and `si.error` says why the call `si` has failed. */
const RESERVED = ["it", "error", "errorCode"];

/** Checks each flow once, after those that it calls, and adds it to `flows`. */
export function checkFlows(staff: Staff, flows: Flows, checker: Checker): Flow[] {
  const { catalogue, report } = checker;
  const calls = new Map(catalogue.all("flow").map((entry) => [entry, callsIn(entry, checker)]));
  const order = dependencyOrder(
    calls.keys(),
    (entry) => calls.get(entry)!.keys(),
    (from, to, around) => {
      const message = `${to.name} calls itself: ${describeCycle(around().map(({ name }) => name))}`;
      const hint = "to do something again, use `repeat`";
      report.error("recursion", calls.get(from)!.get(to)!.span, message, hint);
    },
  );
  return order.map((entry) => {
    const flow = checkFlow(entry, staff, flows, checker);
    flows.add(flow);
    return flow.definition;
  });
}

/** The flows that it calls, each with the first place where it does. */
function callsIn(
  { node }: CatalogueEntry<"flow">,
  { catalogue }: Checker,
): Map<CatalogueEntry<"flow">, Name> {
  const calls = new Map<CatalogueEntry<"flow">, Name>();
  walk(node.body, (step) => {
    if (step.kind !== "call") return;
    const called = catalogue.get(step.call.name.text);
    if (called && isKind(called, ["flow"]) && !calls.has(called)) calls.set(called, step.call.name);
  });
  return calls;
}

function checkFlow(
  entry: CatalogueEntry<"flow">,
  staff: Staff,
  flows: Flows,
  checker: Checker,
): CheckedFlow {
  const { name, node, slots, result } = entry;
  const caseType = node.caseType && checker.catalogue.find(node.caseType, "case");
  const may = new Capabilities(undefined, caseType, staff, checker);
  const needs: FlowNeeds = { frozen: new Map() };
  const site = { ...createSite(entry, caseType, { may, staff, flows }, checker), needs };
  const { names } = site.scope;
  for (const reserved of RESERVED) names.reserved.add(reserved);
  const parameterNames = Array.from(
    slots.values(),
    (slot) => names.bind(slot.node.name, slot.field.type, { mayChange: true }).name,
  );
  let canWait = false;
  walk(node.body, (step) => {
    if (!isStep(step)) return;
    canWait ||= site.steps.canWait(step);
    if (!RESERVED.includes(step.name.text)) return;
    const message = `a step of a flow cannot be called \`${step.name.text}\``;
    checker.report.error("reserved-name", step.name.span, message, "choose another name");
  });
  const body = checkBlock(node.body, site);
  inherit(entry.unit);
  requireEnd(site, result ? "return …" : "return");
  const definition: Flow = defined({
    kind: "flow",
    name,
    parameters: fieldsOf(slots),
    caseType: node.caseType?.text,
    result,
    body,
  });
  return { definition, parameterNames, demands: [...may.demands.values()], needs, canWait };
}
