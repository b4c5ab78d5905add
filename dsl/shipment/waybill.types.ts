// Written by `waybill types`. Run that again rather than edit this file.
import type { Handler, TaskContext } from "waybill";

/** For `defineConfig<Pack>(…)` and `Config<Pack>`. */
export interface Pack {
  handlers: Handlers;
  tools: Tools;
}

export type Handles<Input, Result> = (input: Input, task: Task) => Result | PromiseLike<Result>;

export interface Handlers {
  AskQuote?: Handles<
    {
      haulier: string;
      containerCount: number;
    },
    Returned["Quote"]
  >;
  BookTruck?: Handles<
    {
      haulier: string;
      /** Code */
      containerNo: string;
    },
    Returned["Trip"]
  >;
  DraftBill?: Handles<
    {
      /** Code */
      bookingNo: string;
      shipper: string;
      containers: Array<Given["Container"]>;
    },
    Returned["BillOfLading"]
  >;
  PriceBooking?: Handles<
    {
      /** Code */
      bookingNo: string;
      containerCount: number;
    },
    Returned["Invoice"]
  >;
  /** The handler reads numbers typed in the caption; the model reads the photos when there are none. */
  ReadContSeal?: Handles<
    {
      /** [Evidence] */
      photos: Array<string>;
      caption: string;
    },
    Returned["Reading"] | void
  >;
  ReleaseTruck?: Handles<
    {
      /** Code */
      tripNo: string;
    },
    unknown
  >;
  [version: `AskQuote@${number}`]: Handler;
  [version: `BookTruck@${number}`]: Handler;
  [version: `DraftBill@${number}`]: Handler;
  [version: `PriceBooking@${number}`]: Handler;
  [version: `ReadContSeal@${number}`]: Handler;
  [version: `ReleaseTruck@${number}`]: Handler;
}

export interface Tools {
  [name: string]: never;
}

export interface Task extends Omit<TaskContext, "call"> {}

/** As a handler gets them. */
export interface Given {
  BillOfLading: {
    /** Code */
    number: string;
    shipper: string;
    containers: Array<Given["Container"]>;
  };
  Container: {
    /** Code */
    containerNo: string;
    /** Code */
    sealNo: string;
  };
  Invoice: {
    /** Code */
    invoiceNo: string;
    /** Decimal */
    amount: string;
  };
  Quote: {
    haulier: string;
    /** Decimal */
    price: string;
  };
  Reading: {
    container: Given["Container"];
    /** [Code] */
    seen: Array<string>;
    /** Decimal */
    confidence: string;
  };
  Trip: {
    /** Code */
    tripNo: string;
  };
}

/** As a handler may give them. */
export interface Returned {
  BillOfLading: {
    /** Code */
    number: string;
    shipper: string;
    containers: ReadonlyArray<Returned["Container"]>;
  };
  Container: {
    /** Code */
    containerNo: string;
    /** Code */
    sealNo: string;
  };
  Invoice: {
    /** Code */
    invoiceNo: string;
    /** Decimal */
    amount: string;
  };
  Quote: {
    haulier: string;
    /** Decimal */
    price: string;
  };
  Reading: {
    container: Returned["Container"];
    /** [Code] */
    seen: ReadonlyArray<string>;
    /** Decimal */
    confidence: string;
  };
  Trip: {
    /** Code */
    tripNo: string;
  };
}
