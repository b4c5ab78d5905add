import type { Declaration, Definition, Member } from "../../../grammar/syntax/definition.js";
import type { Span } from "../../../grammar/syntax/span.js";
import type { Block, Step } from "../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../grammar/syntax/walk.js";

export type ItemKind =
  | Declaration["kind"]
  | Step["kind"]
  | ("member" | "field" | "fact" | "index" | "parameter" | "outcome" | "branch" | "rule" | "begin");

/** Something that a file declares. */
export interface OutlineItem {
  readonly kind: ItemKind;
  readonly name: string;
  readonly nameSpan: Span;
  readonly span: Span;
  readonly doc: string | undefined;
  /** Its declaration up to its body. */
  readonly heading: Span;
  readonly children: readonly OutlineItem[];
}

export function outlineOf(declarations: readonly Declaration[]): OutlineItem[] {
  return declarations.map((node) => {
    if (node.kind !== "scenario") {
      return itemOf(node.kind, node, childrenOf(node), headingEnd(node));
    }
    const { title } = node;
    const parts = title.kind === "text" ? title.parts : [];
    const text = parts.filter((part) => typeof part === "string").join("");
    const name = { text: text.trim() || "scenario", span: title.span };
    return itemOf("scenario", { ...node, name }, [], title.span.end);
  });
}

export function flatten(
  items: readonly OutlineItem[],
  parent?: OutlineItem,
): [OutlineItem, OutlineItem | undefined][] {
  return items.flatMap((item) => [[item, parent], ...flatten(item.children, item)]);
}

function itemOf(
  kind: ItemKind,
  node: Member,
  children: OutlineItem[] = [],
  end = node.span.end,
): OutlineItem {
  const { name, span, doc } = node;
  const heading = { ...span, end };
  return { kind, name: name.text, nameSpan: name.span, span, doc, heading, children };
}

function childrenOf(node: Definition): OutlineItem[] {
  const each = (kind: ItemKind, members: readonly Member[]) =>
    members.map((member) => itemOf(kind, member));
  if (node.kind === "enum") return each("member", node.members);
  if (node.kind === "case") return [...each("fact", node.fields), ...each("index", node.indexes)];
  if ("fields" in node) return each("field", node.fields);
  if ("rules" in node) {
    return node.rules.map(({ name, ...rule }) => {
      const begin = { text: "begin", span: { ...rule.span, end: rule.span.start + 5 } };
      const named = { ...rule, name: name ?? begin };
      return itemOf(name ? "rule" : "begin", named, [], rule.body.span.start);
    });
  }
  const parameters = "parameters" in node ? each("parameter", node.parameters) : [];
  if (node.kind === "flow") return [...parameters, ...stepsOf(node.body)];
  if (node.kind !== "workflow") return parameters;
  const outcomes = node.outcomes.map((one) => itemOf("outcome", one, each("field", one.fields)));
  return [...parameters, ...outcomes, ...stepsOf(node.body)];
}

function stepsOf(body: Block): OutlineItem[] {
  const steps: OutlineItem[] = [];
  walk(body, (step) => {
    if (!isStep(step)) return;
    const branches = (step.kind === "parallel" ? step.branches : []).map((branch) =>
      itemOf("branch", branch, [], branch.body.span.start),
    );
    steps.push(itemOf(step.kind, step, branches, step.name.span.end));
  });
  return steps;
}

/** Data, roles and skills are shown whole, since their bodies are what one wants to know. */
function headingEnd(node: Definition): number {
  switch (node.kind) {
    case "function":
      return node.result.span.end;
    case "decision":
      return node.policy.span.end;
    case "workflow":
    case "flow":
    case "schedule":
      return node.body.span.start;
    case "process":
      return (node.onFailure ?? node.caseType).span.end;
    case "router":
      return node.owner.span.end;
    default:
      return node.span.end;
  }
}
