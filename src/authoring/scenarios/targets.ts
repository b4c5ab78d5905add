import { parse } from "../../../grammar/parse.js";
import type { Declaration } from "../../../grammar/syntax/definition.js";
import type { Span } from "../../../grammar/syntax/span.js";
import { isStep, walk } from "../../../grammar/syntax/walk.js";
import type { SourceFile } from "../../compiler/compilation.js";
import { Reporter } from "../../compiler/reporter.js";
import type { Router } from "../../ir/definition.js";
import type { Expression } from "../../ir/expression.js";
import type { IfNode } from "../../ir/node.js";
import { nameInCall } from "../../ir/step-names.js";
import { isCall, nodesOf } from "../../ir/tree.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { Reached } from "./reached.js";

/** Something that a scenario could reach. */
export interface Target {
  readonly kind: "step" | "rule" | "row" | "schedule";
  readonly definition: string;
  /** A row's is its number, or `otherwise`. */
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly isReached: boolean;
}

type Found = Pick<Target, "kind" | "name" | "isReached"> & { span: Span };

/** In written order. The IR has no positions, and no names for a router's rules, so this parses. */
export function targetsOf(
  files: readonly SourceFile[],
  linked: LinkedProgram,
  reached: Reached,
): Target[] {
  const lines = new Reporter(files);
  return files
    .flatMap(({ path, text }) => parse(path, text, linked.limits.sourceDepth).declarations)
    .flatMap((node) =>
      node.kind === "scenario"
        ? []
        : findIn(node, linked, reached).map(({ span, ...found }) => ({
            ...found,
            definition: node.name.text,
            path: span.path,
            line: lines.lineOf(span),
          })),
    );
}

function findIn(
  node: Exclude<Declaration, { kind: "scenario" }>,
  linked: LinkedProgram,
  reached: Reached,
): Found[] {
  const definition = node.name.text;
  const found: Found[] = [];
  const add = (kind: Found["kind"], name: string, span: Span, isReached?: boolean) =>
    found.push({ kind, name, span, isReached: isReached ?? reached.has(definition, name) });

  if (node.kind === "workflow") {
    walk(node.body, (it) => isStep(it) && add("step", it.name.text, it.name.span));
  } else if (node.kind === "flow") {
    const calls = callsOf(definition, linked);
    const isReached = (step: string) =>
      calls.some(([workflow, call]) => reached.has(workflow, nameInCall(call, step)));
    walk(node.body, (it) => {
      if (isStep(it)) add("step", it.name.text, it.name.span, isReached(it.name.text));
    });
  } else if (node.kind === "process") {
    const { rules } = linked.get("process", definition);
    node.rules.forEach(({ name, span }, at) => add("rule", rules[at]!.name, name?.span ?? span));
  } else if (node.kind === "schedule") {
    add("schedule", definition, node.name.span);
  } else if (node.kind === "decision") {
    node.rows.forEach(({ span }, at) => add("row", String(at + 1), span));
    const isLastReached = reached.has(definition, String(node.rows.length + 1));
    if (node.otherwise) add("row", "otherwise", node.otherwise.span, isLastReached);
  } else if (node.kind === "router") {
    const conditions = conditionsOf(linked.get("router", definition), node.rules);
    node.rules.forEach(({ name }, at) => {
      const [own, previous] = [conditions[at], conditions[at - 1]];
      const isTried = previous
        ? reached.gave(previous, false)
        : at === 0 && reached.ran(definition);
      add("rule", name.text, name.span, own ? reached.gave(own, true) : isTried);
    });
  }
  return found;
}

/** Each call of a flow, at any depth, after the name of its workflow. */
function callsOf(flow: string, linked: LinkedProgram): [workflow: string, call: string][] {
  return linked.all("workflow").flatMap(({ name, body }) =>
    nodesOf(body)
      .filter(isCall)
      .filter(({ over }) => over.flow === flow)
      .map((call): [string, string] => [name, call.name]),
  );
}

/** Those of a router's chain of `if`s, which ends at its first rule with no `when`. */
function conditionsOf({ body }: Router, rules: readonly { when: unknown }[]): Expression[] {
  const conditions: Expression[] = [];
  for (let rest = body; rules[conditions.length]?.when;) {
    const { condition, whenFalse } = rest[0] as IfNode;
    conditions.push(condition);
    rest = whenFalse;
  }
  return conditions;
}
