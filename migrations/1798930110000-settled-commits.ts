import type { MigrationInterface, QueryRunner } from "typeorm";

/*
 * While any session holds a snapshot, PostgreSQL keeps every old version of a row and its index
 * entries. So the sequencer must pass over neither the commits that it has numbered nor the earlier
 * versions of the head. The head is found as the last entry of an index, and it says below which id
 * no commit is waiting or can still appear.
 * A key that stays the same would be checked against all those versions.
 *
 * That id is found in two steps. A round notes an id that it saw before its own transaction got a
 * number. Every commit up to that id is then of a transaction with a lower number, since the trigger
 * gives a transaction its number before it draws an id. A later round settles the id once all those
 * transactions have ended.
 */
const HEAD = `
alter table waybill.feed_head
  drop constraint feed_head_pkey,
  add primary key (position),
  add settled_id bigint not null default 0,
  add noted_id bigint not null default 0,
  add noted_by bigint not null default 0;

create function waybill.number_transaction() returns trigger language plpgsql as $$
begin
  perform pg_current_xact_id();
  return null;
end $$;
create trigger numbered before insert on waybill.commits for each statement
  when (pg_current_xact_id_if_assigned() is null) execute function waybill.number_transaction();`;

/*
 * One call is one transaction, so a client that freezes cannot keep the lock. It waits for the lock
 * rather than trying it: a round that is under way may have begun before the caller's commit.
 * The settings keep a plan that was made for empty tables from scanning them once they have grown.
 */
const SEQUENCER = `
create or replace function waybill.sequence_commits() returns waybill.feed_head
language plpgsql
set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_bitmapscan = off
set enable_hashjoin = off set enable_mergejoin = off
set jit = off
as $$
declare
  seen record;
  head waybill.feed_head;
  last_position bigint;
  may_settle boolean;
begin
  select h as head, pg_current_xact_id_if_assigned() is null as is_unnumbered,
    (select max(id) from waybill.commits where position is null and id > h.settled_id) as id
  into seen from waybill.feed_head h order by h.position desc limit 1;
  if seen.id is null then return seen.head; end if;

  -- The next statement takes a new snapshot, which shows all that the lock's last holder did.
  select * into head from waybill.feed_head order by position desc limit 1 for update;

  with numbered as (
    update waybill.commits set position = head.position + waiting.place
    from (
      select id, row_number() over (order by id) as place
      from waybill.commits where position is null and id > head.settled_id
    ) waiting
    where commits.id = waiting.id
    returning commits.id, commits.position
  ), indexed as (
    insert into waybill.feed_topics as known (block, positions, newest_case, tenant, topic)
    select block, bit_or(positions), coalesce(max(case_id), 0), tenant, topic
    from (
      select position / 64 as block, bit_or(1::bigint << (position % 64)::integer) as positions,
        max(case_id) as case_id, tenant, kind, case_type, process, role
      from numbered, lateral (
        select case_id, tenant, kind, case_type, process, role from waybill.events
        where commit_id = numbered.id offset 0
      ) event
      group by block, tenant, kind, case_type, process, role
    ) told,
    unnest(array['*', kind, 'type ' || case_type, 'process ' || process, 'role ' || role]) topic
    where topic is not null
    group by block, tenant, topic
    on conflict (tenant, topic, block) do update set positions = known.positions | excluded.positions,
      newest_case = greatest(known.newest_case, excluded.newest_case)
  )
  -- A number that is yet to be given is one of the server that a dump was made on.
  select max(position), head.noted_by not between pg_snapshot_xmin(pg_current_snapshot())::text::bigint
    and pg_snapshot_xmax(pg_current_snapshot())::text::bigint - 1
  into last_position, may_settle from numbered;
  if last_position is null then return head; end if;

  if may_settle and seen.is_unnumbered then
    head.settled_id := greatest(head.settled_id, head.noted_id);
    head.noted_id := seen.id;
    head.noted_by := pg_current_xact_id()::text::bigint;
  end if;
  update waybill.feed_head
  set position = last_position,
    settled_id = head.settled_id, noted_id = head.noted_id, noted_by = head.noted_by
  where position = head.position returning * into head;
  perform pg_notify('waybill_feed', head.epoch || ' ' || head.position);
  return head;
end $$;`;

export class SettledCommits1798930110000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(HEAD + SEQUENCER);
  }

  down(): Promise<void> {
    throw new Error("The feed cannot be stored as it was before. Restore a backup.");
  }
}
