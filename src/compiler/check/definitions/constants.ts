import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import { type Definition, IR_FORMAT } from "../../../ir/definition.js";
import { EvaluationError } from "../../../rules/evaluation-error.js";
import { link } from "../../../rules/link.js";
import type { LinkedProgram } from "../../../rules/linked-program.js";
import { pureScope } from "../../../rules/scope.js";
import { checkSize } from "../../../values/check-size.js";
import { FIRST_INSTANT_MS, LAST_INSTANT_MS } from "../../../values/instant.js";
import { Refusal } from "../../../values/refusal.js";
import type { Type } from "../../../values/type.js";
import type { Value } from "../../../values/value.js";
import { type Catalogue, RECORD_KINDS, type Slot } from "../catalogue.js";
import { dependencyOrder, describeCycle } from "../dependency-order.js";
import { expectType } from "../expressions/check-expression.js";
import { type Checker, createScope, type ExpressionContext, watchingForFaults } from "../scope.js";
import { forbidTables } from "../table-reads.js";
import { type Constant, describeNow, inherit, type Unit } from "../unit.js";

/** Defaults and cells. They may call functions, so they get their values after those are checked. */
export class Constants {
  private readonly units: Unit[] = [];

  constructor(private readonly checker: Checker) {}

  /** `settle` is called with the value: at once if it is a literal, and never if it has an error. */
  check(
    node: syntax.Expression,
    type: Type,
    context: ExpressionContext,
    unit: Unit,
    settle: (value: Value) => void,
  ) {
    const scope = createScope(this.checker, context, unit);
    const expression = watchingForFaults(scope, () => expectType(node, type, scope));
    if (expression.op === "literal" && unit.uses.size === 0) return settle(expression.value);
    unit.constant = { expression, span: node.span, settle };
    this.units.push(unit);
  }

  /** Evaluates each after all that it uses, and reports recursion on the way. */
  settle(definitions: readonly Definition[]): LinkedProgram {
    const { catalogue, limits, report } = this.checker;
    // A definition is made into a closure at its first use, by when its constants are in place.
    const linked = link({ format: IR_FORMAT, definitions }, limits);
    const onCycle = (from: Unit, to: Unit, around: () => Unit[]) => {
      from.faulty = true;
      const span = from.uses.get(to) as Span;
      const cycle = describeCycle(around().map(({ name }) => name));
      const hint = "functions, decisions and defaults may not recurse";
      report.error("recursion", span, `\`${to.name}\` depends on itself: ${cycle}`, hint);
    };
    const units = [...catalogue.entries.map(({ unit }) => unit), ...this.units];
    for (const unit of dependencyOrder(units, ({ uses }) => uses.keys(), onCycle)) {
      inherit(unit);
      if (unit.constant) forbidTables(unit, "a constant", report);
      if (unit.constant && !unit.faulty) unit.faulty = !this.evaluate(unit, unit.constant, linked);
    }
    return linked;
  }

  private evaluate({ now }: Unit, constant: Constant, linked: LinkedProgram): boolean {
    const { limits, report } = this.checker;
    if (now) {
      report.error("not-constant", now.span, `a constant may not depend on ${describeNow(now)}`);
      return false;
    }
    try {
      const value = linked.evaluate(constant.expression, pureScope(0));
      checkSize(value, limits);
      constant.settle(value);
      return true;
    } catch (error) {
      if (!(error instanceof EvaluationError || error instanceof Refusal)) throw error;
      report.error("invalid-constant", constant.span, `this has no value: ${error.message}`);
      return false;
    }
  }
}

function allSlots(catalogue: Catalogue): Slot[] {
  return catalogue.entries
    .flatMap((entry) => [entry, ...entry.outcomes.values()])
    .flatMap(({ slots }) => [...slots.values()]);
}

export function checkDefaults(constants: Constants, { catalogue }: Checker): void {
  const context = { description: "a default, which is a constant" };
  for (const { node, field, fallback } of allSlots(catalogue)) {
    if (!node.default || !fallback) continue;
    constants.check(node.default, field.type, context, fallback.unit, (value) => {
      field.default = value;
      fallback.ir.value = value;
    });
  }
}

/** A default that breaks an `ensure` rule would have every value that leaves it out refused. */
export function validateDefaults(linked: LinkedProgram, { catalogue, report }: Checker): void {
  if (catalogue.all(...RECORD_KINDS).some(({ unit }) => unit.faulty)) return;
  for (const { node, field, fallback } of allSlots(catalogue)) {
    if (!node.default || field.default === undefined || fallback?.unit.faulty) continue;
    // A rule may read `now`, so only what is refused at both ends of time is surely wrong.
    const [early, late] = [FIRST_INSTANT_MS, LAST_INSTANT_MS].map((now) => {
      try {
        return linked.validate(field.type, field.default ?? null, now);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return error.message;
      }
    });
    if (early && early === late) {
      report.error("invalid-constant", node.default.span, `this default is refused: ${early}`);
    }
  }
}
