import type { FeelScope } from "../feel/scope.js";
import { Namespace, parameterName } from "../names.js";
import { closed, path, type Term } from "../term.js";
import type { DecisionParameter } from "./table-text.js";

/** The parameters of a `decision`. It sees nothing else, so all that its rows use must be one. */
export class Columns {
  readonly all: DecisionParameter[] = [];
  private readonly names = new Namespace();
  private readonly byText = new Map<string, DecisionParameter>();

  add(label: string, value: Term): DecisionParameter {
    const argument = closed(value);
    const wanted = argument.isPath ? argument.text.split(".").at(-1)! : label;
    const column = { name: this.names.take(parameterName(wanted)), argument };
    this.all.push(column);
    if (!this.byText.has(argument.text)) this.byText.set(argument.text, column);
    return column;
  }

  /** The column that is passed this value, which is added if there is none. */
  holding(label: string, value: Term): DecisionParameter {
    return this.byText.get(closed(value).text) ?? this.add(label, value);
  }

  /** The scope of the rows' results. */
  inside(outer: FeelScope): FeelScope {
    return {
      callable: outer.callable,
      freshName: (wanted) => this.names.take(wanted),
      value: (name) => {
        const value = outer.value(name);
        if (value.constant !== undefined) return value;
        const column = this.holding(name, value);
        return path(column.name, column.argument.shape, value.variable);
      },
    };
  }
}
