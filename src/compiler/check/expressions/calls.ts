import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Type } from "../../../values/type.js";
import { type CatalogueEntry, isKind } from "../catalogue.js";
import { FAULTY, type CheckScope, type Typed } from "../scope.js";
import { INT, listOf, optionalOf, UNKNOWN } from "../types.js";
import { article } from "../wording.js";
import { BUILTIN_NAMES, checkBuiltin } from "./builtins.js";
import { checkLookUp } from "./look-up.js";
import { checkArguments, skipArguments } from "./records.js";

const IN_WORKFLOWS = "it belongs in a workflow";
const IN_PROCESSES = "only a process knows of workflows: test it in a rule, and pass the answer";
const IN_SCENARIOS = "it belongs in a scenario";

/** Functions that mean something only in some places, and where. */
const HOMES = new Map([
  ...["token", "actor", "reason"].map((name) => [name, IN_WORKFLOWS] as const),
  ...["reached", "times", "running"].map((name) => [name, IN_PROCESSES] as const),
  ...["runs", "calls", "sent", "photo"].map((name) => [name, IN_SCENARIOS] as const),
]);

/** How to use what looks as if it could be called. */
const USES = new Map([
  ["skill", "run it as a step: `task name = Skill(…)`"],
  ["flow", "run it as a step: `call name = Flow(…)`"],
  ["channel", "send to it as a step: `send name = CHANNEL(…)`"],
  ["workflow", "only a process's rule starts a workflow, with `start`"],
  ["calendar", "give it to a function such as `isOpen(now, CALENDAR)`, or write `8h of CALENDAR`"],
  ["const", "write its name with no parentheses"],
  ["tool", "only a skill's executor uses a tool"],
  ["type", "write a record in braces: `{ field: value }`"],
]);

/** What other languages call the built-in functions, where the spelling would not lead to ours. */
const FAMILIAR = new Map(
  Object.entries({
    len: "write `length(text)` or `count(list)`",
    size: "write `length(text)` or `count(list)`",
    now: "write `now` with no parentheses",
    today: "write `date(now, zone)`",
    substr: "write `substring(text, from, to)`",
    slice: "write `substring(text, from, to)`",
    sortBy: "write `sort(list, item => key)`",
    replaceAll: "`replace` replaces them all",
    addWeeks: "write `addDays(date, 7 * n)`",
    addYears: "write `addMonths(date, 12 * n)`",
    addHours: "add a duration: `instant + 2h`",
  }),
);

/** A definition hides a built-in function, so that adding one to the language breaks no program. */
export function checkCall(call: syntax.Call, scope: CheckScope, hint: Type | undefined): Typed {
  const { catalogue, context, report } = scope;
  const { text, span } = call.name;
  const entry = catalogue.get(text);
  if (entry && isKind(entry, ["function", "decision"])) return checkDefined(entry, call, scope);
  if (entry && isKind(entry, ["table"])) return checkLookUp(entry, call, scope);
  if (catalogue.isBroken(text)) return skipArguments(call.args, scope);
  const typed = context.forms?.get(text)?.(call, scope) ?? checkBuiltin(call, scope, hint);
  if (typed) return typed;

  const home = HOMES.get(text);
  if (home) {
    report.error(
      "not-available",
      span,
      `\`${text}\` cannot be used in ${context.description}`,
      home,
    );
    return FAULTY;
  }
  if (entry) {
    const message = `\`${text}\` is ${article(entry.node.kind)}, not a function`;
    report.error("wrong-kind", span, message, USES.get(entry.node.kind));
  } else if (FAMILIAR.has(text)) {
    report.error(
      "unknown-name",
      span,
      `there is no function called \`${text}\``,
      FAMILIAR.get(text),
    );
  } else {
    catalogue.reportMissing(call.name, "function", () => [
      ...catalogue.all("function", "decision", "table").map(({ name }) => name),
      ...BUILTIN_NAMES,
      ...(context.forms?.keys() ?? []),
    ]);
  }
  return skipArguments(call.args, scope);
}

function checkDefined(
  entry: CatalogueEntry<"function" | "decision">,
  call: syntax.Call,
  scope: CheckScope,
): Typed {
  scope.report.refer(call.name.span, entry.node.name.span);
  if (!scope.unit.uses.has(entry.unit)) scope.unit.uses.set(entry.unit, call.name.span);
  const { fields } = checkArguments(call, entry.slots, "parameter", scope);
  const args = fields.map((field) => field.value);
  return { ir: { op: "call", name: entry.name, args }, type: resultOf(entry) };
}

function resultOf({ node, result = UNKNOWN }: CatalogueEntry<"function" | "decision">): Type {
  switch (node.kind === "decision" && node.policy.text) {
    case "collect":
    case "collect priority":
      return listOf(result);
    case "collect min":
    case "collect max":
      return optionalOf(result);
    case "collect count":
      return INT;
    default:
      return result;
  }
}
