import type { BuiltinCall, BuiltinName } from "../../ir/expression.js";
import type { Value } from "../../values/value.js";
import type { LinkedCalendar } from "../calendars/link-calendar.js";
import { asList } from "../expect.js";
import type { Closure, Compiled } from "../frame.js";
import { CALENDAR_FUNCTIONS } from "./calendar-functions.js";
import { LIST_FUNCTIONS } from "./list-functions.js";
import { PLAIN_FUNCTIONS } from "./plain-functions.js";

export interface Lambda extends Compiled {
  /** Where its parameter goes among the frame's locals. */
  readonly slot: number;
}

const NO_ARGUMENT: Closure = () => null;
const CALL_STEPS = 4;
const CALENDAR_STEPS = 100;

export function compileBuiltin(
  { name, type }: BuiltinCall,
  args: readonly Closure[],
  lambda: Lambda | undefined,
  calendar: LinkedCalendar | undefined,
): Closure {
  const [first = NO_ARGUMENT, second = NO_ARGUMENT, third = NO_ARGUMENT] = args;
  if (takesCalendar(name)) {
    const run = CALENDAR_FUNCTIONS[name];
    return (frame) => {
      frame.meter.spend(CALENDAR_STEPS);
      return run(calendar!(frame.scope), first(frame), second(frame), frame.meter);
    };
  }
  if (!takesList(name)) {
    const run = PLAIN_FUNCTIONS[name];
    return (frame) => {
      const { meter } = frame;
      meter.spend(CALL_STEPS);
      return run({
        first: meter.read(first(frame)),
        second: meter.read(second(frame)),
        third: third(frame),
        type,
        meter,
      });
    };
  }
  if (name === "count" && !lambda) return (frame) => asList(first(frame)).length;

  const run = LIST_FUNCTIONS[name](type);
  return (frame) => {
    const apply = (item: Value) => {
      frame.meter.spend(1 + (lambda?.steps ?? 0));
      if (!lambda) return item;
      frame.locals[lambda.slot] = item;
      return lambda.run(frame);
    };
    return run(asList(first(frame)), apply, frame.meter);
  };
}

function takesList(name: BuiltinName): name is keyof typeof LIST_FUNCTIONS {
  return name in LIST_FUNCTIONS;
}

function takesCalendar(name: BuiltinName): name is keyof typeof CALENDAR_FUNCTIONS {
  return name in CALENDAR_FUNCTIONS;
}
