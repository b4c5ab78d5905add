import type { EventKind } from "../../kernel/events.js";
import type { Value } from "../../values/value.js";
import { anyOf, type Bind } from "./select.js";

/** Whom a read is for. The API decides what they may see; this says it in SQL, of a case `c`. */
export interface Viewer {
  readonly tenant: string;
  /** Sees the whole tenant, whatever the memberships. */
  readonly readsAll: boolean;
  readonly memberships: readonly Membership[];
}

/** A role that the viewer holds on the cases of one type. */
export interface Membership {
  readonly role: string;
  readonly caseType: string;
  /** If there is one, the role holds only where this fact has this value. */
  readonly scope: { readonly fact: string; readonly value: Value } | null;
  readonly reads: readonly string[];
}

/** The kinds of event that a member sees whichever role they tell of, and those of their own role. */
export interface EventSight {
  readonly shared: readonly EventKind[];
  readonly own: readonly EventKind[];
}

export function seesCase(viewer: Viewer, bind: Bind): string {
  return throughAny(viewer, bind, () => "true");
}

/** For a row that belongs to the role in this column. */
export function seesWork(viewer: Viewer, bind: Bind, column: string): string {
  return throughAny(viewer, bind, ({ role }) => `${column} = ${bind(role)}`);
}

export function readsFact(viewer: Viewer, bind: Bind, fact: string): string {
  return throughAny(viewer, bind, ({ reads }) => String(reads.includes(fact)));
}

const CHANGED_FACTS = `((e.data -> 'facts')::jsonb || coalesce((e.data -> 'appended')::jsonb, '{}'))`;

/** Of an event `e`. A change of facts is seen by those who read one of them. */
export function seesEvent(viewer: Viewer, bind: Bind, sight: EventSight): string {
  return throughAny(viewer, bind, ({ role, reads }) =>
    anyOf([
      `e.kind = any(${bind(sight.shared)})`,
      `e.kind = any(${bind(sight.own)}) and e.role = ${bind(role)}`,
      `e.kind = 'FACTS_CHANGED' and ${CHANGED_FACTS} ?| ${bind(reads)}`,
    ]),
  );
}

/** The array of the roles that the viewer holds on the case. */
export function rolesHeld({ memberships }: Viewer, bind: Bind): string {
  const roles = memberships.map((it) => `case when ${holds(it, bind)} then ${bind(it.role)} end`);
  return `array_remove(array[${roles.join(", ")}]::text[], null)`;
}

function throughAny(viewer: Viewer, bind: Bind, also: (membership: Membership) => string): string {
  if (viewer.readsAll) return "true";
  return anyOf(viewer.memberships.map((it) => `${holds(it, bind)} and ${also(it)}`));
}

function holds({ caseType, scope }: Membership, bind: Bind): string {
  const ofType = `c.type = ${bind(caseType)}`;
  return scope ? `${ofType} and c.facts @> ${bind({ [scope.fact]: scope.value })}` : ofType;
}
