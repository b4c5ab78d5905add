import { anyOf, type Bind } from "./select.js";
import type { Membership, PartyScope } from "./viewer.js";

/*
 * A tenure is a time in which a scope's fact named one party. A partner sees only what happened in
 * their own. Tenures are not stored: `waybill.tenures` reads them from the case's events. So they
 * are known for any fact, also for one that became a scope long after it changed.
 *
 * The conditions here are SQL over a tenure `t`, a case `c`, and a row `r` or an event `e`.
 *
 *   party                    The fact's value.
 *   is_sole                  No other party has had the case before. The tenure then includes all
 *                            of the transition that began it, and all of the work that was open.
 *   from_version, from_n     The event that began it, at the time `from_at`.
 *   to_version, to_n         The event that ended it. The present tenure has the highest version.
 *   after_id, last_id        The rows between these ids were created in it.
 *   entered, outlived        The instances that still moved in the transition that began it, and in
 *                            the one that ended it, after the fact had changed.
 */

/** What must hold of a tenure for something to lie in it. */
export interface TenureTest {
  inTenure(isClean: IsClean): string;
  /** Enough to be sure without reading the tenures, given the version in which the fact last changed. */
  surely?(changed: string): string;
}

/** Whether the workflow with this id can hold nothing from another party's time. */
type IsClean = (workflowId: string) => string;

const IS_PRESENT = "t.to_version > c.version";

function createdIn(id: string): string {
  return `${id} > t.after_id and ${id} <= t.last_id`;
}

/**
 * A workflow that runs on after a handover may pass what it holds to any later step. It holds
 * nothing if only results can carry values in it, and all its results were given in this tenure.
 */
function cleanWorkflows({ plainWorkflows }: PartyScope, bind: Bind): IsClean {
  return (id) => `(${id} > t.after_id or exists (
    select from waybill.workflows w
    where w.tenant = c.tenant and w.id = ${id} and w.case_id = c.id
      and w.workflow || '@' || w.workflow_version = any(${bind(plainWorkflows)}::text[])
      and not exists (
        select from waybill.tasks earlier
        where earlier.tenant = c.tenant and earlier.case_id = c.id and earlier.workflow_id = w.id
          and earlier.id + 0 <= t.after_id and earlier.kind <> 'SLEEP'
          and not (earlier.kind in ('HUMAN', 'WAIT')
            and (earlier.ended_at isnull or earlier.version > t.from_version))
      )
  ))`;
}

/** Of an event with this alias: the task or workflow that it tells of may hold another party's data. */
function isTakenOver(event: string, isClean: IsClean): string {
  return `(not t.is_sole and coalesce(
    ${event}.task_id <= t.after_id or ${event}.workflow_id notnull and not ${isClean(`${event}.workflow_id`)},
    false
  ))`;
}

/** A process or workflow instance belongs to every tenure in which it was live. */
export const INSTANCE: TenureTest = {
  inTenure: () => `r.id <= t.last_id and (r.live or r.version > t.from_version or r.id > t.after_id
    or r.version = t.from_version and (t.is_sole or r.id = any(t.entered)))`,
  surely: (changed) => `r.live or r.version > ${changed}`,
};

/** A workflow's output and reason may quote anything from its whole run. */
export const WHOLE_WORKFLOW: TenureTest = {
  inTenure: (isClean) => `${INSTANCE.inTenure(isClean)}
    and case when r.live then ${IS_PRESENT} else r.version <= t.to_version and r.id <> all(t.outlived) end
    and (t.is_sole or ${isClean("r.id")})`,
};

/** An open task goes with its case, and stays where it ended. A send stays with its delivery. */
export const TASK: TenureTest = {
  inTenure: () => `case
    when r.kind = 'SEND' then ${createdIn("r.id")}
    when r.ended_at isnull then ${IS_PRESENT}
    else r.id <= t.last_id and r.version <= t.to_version and (
      r.version > t.from_version or r.id > t.after_id or t.is_sole and r.version = t.from_version
    ) end`,
  surely: (changed) => `r.kind <> 'SEND' and (r.ended_at isnull or r.version > ${changed})`,
};

/** It holds nothing from another party's time. A follow-up holds what its parents were given. */
export const WHOLE_TASK: TenureTest = {
  inTenure: (isClean) => `${TASK.inTenure(isClean)} and (t.is_sole
    or case when r.detail -> 'parentTaskId' isnull then r.id else r.workflow_id end > t.after_id
      and ${isClean("r.workflow_id")})`,
};

/** The task's assignee was named in the tenure. */
export const ASSIGNMENT: TenureTest = {
  inTenure: (isClean) => `${TASK.inTenure(isClean)} and (t.is_sole or r.id > t.after_id or exists (
    select from waybill.events e
    where e.tenant = c.tenant and e.case_id = c.id and e.task_id = r.id
      and e.version > t.from_version and e.data -> 'assignee' notnull
  ))`,
};

/** Of a file that the task cites, and that was stored at this time in milliseconds. */
export function citation(storedAt: string): TenureTest {
  return {
    inTenure: (isClean) =>
      anyOf([
        WHOLE_TASK.inTenure(isClean),
        `${TASK.inTenure(isClean)} and ${storedAt} > t.from_at`,
      ]),
  };
}

export const DELIVERY: TenureTest = {
  inTenure: (isClean) => `${createdIn("r.task_id")}
    and (t.is_sole or ${isClean("(r.detail -> 'source' ->> 'workflowId')::bigint")})`,
};

/** Only its event says which workflow raised it. */
export const ALERT: TenureTest = {
  inTenure: (isClean) => `${createdIn("r.id")} and (t.is_sole or exists (
    select from waybill.events raised
    where raised.tenant = c.tenant and raised.case_id = c.id and raised.kind = 'ALERT_RAISED'
      and raised.version between t.from_version and r.version and raised.data ->> 'text' = r.text
      and ${happenedIn("raised")} and not ${isTakenOver("raised", isClean)}
  ))`,
};

function happenedIn(event: string): string {
  const place = `(${event}.version, ${event}.n)`;
  return `${place} < (t.to_version, t.to_n)
    and (${place} >= (t.from_version, t.from_n) or t.is_sole and ${event}.version = t.from_version)`;
}

/** `quoting` are the kinds that are hidden where they tell of work that was taken over. */
export function eventTest(quoting: string): TenureTest {
  return {
    inTenure: (isClean) => `${happenedIn("e")} and (t.is_sole or case
      when e.kind = 'ALERT_RESOLVED' then exists (
        select from waybill.alerts r
        where r.tenant = c.tenant and r.case_id = c.id and not r.live and r.version = e.version
          and r.text = e.data ->> 'text' and ${ALERT.inTenure(isClean)}
      )
      when e.kind = any(${quoting}) then not ${isTakenOver("e", isClean)}
      when e.kind = 'FACTS_CHANGED' or e.task_id isnull then true
      else e.task_id > t.after_id or e.version > t.from_version
    end)`,
    surely: (changed) => `e.version > ${changed} and e.kind <> all(${quoting})`,
  };
}

/** The event tells of no work that may hold another party's data. */
export const WHOLE_EVENT: TenureTest = {
  inTenure: (isClean) => `${happenedIn("e")} and not ${isTakenOver("e", isClean)}`,
};

/** Whether something on a case where the membership holds lies in a tenure of its present party. */
export function isInTenure({ scope }: Membership, bind: Bind, test: TenureTest): string {
  if (!scope) return "true";
  const changed = lastChange(bind(scope.fact));
  const inTenure = test.inTenure(cleanWorkflows(scope, bind));
  return `case when ${changed} <= 1 or ${test.surely?.(changed) ?? "false"} then true
    else exists (
      select from ${scopeTenures(scope, bind)}
      where (t.party = c.facts -> ${bind(scope.fact)}::text or ${IS_PRESENT}) and ${inTenure}
    ) end`;
}

/** Whether the event gave the case to one of the parties (`from`), or took it from them (`to`). */
export function isHandover({ scope }: Membership, bind: Bind, end: "from" | "to"): string {
  if (!scope) return "false";
  const parties = bind(scope.values.map((value) => JSON.stringify(value)));
  return `case when ${changesFact(bind(scope.fact))} then exists (
    select from ${scopeTenures(scope, bind)}
    where (t.party = any(${parties}::jsonb[]) or ${IS_PRESENT} and ${isInScope(scope, bind)})
      and (t.${end}_version, t.${end}_n) = (e.version, e.n)
  ) else false end`;
}

/**
 * JSON: null if the fact has not changed since the case began. Otherwise a list, which for an event
 * that changes it has every party that a change has named.
 */
export function namedParties(fact: string): string {
  return `case when ${changesFact(fact)} then (
    select jsonb_agg(distinct t.party) from ${tenuresOf(fact, "'null'")}
  ) when ${lastChange(fact)} > 1 then '[]' end`;
}

/** Whether the case is now that of one of the parties. */
export function isInScope({ fact, values }: PartyScope, bind: Bind): string {
  return `c.facts @> any(${bind(values.map((value) => JSON.stringify({ [fact]: value })))}::jsonb[])`;
}

function scopeTenures({ fact, initial }: PartyScope, bind: Bind): string {
  return tenuresOf(bind(fact), bind(JSON.stringify(initial)));
}

function tenuresOf(fact: string, initial: string): string {
  return `unnest(waybill.tenures(c.tenant, c.id, ${fact}, ${lastChange(fact)}, ${initial})) t`;
}

function changesFact(fact: string): string {
  return `e.kind = 'FACTS_CHANGED' and e.version > 1 and e.data -> 'facts' -> ${fact}::text notnull`;
}

/** Search lags. Words from before a handover may tell of facts that only the earlier party knew. */
export function hasWordsOfTenure({ fact }: PartyScope, bind: Bind): string {
  const changed = lastChange(bind(fact));
  return `case when ${changed} <= 1 then true else not exists (
    select from waybill.commits handover, waybill.search_head head
    where (handover.position <= head.position) is not true and handover.id = (
      select e.commit_id from waybill.events e
      where e.tenant = c.tenant and e.case_id = c.id and e.version <= ${changed}
      order by e.commit_id desc limit 1
    )
  ) end`;
}

function lastChange(fact: string): string {
  return `coalesce((c.ledger -> 'changed' ->> ${fact}::text)::integer, 0)`;
}
