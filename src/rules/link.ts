import type { Program } from "../ir/definition.js";
import type { Expression } from "../ir/expression.js";
import { createConform } from "../values/conform.js";
import { createDecode } from "../values/decode.js";
import { createEvidenceIn } from "../values/evidence-in.js";
import { fieldOf } from "../values/fields.js";
import { jsonSchema } from "../values/json-schema.js";
import { ValueNotLoaded } from "../values/left-out.js";
import { DEFAULT_LIMITS, type Limits } from "../values/limits.js";
import { remember } from "../values/per-type.js";
import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { cleanText, quote } from "../values/text.js";
import type { Value } from "../values/value.js";
import { addedMembers } from "./added-members.js";
import { linkCalendar, type LinkedCalendar } from "./calendars/link-calendar.js";
import { catalogueOf, type ProgramLookup } from "./catalogue.js";
import { compileExpression, type Links } from "./compile-expression.js";
import { compileDecision } from "./decisions/compile-decision.js";
import { EvaluationError } from "./evaluation-error.js";
import { asFields } from "./expect.js";
import type { Compiled } from "./frame.js";
import type { LinkedProgram } from "./linked-program.js";
import { Meter } from "./meter.js";
import { pureScope, type Scope } from "./scope.js";
import { type LinkedTable, linkTable } from "./tables/link-table.js";
import { createValidate } from "./validate.js";

/** `inForce` gives the newest release, where instances may go on running this one beside it. */
export function link(
  program: Program,
  limits: Limits = DEFAULT_LIMITS,
  inForce?: () => ProgramLookup | undefined,
): LinkedProgram {
  const catalogue = catalogueOf(program);
  const shapeOf = (name: string) =>
    catalogue.find("message", name) ??
    catalogue.find("case", name) ??
    catalogue.find("table", name) ??
    catalogue.get("type", name);

  const callees = new Map<string, Compiled>();
  const tables = new Map<string, LinkedTable>();
  const calendars = new Map<string, LinkedCalendar>();
  const links: Links = {
    fields: (name) => shapeOf(name).fields,
    members: (name) => catalogue.get("enum", name).members,
    addedMembers: (name) => addedMembers(name, catalogue, inForce?.() ?? catalogue),
    callee: (name) => remember(callees, name, compileCallee, name),
    calendar: (name) => remember(calendars, name, linkCalendar, catalogue.get("calendar", name)),
    table: (name) => remember(tables, name, tableNamed, name),
  };
  const conform = createConform(links);
  const tableNamed = (name: string) => linkTable(catalogue.get("table", name), links, conform);

  function compileCallee(name: string): Compiled {
    const callee = findCallee(catalogue, name);
    if (callee.kind === "decision") return compileDecision(callee, links);
    const parameters = callee.parameters.map((parameter) => parameter.name);
    return compileExpression(callee.body, parameters, links);
  }

  const expressions = new WeakMap<Expression, Compiled>();
  const compileRoot = (expression: Expression) => compileExpression(expression, [], links);

  function evaluate(expression: Expression, scope: Scope, meter = new Meter(limits)): Value {
    try {
      const { run } = remember(expressions, expression, compileRoot, expression);
      return run({ scope, meter, locals: [] });
    } catch (error) {
      throw toEvaluationError(error);
    }
  }

  const { validate, validateOwnRules } = createValidate(
    links,
    (name) => shapeOf(name).ensure,
    evaluate,
  );
  const validating =
    (decodeShape: ReturnType<typeof createDecode>): LinkedProgram["decode"] =>
    (type, input, now) => {
      const value = decodeShape(type, input);
      validate(type, value, now);
      return value;
    };
  const decode = validating(createDecode(links, limits));

  const call: LinkedProgram["call"] = (given, input, now, tableSource) => {
    const { name, parameters } = findCallee(catalogue, given);
    const args = asFields(decode({ kind: "struct", fields: parameters }, input, now));
    const locals = parameters.map((parameter) => fieldOf(args, parameter.name));
    let rows: readonly number[] = [];
    const scope = pureScope(now, undefined, tableSource);
    scope.decided = (decision, fired) => {
      if (decision === name) rows = fired;
    };
    try {
      const result = links.callee(name).run({ scope, meter: new Meter(limits), locals });
      return { result, rows };
    } catch (error) {
      throw toEvaluationError(error);
    }
  };

  return {
    program,
    limits,
    ...catalogue,
    declarations: links,
    evaluate,
    calendar: (name, scope) => links.calendar(name)(scope),
    call,
    decode,
    decodeStored: validating(createDecode(links, limits, "stored")),
    validate,
    validateOwnRules,
    conform,
    table: (name) => links.table(name),
    evidenceIn: createEvidenceIn(links),
    jsonSchema: (type) => jsonSchema(type, links),
  };
}

/** Throws a NOT_FOUND `Refusal`, since the name may come from outside. */
export function findCallee(catalogue: ProgramLookup, name: string) {
  const callee = catalogue.find("decision", name) ?? catalogue.find("function", name);
  if (callee) return callee;
  const known = [...catalogue.all("decision"), ...catalogue.all("function")];
  const hint = didYouMean(
    name,
    known.map((definition) => definition.name),
  );
  throw new Refusal("NOT_FOUND", `there is no decision or function ${quote(name)}${hint}`);
}

function toEvaluationError(error: unknown): EvaluationError | ValueNotLoaded {
  if (error instanceof EvaluationError || error instanceof ValueNotLoaded) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return new EvaluationError(cleanText(reason, 500), { cause: error });
}
