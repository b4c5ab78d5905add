import type { Rate } from "../../ir/definition.js";
import type { Id, Time } from "../../kernel/rows.js";
import type { Database } from "../database.js";
import { lockSkill } from "../locks.js";
import { inTransaction } from "../transaction.js";

/*
 * A start counts against its rate from when it is reserved until one period after it happens. A
 * reservation is on record as starting at the last moment at which it may, until its holder says
 * what became of it. So a holder that dies lets nothing more through.
 */

/** How long a reservation may be used. */
export const RESERVED_FOR_MS = 3000;
/** Longer than a skill with waiting tasks goes without asking. */
const WAITER_MS = 1500;
/** Times are rounded up to this share of the period, which bounds the rows of a rate. */
const PARTS_OF_PERIOD = 200;
/** Added to each start, for its way to the handler or the external worker. */
const MOST_MARGIN_MS = 50;

export interface PlaceInLine {
  readonly rank: number;
  readonly id: Id;
}

export interface StartsRequest {
  readonly tenant: string;
  /** See `rateNameOf`. */
  readonly name: string;
  readonly rate: Rate;
  readonly skill: string;
  readonly holder: string;
  /** Of its reservation: how many have started, and how many it keeps. The rest go back. */
  readonly started: number;
  readonly kept: number;
  /** Those for which it wants one more each, in order. */
  readonly tasks: readonly PlaceInLine[];
  /** Wanted only if no other skill waits. */
  readonly spare: number;
}

export interface StartsAnswer {
  readonly granted: number;
  /** If a task was refused: when a start that counts now will count no more. */
  readonly freeInMs: number;
  /** Others hold or are owed some, which may come free at any time. */
  readonly isContended: boolean;
}

interface Standing {
  readonly now: Time;
  readonly counted: number;
  readonly oldestAt: Time | null;
  readonly isReserved: boolean;
  /** The other skills that share the rate. */
  readonly waiters: readonly (PlaceInLine & { readonly count: number })[];
}

const READ = `
  select now, coalesce(sum(count), 0)::bigint as counted, min(at) as "oldestAt",
    coalesce(bool_or(holder <> '' and at > now), false) as "isReserved", (
      select coalesce(json_agg(w), '[]') from (
        select rank, task_id as id, count from waybill.rate_waiters
        where tenant = $1 and rate = $2 and skill <> $5 and kept_until > now and count > 0
      ) w
    ) as waiters
  from (select ceil(extract(epoch from statement_timestamp()) * 1000)::bigint as now) clock
  left join waybill.rate_starts on tenant = $1 and rate = $2 and holder <> $3 and at > now - $4
  group by now`;

const WRITE = `
  with added (holder, at, count) as (
    values ('', $6::bigint, $7::bigint), ($3, $8::bigint, $9::bigint)
  ), gone as (
    delete from waybill.rate_starts
    where tenant = $1 and rate = $2 and (holder = $3 or kept_until < $5)
      and (holder, at) not in (select holder, at from added where count > 0)
  ), waiting as (
    insert into waybill.rate_waiters (tenant, rate, skill, rank, task_id, count, kept_until)
    select $1, $2, $10, $11, $12, $13, $5 + ${WAITER_MS} where $13::integer notnull
    on conflict (tenant, rate, skill) do update set rank = excluded.rank,
      task_id = excluded.task_id, count = excluded.count, kept_until = excluded.kept_until
  )
  insert into waybill.rate_starts as s (tenant, rate, holder, at, count, kept_until)
  select $1, $2, holder, at, count, at + $4 from added where count > 0
  on conflict (tenant, rate, holder, at) do update
  set count = excluded.count + case when s.holder = '' then s.count else 0 end,
    kept_until = greatest(s.kept_until, excluded.kept_until)`;

/** Records the holder's starts, and replaces its reservation. */
export function reserveStarts(database: Database, request: StartsRequest): Promise<StartsAnswer> {
  const { tenant, name, rate, skill, holder, started, kept, tasks } = request;
  const named = [tenant, name, holder, rate.periodMs];
  return inTransaction(database.writePool, async (client) => {
    await lockSkill(client, tenant, `rate ${name}`);
    const read = { name: "waybill_read_rate", text: READ };
    const standing = (await database.run<Standing>(read, [...named, skill], client))[0]!;
    const { now, oldestAt, waiters } = standing;
    const free = rate.count - standing.counted - started - kept;
    const granted = grant(request, free, waiters);
    const refused = tasks.slice(granted);
    const { rank = 0, id = 0 } = refused[0] ?? {};
    const waiting = tasks.length > 0 ? refused.filter((task) => task.rank === rank).length : null;
    const startedAt = roundedUp(now, rate);
    const starts = [startedAt, started, now + RESERVED_FOR_MS, kept + granted];
    const values = [...named, now, ...starts, skill, rank, id, waiting];
    await database.run({ name: "waybill_write_rate", text: WRITE }, values, client);
    return {
      granted,
      freeInMs: Math.min(oldestAt ?? Infinity, startedAt) + rate.periodMs - now,
      isContended: standing.isReserved || granted < free,
    };
  });
}

/** Skills that share a rate leave enough for each other's tasks, where those are ahead in line. */
function grant({ tasks, spare }: StartsRequest, free: number, waiters: Standing["waiters"]) {
  const owedBefore = ({ rank }: PlaceInLine) =>
    waiters
      .filter((other) => other.rank < rank || (other.rank === rank && other.id < tasks[0]!.id))
      .reduce((sum, { count }) => sum + count, 0);
  const refusedAt = tasks.findIndex((task, index) => index + owedBefore(task) >= free);
  if (refusedAt >= 0) return refusedAt;
  return Math.max(0, Math.min(free, tasks.length + (waiters.length > 0 ? 0 : spare)));
}

function roundedUp(time: Time, { periodMs }: Rate): Time {
  const step = Math.ceil(periodMs / PARTS_OF_PERIOD);
  return Math.ceil((time + Math.min(step, MOST_MARGIN_MS)) / step) * step;
}

/** A rate that is in use clears its own rows. This is for the others. */
export async function forgetOldStarts({ pool }: Database): Promise<void> {
  const deletes = ["rate_starts", "rate_waiters"].map(
    (table) => `
      delete from waybill.${table} where ctid = any (array(
        select ctid from waybill.${table} where kept_until < extract(epoch from now()) * 1000
        for update skip locked
      ))`,
  );
  for (const text of deletes) await pool.query(text);
}
