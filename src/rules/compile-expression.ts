import type { Expression } from "../ir/expression.js";
import type { Declarations } from "../values/declarations.js";
import { equal } from "../values/equal.js";
import { fieldOf, isList, setField } from "../values/fields.js";
import { lazy, remember } from "../values/per-type.js";
import { concatenate } from "../values/size-of.js";
import { normalText } from "../values/text.js";
import type { Value } from "../values/value.js";
import { meteredComparison } from "./aggregate.js";
import { operationOf, toInstant, zeroOf } from "./arithmetic.js";
import { compileBuiltin } from "./builtins/compile-builtin.js";
import type { LinkedCalendar } from "./calendars/link-calendar.js";
import { converterOf } from "./convert.js";
import { asBool, asFields, asInt, asList, asText } from "./expect.js";
import type { Closure, Compiled } from "./frame.js";
import { isMember } from "./membership.js";
import type { LinkedTable } from "./tables/link-table.js";
import { requireTable } from "./tables/table-version.js";

/** What the names in an expression are linked to. */
export interface Links extends Declarations {
  /** A function or a decision, to be run on a frame whose locals are its arguments. */
  callee(name: string): Compiled;
  calendar(name: string): LinkedCalendar;
  table(name: string): LinkedTable;
}

type Binary = Extract<Expression, { left: Expression }>;

const ORDER_TESTS = {
  "<": (order: number) => order < 0,
  "<=": (order: number) => order <= 0,
  ">": (order: number) => order > 0,
  ">=": (order: number) => order >= 0,
};

/** `locals` names the frame's locals. Any other name is asked of the scope. */
export function compileExpression(
  root: Expression,
  locals: readonly string[],
  links: Links,
): Compiled {
  let steps = 0;

  function compile(node: Expression): Closure {
    steps += 1;
    switch (node.op) {
      case "literal": {
        const { value } = node;
        return () => value;
      }
      case "name": {
        const { name } = node;
        const slot = locals.lastIndexOf(name);
        return slot < 0 ? (frame) => frame.scope.name(name) : (frame) => frame.locals[slot] ?? null;
      }
      case "fact":
        return (frame) => frame.scope.fact(node.name);
      case "query":
        return (frame) => frame.scope.query(node.ask);
      case "now":
        steps += 15;
        return (frame) => toInstant(frame.scope.now);
      case "field": {
        const of = compile(node.of);
        return (frame) => {
          const record = of(frame);
          return record === null ? null : fieldOf(asFields(record), node.name);
        };
      }
      case "index": {
        const of = compile(node.of);
        const index = compile(node.index);
        return (frame) => {
          const list = of(frame);
          return list === null ? null : (asList(list)[asInt(index(frame))] ?? null);
        };
      }
      case "list": {
        const items = node.items.map(compile);
        return (frame) => frame.meter.made(items.map((item) => item(frame)));
      }
      case "record": {
        const fields = node.fields.map(({ name, value }) => ({ name, run: compile(value) }));
        return (frame) => {
          const record: Record<string, Value> = {};
          for (const { name, run } of fields) setField(record, name, run(frame));
          return frame.meter.made(record);
        };
      }
      case "spread": {
        const of = compile(node.of);
        const replaced = compile({ op: "record", fields: node.fields });
        return (frame) => {
          const record = { ...asFields(of(frame)), ...asFields(replaced(frame)) };
          frame.meter.spend(10 + 4 * Object.keys(record).length);
          return frame.meter.made(record);
        };
      }
      case "template": {
        const parts = node.parts.map(compile);
        return (frame) => {
          let text = "";
          for (const part of parts) text = frame.meter.made(text + asText(part(frame) ?? ""));
          // A part may begin with a mark that belongs on the letter before it.
          return normalText(frame.meter.read(text));
        };
      }
      case "if": {
        const condition = compile(node.condition);
        const whenTrue = compile(node.whenTrue);
        const whenFalse = compile(node.whenFalse);
        return (frame) => (asBool(condition(frame)) ? whenTrue(frame) : whenFalse(frame));
      }
      case "not": {
        const of = compile(node.of);
        return (frame) => !asBool(of(frame));
      }
      case "negate": {
        const of = compile(node.of);
        const zero = zeroOf(node.kind);
        const subtract = operationOf("-", node.kind, node.kind);
        return (frame) => subtract(zero, of(frame), frame.meter);
      }
      case "convert": {
        const of = compile(node.of);
        const convert = converterOf(node.from, node.to, links);
        // `code in texts` within a lambda converts the same list for every item.
        const converted = new WeakMap<readonly Value[], Value>();
        return (frame) => {
          const value = of(frame);
          if (!isList(value)) return frame.meter.made(convert(frame.meter.read(value)));
          frame.meter.readOnce(value);
          return frame.meter.made(remember(converted, value, convert, value));
        };
      }
      case "builtin": {
        const lambda = node.lambda && {
          ...compileExpression(node.lambda.body, [...locals, node.lambda.parameter], links),
          slot: locals.length,
        };
        const calendar = node.calendar === undefined ? undefined : links.calendar(node.calendar);
        return compileBuiltin(node, node.args.map(compile), lambda, calendar);
      }
      case "call": {
        const args = node.args.map(compile);
        const callee = lazy(() => links.callee(node.name));
        return (frame) => {
          const { scope, meter } = frame;
          meter.spend(callee().steps);
          return callee().run({ scope, meter, locals: args.map((argument) => argument(frame)) });
        };
      }
      case "lookUp": {
        steps += 20;
        const args = node.args.map(compile);
        const table = lazy(() => links.table(node.name));
        return (frame) => {
          const values = args.map((argument) => frame.meter.read(argument(frame)));
          const version = requireTable(frame.scope, node.name);
          const index = table().indexOf(version);
          const row = index.find(values);
          frame.scope.lookedUp(node.name, version.number, row < 0 ? null : row + 1);
          return row < 0 ? null : index.rows[row]!;
        };
      }
      default:
        return compileBinary(node, compile(node.left), compile(node.right));
    }
  }

  const run = compile(root);
  return { run, steps };
}

function compileBinary(node: Binary, left: Closure, right: Closure): Closure {
  switch (node.op) {
    case "and":
      return (frame) => asBool(left(frame)) && asBool(right(frame));
    case "or":
      return (frame) => asBool(left(frame)) || asBool(right(frame));
    case "coalesce":
      return (frame) => left(frame) ?? right(frame);
    case "equal":
      return (frame) => {
        const [first, second] = [left(frame), right(frame)];
        if (first === null || second === null) return first === second;
        return equal(frame.meter.read(first), second);
      };
    case "in":
      return (frame) => isMember(left(frame), asList(right(frame)), frame.meter);
    case "concat":
      return (frame) => {
        const [first, second] = [asList(left(frame)), asList(right(frame))];
        frame.meter.spend(first.length + second.length);
        return frame.meter.made(concatenate(first, second));
      };
    case "compare": {
      const compare = meteredComparison(node.kind);
      const holds = ORDER_TESTS[node.operator];
      return (frame) => holds(compare(left(frame), right(frame), frame.meter));
    }
    case "arithmetic": {
      const operate = operationOf(node.operator, ...node.kinds);
      if (!node.optional) return (frame) => operate(left(frame), right(frame), frame.meter);
      return (frame) => {
        const [first, second] = [left(frame), right(frame)];
        return first === null || second === null ? null : operate(first, second, frame.meter);
      };
    }
  }
}
