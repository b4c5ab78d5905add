/* The parts of answers that several screens ask for alike. */

export type Json = null | boolean | number | string | readonly Json[] | Fields;
export interface Fields {
  readonly [name: string]: Json;
}

export function isFields(value: Json | undefined): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

/** A user's field may be called `constructor`. */
export function fieldOf(value: Json | undefined, name: string): Json {
  return (isFields(value) && Object.hasOwn(value, name) ? value[name] : null) ?? null;
}

export function isSame(one: Json | undefined, other: Json | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export interface Connection<Item> {
  readonly nodes: readonly Item[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

export interface CaseAddress {
  readonly type: string;
  readonly key: readonly string[];
}

/** Where a task is. */
export interface Placed {
  readonly workflowInstance: {
    readonly id: string;
    readonly workflow: string;
    readonly role: string;
    readonly processInstance: { readonly case: CaseAddress };
  };
}
export const PLACE = "workflowInstance { id workflow role processInstance { case { type key } } }";

export interface Evidence {
  readonly id: string;
  readonly url: string;
  readonly mediaType: string;
}

export interface StepCount {
  readonly step: string;
  readonly state: string;
  readonly count: number;
}
export const STEP_COUNT = "{ step state count }";
