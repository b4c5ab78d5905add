import type { Call, Expression } from "../../../grammar/syntax/expression.js";
import type { ScenarioLine } from "../../../grammar/syntax/scenario.js";
import type { Name } from "../../../grammar/syntax/span.js";
import type { Action, Decision, Subject } from "../../ir/scenario.js";
import type { Type } from "../../values/type.js";
import { isKind } from "../check/catalogue.js";
import { expectType } from "../check/expressions/check-expression.js";
import { asText } from "../check/expressions/literals.js";
import { checkArguments, skipArguments } from "../check/expressions/records.js";
import type { Checker, CheckScope } from "../check/scope.js";
import { DURATION, EVIDENCE, INSTANT, listOf, optionalOf, TEXT, UNKNOWN } from "../check/types.js";
import { series, ticked } from "../check/wording.js";
import { checkArgumentsOf } from "./arguments.js";
import { checkClaims } from "./claims.js";
import type { Chosen } from "./scopes.js";
import { checkStub } from "./stub.js";
import type { Subjects } from "./subjects.js";

type LineOf<Kind extends ScenarioLine["kind"]> = ScenarioLine & { readonly kind: Kind };

const ERROR_CODES = ["BAD_USER_INPUT", "CONFLICT", "FORBIDDEN", "LIMIT_EXCEEDED", "NOT_FOUND"];
const OUTCOMES = ["SENT", "UNKNOWN", "FAILED"] as const;
const INSTANCE_STATES = ["RUNNING", "HELD", "ENDING", "COMPLETED", "FAILED", "CANCELLED"];
const BLOCK_STATES = ["RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"];
const WAITING_STATES = ["WAITING_INPUT", "WAITING_REVIEW", "RETRY_WAIT", "HELD"];
const TASK_STATES = ["RECEIVED", "ROUTED", "PLANNED", ...WAITING_STATES, ...BLOCK_STATES];
const STATES: Readonly<Record<Subject["kind"], readonly string[]>> = {
  process: INSTANCE_STATES,
  workflow: INSTANCE_STATES,
  block: [...BLOCK_STATES, "OVERDUE"],
  task: [...TASK_STATES, "OVERDUE"],
};

const OPTIONAL_TEXT = optionalOf(TEXT);
const POST = {
  text: OPTIONAL_TEXT,
  photos: optionalOf(listOf(EVIDENCE)),
  files: optionalOf(listOf(EVIDENCE)),
  fileNames: optionalOf(listOf(TEXT)),
  subject: OPTIONAL_TEXT,
  sender: OPTIONAL_TEXT,
  thread: OPTIONAL_TEXT,
  album: OPTIONAL_TEXT,
  id: OPTIONAL_TEXT,
};

/** Gives nothing only after an error. */
export function checkLine(
  line: ScenarioLine,
  subjects: Subjects,
  scope: CheckScope,
): Action | undefined {
  switch (line.kind) {
    case "stub":
      return checkStub(line, scope);
    case "publish":
      return checkPublish(line, subjects, scope);
    case "post": {
      scope.catalogue.find(line.call.name, "channel");
      const input = checkArgumentsOf(line.call, POST, scope);
      return { kind: "post", channel: line.call.name.text, input };
    }
    case "use":
      return checkUse(line.call, scope);
    case "load": {
      const table = scope.catalogue.find(line.table, "table")?.name;
      const type = table === undefined ? UNKNOWN : listOf({ kind: "record", name: table });
      return { kind: "load", table: line.table.text, rows: expectType(line.rows, type, scope) };
    }
    case "advance":
      return { kind: "advance", by: expectType(line.by, DURATION, scope) };
    case "advance to":
      return { kind: "advance to", to: expectType(line.to, INSTANT, scope) };
    case "fail":
    case "cancel":
      return checkStop(line, subjects, scope);
    case "deliver": {
      const step = subjects.step(line.step, ["send"], scope)?.subject;
      const state = oneOf(line.state, OUTCOMES, "how a delivery is settled", scope);
      return step && state && { kind: "deliver", step, state };
    }
    case "refused": {
      const code = oneOf(line.code, ERROR_CODES, "an error code that a line can get", scope);
      const action = checkLine(line.line, subjects, scope);
      return action && code !== undefined ? { kind: "refused", code, action } : undefined;
    }
    case "expect state":
      return checkState(line, subjects, scope);
    case "expect":
      if (line.condition.kind === "name") subjects.offer(line.condition.name);
      return { kind: "expect", claims: checkClaims(line.condition, scope) };
    default:
      return checkDecision(line, subjects, scope);
  }
}

/** The type of case that a line chooses for those after it, if it does. */
export function chosenBy(line: ScenarioLine, { catalogue }: Checker): Chosen | undefined {
  if (line.kind !== "use" && line.kind !== "publish") return undefined;
  const named = catalogue.get(line.call.name.text);
  if (named?.node.kind === "message" && named.node.by) return undefined;
  const entry = named?.node.kind === "message" ? catalogue.get(named.node.caseType.text) : named;
  return { entry: entry && isKind(entry, ["case"]) ? entry : undefined };
}

function checkPublish(line: LineOf<"publish">, subjects: Subjects, scope: CheckScope): Action {
  const message = scope.catalogue.find(line.call.name, "message");
  return {
    kind: "publish",
    message: line.call.name.text,
    payload: checkArguments(line.call, message?.slots, "field", scope),
    id: optional(line.id, TEXT, scope),
    thread: optional(line.thread, OPTIONAL_TEXT, scope),
    for: line.for && subjects.step(line.for, ["wait"], scope)?.subject,
  };
}

function checkUse(call: Call, scope: CheckScope): Action | undefined {
  const entry = scope.catalogue.find(call.name, "case");
  if (!entry) return void skipArguments(call.args, scope);
  const types = new Map(
    entry.node.key.map(({ text }) => [text, entry.slots.get(text)?.field.type ?? UNKNOWN]),
  );
  for (const { name } of call.args) {
    const slot = name && entry.slots.get(name.text);
    if (slot) scope.report.refer(name.span, slot.node.name.span, slot.field.type);
  }
  const { fields } = checkArgumentsOf(call, Object.fromEntries(types), scope);
  const key = fields.map(({ name, value }) => asText({ ir: value, type: types.get(name)! }));
  return { kind: "use", caseType: entry.name, key };
}

/** A task may come to be reviewed, by its policy, and any step with one may come to be held. */
const TAKES: Readonly<Record<Exclude<Decision["kind"], "retry">, readonly string[]>> = {
  approve: ["review", "task", "send"],
  reject: ["review", "task", "send"],
  correct: ["review", "task", "send"],
  finish: ["task", "review", "send", "undo"],
};

function checkDecision(
  { kind, step, value, by }: LineOf<Decision["kind"]>,
  subjects: Subjects,
  scope: CheckScope,
): Action | undefined {
  const found =
    kind === "retry" ? subjects.any(step, scope) : subjects.step(step, TAKES[kind], scope);
  const type = kind === "reject" ? TEXT : (found?.type ?? UNKNOWN);
  const result = optional(value, type, scope);
  const actor = optional(by, TEXT, scope);
  return found && { kind, step: found.subject, value: result, by: actor };
}

function checkStop(line: LineOf<"fail" | "cancel">, subjects: Subjects, scope: CheckScope) {
  const { kind } = line;
  const others =
    kind === "cancel" ? ["workflow", "process", "review", "send", "wait", "sleep"] : [];
  const step = subjects.step(line.step, ["task", "undo", ...others], scope)?.subject;
  const [why, code] = [expectType(line.why, TEXT, scope), optional(line.code, TEXT, scope)];
  return step && { kind, step, why, code };
}

function checkState(line: LineOf<"expect state">, subjects: Subjects, scope: CheckScope) {
  const found = subjects.any(line.subject, scope);
  if (!found) return undefined;
  const { subject, keyword } = found;
  const ofDelivery = keyword === "send" ? ["ACCEPTED", "SENT", "UNKNOWN"] : [];
  const states = [...STATES[subject.kind], ...ofDelivery];
  const state = oneOf(line.state, states, `a state of \`${subject.text}\``, scope);
  return state === undefined ? undefined : ({ kind: "expect state", subject, state } as const);
}

function optional(node: Expression | undefined, type: Type, scope: CheckScope) {
  return node && expectType(node, type, scope);
}

function oneOf<Word extends string>(
  { text, span }: Name,
  words: readonly Word[],
  what: string,
  { report }: CheckScope,
): Word | undefined {
  const word = words.find((candidate) => candidate === text);
  if (word !== undefined) return word;
  const hint = report.didYouMean(text, () => words) ?? `write ${series(ticked(words), "or")}`;
  report.error("unknown-member", span, `\`${text}\` is not ${what}`, hint);
  return undefined;
}
