import type { Field, Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import type { Calendar } from "./calendar.js";
import type { Expression } from "./expression.js";
import type { Block, Ensure, FailurePolicy, Retry } from "./node.js";

/**
 * Raise it whenever the compiler can give IR that the build before would misread. A build runs every
 * format up to its own, and leaves releases in a higher one to newer processes.
 */
export const IR_FORMAT = 2;

/** A compiled folder, as plain JSON. Definitions are sorted by kind and then by name. */
export interface Program {
  readonly format: number;
  readonly definitions: readonly Definition[];
}

/** `kind` is the keyword that declares it. */
export type Definition =
  | Enum
  | RecordType
  | CaseType
  | Message
  | PureFunction
  | Decision
  | ReferenceTable
  | Calendar
  | Role
  | Tool
  | Channel
  | Skill
  | Workflow
  | Flow
  | Process
  | Router
  | Schedule;

export type DefinitionOf<Kind extends Definition["kind"]> = Extract<Definition, { kind: Kind }>;

export interface Enum {
  readonly kind: "enum";
  readonly name: string;
  readonly members: readonly string[];
}

interface Shape {
  readonly name: string;
  readonly fields: readonly Field[];
  /** The fields are names. */
  readonly ensure: readonly Ensure[];
}

export interface RecordType extends Shape {
  readonly kind: "type";
}

export interface CaseType extends Shape {
  readonly kind: "case";
  readonly key: readonly string[];
  /** Absent if it has none. */
  readonly indexes?: readonly Index[];
}

export interface Index {
  readonly name: string;
  /** Of one value: a scalar or an enum. */
  readonly type: Type;
  /** Over the facts. It gives one value or a list of them, and null stands for none. */
  readonly value: Expression;
}

export interface Message extends Shape {
  readonly kind: "message";
  readonly caseType: string;
  /** The index by which it finds its case, and the field that holds the value. */
  readonly by?: string;
  /** It goes to all the cases that it finds. */
  readonly every?: true;
  readonly keepMs: number;
  readonly broadcast: boolean;
}

/** Only a table's shape. Its rows have versions of their own, which all releases read. */
export interface ReferenceTable extends Shape {
  readonly kind: "table";
  readonly key: readonly string[];
  readonly ranges: readonly TableRange[];
}

export interface TableRange {
  readonly from: RangeBound;
  readonly to: RangeBound;
}

/** The range is open at this end in a row whose field is null. */
export interface RangeBound {
  readonly field: string;
  readonly included: boolean;
}

export interface PureFunction {
  readonly kind: "function";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result: Type;
  readonly body: Expression;
}

export type HitPolicy =
  | ("unique" | "any" | "first" | "priority" | "collect")
  | `collect ${"sum" | "min" | "max" | "count" | "priority"}`;

export interface Decision {
  readonly kind: "decision";
  readonly name: string;
  readonly parameters: readonly Field[];
  /** The type of one row's result. */
  readonly result: Type;
  readonly policy: HitPolicy;
  readonly rows: readonly { readonly cells: readonly Cell[]; readonly result: Expression }[];
  /** In the audit it is the row after the last. */
  readonly otherwise?: Expression;
}

/** `*` is null. The constants have the parameter's type, and null lies in no range. */
export type Cell = null | { readonly not: boolean; readonly tests: readonly CellTest[] };

export type CellTest =
  | { readonly kind: "value"; readonly value: Value }
  /** A comparison is a range with one end. */
  | { readonly kind: "range"; readonly from?: Bound; readonly to?: Bound };

export interface Bound {
  readonly value: Value;
  readonly included: boolean;
}

export interface Role {
  readonly kind: "role";
  readonly name: string;
  readonly owner?: string;
  readonly scopes: readonly { readonly caseType: string; readonly fact: string }[];
  /** As written: key fields, and what it writes, are readable too. */
  readonly reads: "*" | readonly string[];
  readonly writes: "*" | readonly string[];
  readonly tools: readonly string[];
  readonly channels: readonly string[];
  readonly publishes: readonly string[];
  /** The messages with which a partner may begin a case. */
  readonly begins?: readonly string[];
  readonly tables?: readonly string[];
  /** The decisions and functions that its members may call from outside. */
  readonly evaluates?: readonly string[];
  /** As written: see `supervisedBy`. */
  readonly supervises?: readonly string[];
  /** The channels to which its alerts are also sent. */
  readonly alertsTo?: readonly string[];
  /** 0 if it has no `context` clause. */
  readonly contextMessages: number;
  readonly budget: { readonly calls?: number; readonly tokens?: number };
}

export interface Tool {
  readonly kind: "tool";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result?: Type;
}

export interface Channel {
  readonly kind: "channel";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly title?: string;
  readonly albumMs?: number;
}

/** Every default of the language has been filled in. */
export interface Skill {
  readonly kind: "skill";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result?: Type;
  readonly executor: "code" | "ai" | "hybrid" | "human" | "external";
  readonly handler: string;
  readonly model: string;
  /** A `Text`, with the parameters in scope. */
  readonly instructions?: Expression;
  readonly tools: readonly string[];
  readonly evidenceRequired: boolean;
  readonly timeoutMs?: number;
  readonly retry: Retry;
  readonly concurrency?: number;
  readonly rate?: Rate;
  readonly unrepeatable: boolean;
  readonly fresh: boolean;
  /** The parameters and `result` are names. */
  readonly ensure: readonly Ensure[];
}

/** At most `count` attempts start in any period of that length. */
export interface Rate {
  readonly count: number;
  readonly periodMs: number;
  /** The name under which several skills count together. */
  readonly shared?: string;
}

export interface Workflow {
  readonly kind: "workflow";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly caseType: string;
  readonly owner: string;
  readonly onFailure: FailurePolicy;
  readonly outcomes: readonly { readonly name: string; readonly fields: readonly Field[] }[];
  readonly body: Block;
}

/** As it is written, to be shown and compared. What runs is the copy that each call holds. */
export interface Flow {
  readonly kind: "flow";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly caseType?: string;
  readonly result?: Type;
  readonly body: Block;
}

export interface Process {
  readonly kind: "process";
  readonly name: string;
  readonly caseType: string;
  readonly onFailure: "hold" | "fail";
  /** In written order, `begin` rules included. */
  readonly rules: readonly Rule[];
}

export interface Rule {
  /** A `begin` rule is called `begin Message`, and a second on that message `begin Message 2`. */
  readonly name: string;
  readonly trigger: Trigger;
  /** The name after `as`. For `failed` and `cancelled` its value is `{ reason: Text }`. */
  readonly as?: string;
  readonly when?: Expression;
  readonly body: Block;
}

export type Trigger =
  | { readonly on: "begin" | "message"; readonly message: string }
  /** The outcome may be `failed` or `cancelled`. */
  | { readonly on: "outcome"; readonly workflow: string; readonly outcome: string }
  /** The rule's `when` alone. */
  | { readonly on: "condition" }
  /** An `Instant?`. */
  | { readonly on: "instant"; readonly at: Expression };

export interface Timing {
  /** Five fields, or six with the seconds first. */
  readonly cron: string;
  readonly zone: string;
}

export interface Schedule extends Timing {
  readonly kind: "schedule";
  readonly name: string;
  readonly catchUp: boolean;
  /** The name after `as`, for the planned time of the tick. */
  readonly as?: string;
  readonly body: Block;
}

export interface Router {
  readonly kind: "router";
  readonly name: string;
  readonly channel: string;
  readonly owner: string;
  /** The name after `as`. */
  readonly post: string;
  /**
   * Its rules, as a chain of `if`s, since only the first that matches runs. An `ask` is a task
   * named `rule.name`, after which a `let` gives its result the name that was written.
   */
  readonly body: Block;
}
