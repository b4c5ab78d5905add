// Written by `waybill types`. Run that again rather than edit this file.
import type { Handler, TaskContext } from "waybill";

/** For `defineConfig<Pack>(…)` and `Config<Pack>`. */
export interface Pack {
  handlers: Handlers;
  tools: Tools;
}

export type Handles<Input, Result> = (input: Input, task: Task) => Result | PromiseLike<Result>;

export interface Handlers {
  /** The carrier allows two calls a second, however many bookings there are. */
  AskCarrier?: Handles<
    {
      /** Code */
      bookingNo: string;
    },
    ReadonlyArray<Returned["Move"]>
  >;
  ReleaseSlot?: Handles<
    {
      /** Code */
      slot: string;
    },
    unknown
  >;
  ReserveSlot?: Handles<
    {
      /** Code */
      container: string;
    },
    string
  >;
  [version: `AskCarrier@${number}`]: Handler;
  [version: `ReleaseSlot@${number}`]: Handler;
  [version: `ReserveSlot@${number}`]: Handler;
}

export interface Tools {
  [name: string]: never;
}

export interface Task extends Omit<TaskContext, "call"> {}

/** As a handler gets them. */
export interface Given {
  Move: {
    /** Code */
    container: string;
    /** Code */
    code: string;
    /** Instant */
    at: string;
  };
}

/** As a handler may give them. */
export interface Returned {
  Move: {
    /** Code */
    container: string;
    /** Code */
    code: string;
    /** Instant */
    at: string;
  };
}
