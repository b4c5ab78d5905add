import type { EventKind } from "../../kernel/events.js";
import type { Value } from "../../values/value.js";
import { anyOf, type Bind } from "./select.js";
import { eventTest, isHandover, isInScope, isInTenure, type TenureTest } from "./tenures.js";

/** Whom a read is for. The API decides what they may see; this says it in SQL, of a case `c`. */
export interface Viewer {
  readonly tenant: string;
  /** Absent where the server reads for itself. */
  readonly subject?: string;
  /** Sees the whole tenant, whatever the memberships. */
  readonly readsAll: boolean;
  readonly memberships: readonly Membership[];
}

/** A role that the viewer holds on the cases of one type. */
export interface Membership {
  readonly role: string;
  readonly caseType: string;
  readonly scope: PartyScope | null;
  readonly reads: readonly string[];
}

/** The role holds only where this fact has one of these values, which are the viewer's parties. */
export interface PartyScope {
  readonly fact: string;
  readonly values: readonly Value[];
  /** What the fact is until it is first set. */
  readonly initial: Value;
  /** The role's workflows in which only the results of steps carry values, as `NAME@version`. */
  readonly plainWorkflows: readonly string[];
}

export interface EventKinds {
  /** A member sees these whichever role they tell of. */
  readonly shared: readonly EventKind[];
  /** And these if they tell of their own role. */
  readonly own: readonly EventKind[];
  /** Those of `own` that they do not see for a task which began in another party's time. */
  readonly quoting: readonly EventKind[];
}

export function seesCase(viewer: Viewer, bind: Bind): string {
  return throughAny(viewer, bind, () => "true");
}

/** For a row `r` that the members of every role see. */
export function seesHistory(viewer: Viewer, bind: Bind, test: TenureTest): string {
  return throughAny(viewer, bind, (it) => isInTenure(it, bind, test));
}

/** For a row `r` that belongs to its role. */
export function seesWork(viewer: Viewer, bind: Bind, test: TenureTest): string {
  return throughAny(
    viewer,
    bind,
    (it) => `r.role = ${bind(it.role)} and ${isInTenure(it, bind, test)}`,
  );
}

export function readsFact(viewer: Viewer, bind: Bind, fact: string): string {
  return throughAny(viewer, bind, ({ reads }) => String(reads.includes(fact)));
}

const CHANGED_FACTS = `((e.data -> 'facts')::jsonb || coalesce((e.data -> 'appended')::jsonb, '{}'))`;

/** Of an event `e`. A change of facts is seen by those who read one of them, or whose case it moves. */
export function seesEvent(viewer: Viewer, bind: Bind, kinds: EventKinds): string {
  return throughAny(viewer, bind, (it) => {
    const isOfKind = anyOf([
      `e.kind = any(${bind(kinds.shared)})`,
      `e.kind = any(${bind(kinds.own)}) and e.role = ${bind(it.role)}`,
      isSeenComment(viewer, it, bind),
      `e.kind = 'FACTS_CHANGED' and ${CHANGED_FACTS} ?| ${bind(it.reads)}`,
    ]);
    return anyOf([
      `${isOfKind} and ${isInTime(it, bind, kinds)}`,
      isHandover(it, bind, "from"),
      isHandover(it, bind, "to"),
    ]);
  });
}

/** A role is not enough to tell a partner's comment: a supervisor may write under it too. */
function isSeenComment({ subject }: Viewer, { scope, role }: Membership, bind: Bind): string {
  if (!scope) return "e.kind = 'COMMENT_ADDED'";
  const isOwn = `e.role = ${bind(role)} and e.actor = ${bind(subject ?? null)}`;
  return `e.kind = 'COMMENT_ADDED' and (e.data ->> 'shared' = 'true' or ${isOwn})`;
}

/** Of an event `e`: it is a comment that the viewer sees. */
export function seesComment(viewer: Viewer, bind: Bind): string {
  return throughAny(
    viewer,
    bind,
    (it) => `${isSeenComment(viewer, it, bind)} and ${isInTime(it, bind, { quoting: [] })}`,
  );
}

/** Whether the membership holds on the case, and the event `e` is of its party's time. */
export function heldAtEvent(membership: Membership, bind: Bind, kinds: EventKinds): string {
  return `${holds(membership, bind)} and ${isInTime(membership, bind, kinds)}`;
}

function isInTime(
  membership: Membership,
  bind: Bind,
  { quoting }: Pick<EventKinds, "quoting">,
): string {
  // PostgreSQL refuses a parameter that the statement does not use.
  return membership.scope ? isInTenure(membership, bind, eventTest(bind(quoting))) : "true";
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

export function holds({ caseType, scope }: Membership, bind: Bind): string {
  const ofType = `c.type = ${bind(caseType)}`;
  return scope ? `${ofType} and ${isInScope(scope, bind)}` : ofType;
}
