import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import type { CatalogueEntry } from "../catalogue.js";
import { declaredChoices, plainChoices } from "../choices.js";
import { FAULTY, type Form, type CheckScope } from "../scope.js";
import { BOOL, INT } from "../types.js";

/** How a workflow ends other than by an outcome that it declares. */
export const ENDINGS = ["failed", "cancelled"];

/** Finds a workflow that may be named here, or reports why not. */
export type FindWorkflow = (name: Name, outcome?: Name) => CatalogueEntry<"workflow"> | undefined;

/** `reached`, `times` and `running`, for a process's rules and for scenarios. */
export function workflowForms(find: FindWorkflow): [string, Form][] {
  const times = (call: syntax.Call, scope: CheckScope): Expression | undefined => {
    const [argument, extra] = call.args.map(({ value }) => value);
    if (argument?.kind === "name") scope.catalogue.offer(argument.name, "workflow");
    if (argument?.kind !== "field" || argument.of.kind !== "name" || extra) {
      return reportForm(call, "one outcome", "WORKFLOW.OUTCOME", scope);
    }
    const entry = find(argument.of.name, argument.name);
    if (!entry || !hasOutcome(entry, argument.name, scope)) return undefined;
    return {
      op: "query",
      ask: { for: "times", workflow: entry.name, outcome: argument.name.text },
    };
  };
  const timesForm: Form = (call, scope) => {
    const ir = times(call, scope);
    return ir ? { ir, type: INT } : FAULTY;
  };
  const reachedForm: Form = (call, scope) => {
    const left = times(call, scope);
    if (!left) return FAULTY;
    const right: Expression = { op: "literal", value: 0 };
    return { ir: { op: "compare", operator: ">", kind: "Int", left, right }, type: BOOL };
  };
  const runningForm: Form = (call, scope) => {
    const name = soleName(call, "workflow", scope);
    const entry = name && find(name);
    if (!entry) return FAULTY;
    return { ir: { op: "query", ask: { for: "running", workflow: entry.name } }, type: BOOL };
  };
  return Object.entries({ times: timesForm, reached: reachedForm, running: runningForm });
}

/** Reports it if the workflow cannot end that way. */
export function hasOutcome(
  workflow: CatalogueEntry<"workflow">,
  outcome: Name,
  { report }: Pick<CheckScope, "report">,
  endings: readonly string[] = ENDINGS,
): boolean {
  const declared = workflow.outcomes.get(outcome.text);
  if (declared) report.refer(outcome.span, declared.name.span);
  if (declared ?? endings.includes(outcome.text)) return true;
  report
    .probeAt(outcome)
    ?.offer([...declaredChoices(workflow.outcomes.values()), ...plainChoices(endings, "keyword")]);
  const hint =
    report.didYouMean(outcome.text, () => [...workflow.outcomes.keys(), ...endings]) ??
    `declare it in the workflow (${report.cite(workflow.node.span)}): \`outcome ${outcome.text}\``;
  const message = `${workflow.name} has no outcome \`${outcome.text}\``;
  report.error("unknown-outcome", outcome.span, message, hint);
  return false;
}

/** The argument of a form that takes one bare name, such as `running(W)` or `token(step)`. */
export function soleName(call: syntax.Call, noun: string, scope: CheckScope): Name | undefined {
  const [argument, extra] = call.args.map(({ value }) => value);
  if (argument?.kind === "name" && !extra) return argument.name;
  return reportForm(call, `the name of one ${noun}`, noun, scope);
}

function reportForm(
  call: syntax.Call,
  what: string,
  example: string,
  scope: CheckScope,
): undefined {
  const { text } = call.name;
  const message = `\`${text}\` takes ${what}`;
  scope.report.error("invalid-argument", call.span, message, `write \`${text}(${example})\``);
  return undefined;
}
