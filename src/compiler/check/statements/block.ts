import type * as syntax from "../../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import type { Block, Node } from "../../../ir/node.js";
import { headOf } from "../clauses.js";
import { checkCondition, checkExpression } from "../expressions/check-expression.js";
import { requireItems } from "../expressions/coerce.js";
import type { Arm } from "../knowledge.js";
import { UNKNOWN } from "../types.js";
import { checkEffect } from "./effects.js";
import type { Site } from "./site.js";
import { checkStep } from "./step.js";

type Kind = syntax.Statement["kind"];

const EVERYWHERE: Kind[] = ["if", "let", "alert"];
const WITH_STEPS: Kind[] = [
  ...EVERYWHERE,
  ...(["task", "wait", "wait until", "review", "send", "sleep"] as const),
  ...(["parallel", "each", "repeat", "call", "set", "fail", "compensate", "yield"] as const),
];
export const ALLOWED: Record<Site["in"], ReadonlySet<Kind>> = {
  workflow: new Set<Kind>([...WITH_STEPS, "handoff", "complete"]),
  flow: new Set<Kind>([...WITH_STEPS, "return"]),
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
  schedule: new Set<Kind>([...EVERYWHERE, "publish", "for"]),
};

const ADVICE: Record<Site["in"], (kind: Kind) => string> = {
  workflow: (kind) => {
    if (kind === "for") return "use `each`";
    if (kind === "return") return "`return` ends a flow: a workflow ends with `complete`";
    return "report an outcome with `handoff` or `complete`, and let a rule of the process act on it";
  },
  flow: (kind) =>
    kind === "for"
      ? "use `each`"
      : "a flow has no outcomes: `return` a value, and let the workflow that calls it report one",
  rule: () => "a rule does not wait: `start` a workflow that does this",
  router: () => "a router's actions are `publish`, `ignore`, `alert`, `if`, `let` and `for`",
  schedule: () =>
    "a schedule can only `publish` or `alert`: publish a message, and let a process act on it",
};

export function checkBlock({ statements }: syntax.Block, site: Site): Block {
  const { known, names, report } = site.scope;
  let warned = known.ended;
  return names.within(() =>
    statements.flatMap((statement) => {
      if (known.ended && !warned) {
        report.warn("unreachable", headOf(statement), "no path gets here: each has ended before");
        warned = true;
      }
      return checkStatement(statement, site) ?? [];
    }),
  );
}

/** Checks a block as one of several ways on, given that these paths are not null. */
export function checkArm(
  block: syntax.Block | undefined,
  given: readonly string[] | undefined,
  site: Site,
): [Block, Arm] {
  return site.scope.known.explore(given, () => (block ? checkBlock(block, site) : []));
}

function checkStatement(statement: syntax.Statement, site: Site): Node | undefined {
  const { scope } = site;
  if (!ALLOWED[site.in].has(statement.kind)) {
    const message = `\`${statement.kind}\` cannot be used in a ${site.in}`;
    const hint = ADVICE[site.in](statement.kind);
    scope.report.error("misplaced-statement", headOf(statement), message, hint);
    if (isStep(statement)) scope.names.bind(statement.name, UNKNOWN);
    scope.known.ended ||= statement.kind === "cancel" && statement.value.kind === "text";
    scope.known.ended ||= "steps" in site && ["complete", "return"].includes(statement.kind);
    return undefined;
  }
  if (isStep(statement)) return "steps" in site ? checkStep(statement, site) : undefined;
  switch (statement.kind) {
    case "if": {
      const condition = checkCondition(statement.condition, scope);
      const [whenTrue, first] = checkArm(statement.whenTrue, condition.whenTrue, site);
      const [whenFalse, second] = checkArm(statement.whenFalse, condition.whenFalse, site);
      scope.known.merge([first, second]);
      return { node: "if", condition: condition.ir, whenTrue, whenFalse };
    }
    case "let": {
      const value = checkExpression(statement.value, scope);
      const { name, type } = scope.names.bind(statement.name, value.type);
      return { node: "let", name, type, value: value.ir };
    }
    case "for":
      return checkFor(statement, site);
    default:
      return checkEffect(statement, site);
  }
}

function checkFor(statement: syntax.StatementOf<"for">, site: Site): Node {
  const { scope } = site;
  const list = checkExpression(statement.list, scope);
  const type = requireItems(list, statement.list.span, scope);
  // A `set` late in the body comes before the start of the next round.
  walk(statement.body, ({ kind }) => kind === "set" && scope.known.forgetCase());
  return scope.names.within(() => {
    const item = scope.names.bind(statement.item, type).name;
    const [body] = checkArm(statement.body, undefined, site);
    return { node: "effect", kind: "for", item, list: list.ir, body };
  });
}
