import type { Expression } from "../../ir/expression.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { Scope } from "../../rules/scope.js";
import type { Stage } from "./stage.js";

/** What some scenarios have reached between them. */
export class Reached {
  /** Steps, rules, schedules and the numbers of rows, each after the name of its definition. */
  readonly #parts = new Set<string>();
  readonly #workflows = new Set<string>();
  readonly #gave = { true: new Set<Expression>(), false: new Set<Expression>() };

  /**
   * The program to run them on. No event tells of a router's rule, or of a table that an `expect`
   * calls, so those are noted as they are evaluated.
   */
  watch(linked: LinkedProgram): LinkedProgram {
    return {
      ...linked,
      evaluate: (expression, scope) => {
        const value = linked.evaluate(expression, this.#notingRows(scope));
        if (typeof value === "boolean") this.#gave[`${value}`].add(expression);
        return value;
      },
    };
  }

  /** Once its scenario has ended. */
  add({ simulation, activity }: Stage): void {
    for (const { rows, events } of simulation.cases.values()) {
      for (const { detail, step } of rows.tasks.values()) this.#note(detail.workflow, step);
      for (const { id, workflow } of rows.workflows.values()) {
        this.#workflows.add(workflow);
        for (const { step } of activity.blocks.get(id) ?? []) this.#note(workflow, step);
      }
      for (const { kind, process, data } of events) {
        if (kind === "RULE_FIRED") this.#note(process!, data.rule as string);
        if (kind === "SCHEDULE_FIRED") this.#note(data.schedule as string, data.schedule as string);
      }
    }
  }

  has(definition: string, part: string): boolean {
    return this.#parts.has(`${definition}.${part}`);
  }

  ran(workflowOrRouter: string): boolean {
    return this.#workflows.has(workflowOrRouter);
  }

  gave(condition: Expression, value: boolean): boolean {
    return this.#gave[`${value}`].has(condition);
  }

  #note(definition: string, part: string | number): void {
    this.#parts.add(`${definition}.${part}`);
  }

  #notingRows(scope: Scope): Scope {
    return {
      get now() {
        return scope.now;
      },
      name: (name) => scope.name(name),
      fact: (name) => scope.fact(name),
      query: (ask) => scope.query(ask),
      table: (name) => scope.table(name),
      lookedUp: (table, version, row) => scope.lookedUp(table, version, row),
      decided: (decision, rows) => {
        for (const row of rows) this.#note(decision, row);
        scope.decided(decision, rows);
      },
    };
  }
}
