import type { Field, Json, Type } from "./spelling.js";

/* As much of IR 1 as has a type or a value in it. Each kind has only some of these fields. */

export interface Expression {
  readonly op: string;
  value?: Json;
  readonly name: string;
  readonly kind?: string;
  readonly of?: Expression;
  readonly index?: Expression;
  readonly left?: Expression;
  readonly right?: Expression;
  readonly condition?: Expression;
  readonly whenTrue?: Expression;
  readonly whenFalse?: Expression;
  readonly items?: Expression[];
  readonly parts?: Expression[];
  readonly args?: Expression[];
  readonly fields?: { readonly name: string; readonly value: Expression }[];
  readonly lambda?: { readonly parameter: string; readonly body: Expression };
  readonly type?: Type;
  readonly from?: Type;
  readonly to?: Type;
}

/** A node, or a part of one: an action, a listener, a timer, a branch, an undo. */
export interface Part {
  readonly node?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly type?: Type;
  readonly item?: string;
  readonly itemType?: Type;
  readonly over?: Part;
  readonly list?: Expression;
  readonly fact?: string;
  readonly skill?: string;
  readonly channel?: string;
  readonly workflow?: string;
  readonly outcome?: string;
  readonly message?: string | Expression;
}

export interface Rule {
  readonly name: string;
  readonly as?: string;
  readonly trigger: { message?: string; workflow?: string; outcome?: string };
}

interface Constant {
  value?: Json;
}

export interface Definition {
  readonly kind: string;
  readonly name: string;
  readonly caseType?: string;
  readonly key?: string[];
  readonly scopes?: { readonly fact: string }[];
  readonly fields?: Field[];
  readonly parameters?: Field[];
  readonly result?: Type;
  readonly policy?: string;
  readonly outcomes?: { readonly name: string; readonly fields: Field[] }[];
  readonly rules?: Rule[];
  readonly rows?: {
    readonly cells: ({ tests: (Constant & { from?: Constant; to?: Constant })[] } | null)[];
    readonly result: Expression;
  }[];
  readonly otherwise?: Expression;
  readonly body?: unknown;
}
