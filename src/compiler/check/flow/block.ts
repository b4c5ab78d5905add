import type * as syntax from "../../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import type { Block, Node } from "../../../ir/node.js";
import { headOf } from "../clauses.js";
import { checkCondition, checkExpression } from "../expressions/check-expression.js";
import { requireItems } from "../expressions/coerce.js";
import type { Arm } from "../knowledge.js";
import { UNKNOWN } from "../types.js";
import { checkEffect } from "./effects.js";
import type { Flow } from "./flow.js";
import { checkStep } from "./step.js";

type Kind = syntax.Statement["kind"];

const EVERYWHERE: Kind[] = ["if", "let", "alert"];
export const ALLOWED: Record<Flow["in"], ReadonlySet<Kind>> = {
  workflow: new Set<Kind>([
    ...EVERYWHERE,
    ...([
      "task",
      "wait",
      "wait until",
      "review",
      "send",
      "sleep",
      "parallel",
      "each",
      "repeat",
    ] as const),
    ...(["set", "handoff", "complete", "fail", "compensate", "yield"] as const),
  ]),
  rule: new Set<Kind>([
    ...EVERYWHERE,
    "start",
    "cancel",
    "set",
    "publish",
    "for",
    "complete",
    "fail",
  ]),
  router: new Set<Kind>([...EVERYWHERE, "publish", "ignore", "for"]),
};

const ADVICE: Record<Flow["in"], (kind: Kind) => string> = {
  workflow: (kind) =>
    kind === "for"
      ? "use `each`"
      : "report an outcome with `handoff` or `complete`, and let a rule of the process act on it",
  rule: () => "a rule does not wait: `start` a workflow that does this",
  router: () => "a router's actions are `publish`, `ignore`, `alert`, `if`, `let` and `for`",
};

export function checkBlock({ statements }: syntax.Block, flow: Flow): Block {
  const { known, names, report } = flow.scope;
  let warned = known.ended;
  return names.within(() =>
    statements.flatMap((statement) => {
      if (known.ended && !warned) {
        report.warn("unreachable", headOf(statement), "no path gets here: each has ended before");
        warned = true;
      }
      return checkStatement(statement, flow) ?? [];
    }),
  );
}

/** Checks a block as one of several ways on, given that these paths are not null. */
export function checkArm(
  block: syntax.Block | undefined,
  given: readonly string[] | undefined,
  flow: Flow,
): [Block, Arm] {
  return flow.scope.known.explore(given, () => (block ? checkBlock(block, flow) : []));
}

function checkStatement(statement: syntax.Statement, flow: Flow): Node | undefined {
  const { scope } = flow;
  if (!ALLOWED[flow.in].has(statement.kind)) {
    const message = `\`${statement.kind}\` cannot be used in a ${flow.in}`;
    const hint = ADVICE[flow.in](statement.kind);
    scope.report.error("misplaced-statement", headOf(statement), message, hint);
    if (isStep(statement)) scope.names.bind(statement.name, UNKNOWN);
    scope.known.ended ||= statement.kind === "cancel" && statement.value.kind === "text";
    return undefined;
  }
  if (isStep(statement)) return flow.in === "workflow" ? checkStep(statement, flow) : undefined;
  switch (statement.kind) {
    case "if": {
      const condition = checkCondition(statement.condition, scope);
      const [whenTrue, first] = checkArm(statement.whenTrue, condition.whenTrue, flow);
      const [whenFalse, second] = checkArm(statement.whenFalse, condition.whenFalse, flow);
      scope.known.merge([first, second]);
      return { node: "if", condition: condition.ir, whenTrue, whenFalse };
    }
    case "let": {
      const value = checkExpression(statement.value, scope);
      const { name, type } = scope.names.bind(statement.name, value.type);
      return { node: "let", name, type, value: value.ir };
    }
    case "for":
      return checkFor(statement, flow);
    default:
      return checkEffect(statement, flow);
  }
}

function checkFor(statement: syntax.StatementOf<"for">, flow: Flow): Node {
  const { scope } = flow;
  const list = checkExpression(statement.list, scope);
  const type = requireItems(list, statement.list.span, scope);
  // A `set` late in the body comes before the start of the next round.
  walk(statement.body, ({ kind }) => kind === "set" && scope.known.forgetCase());
  return scope.names.within(() => {
    const item = scope.names.bind(statement.item, type).name;
    const [body] = checkArm(statement.body, undefined, flow);
    return { node: "effect", kind: "for", item, list: list.ir, body };
  });
}
