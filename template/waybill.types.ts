// Written by `waybill types`. Run that again rather than edit this file.
import type { Handler, TaskContext } from "waybill";

/** For `defineConfig<Pack>(…)` and `Config<Pack>`. */
export interface Pack {
  handlers: Handlers;
  tools: Tools;
}

export type Handles<Input, Result> = (input: Input, task: Task) => Result | PromiseLike<Result>;

export interface Handlers {
  /** A skill is work to be done. This one's handler is in waybill.config.ts. */
  PriceOrder?: Handles<
    {
      weightKg: number;
    },
    string
  >;
  [version: `PriceOrder@${number}`]: Handler;
}

export interface Tools {
  [name: string]: never;
}

export interface Task extends Omit<TaskContext, "call"> {}

/** As a handler gets them. */
export interface Given {}

/** As a handler may give them. */
export interface Returned {}
