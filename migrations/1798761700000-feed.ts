import type { MigrationInterface, QueryRunner } from "typeorm";

const TABLES = `
-- Ids are not in commit order. Positions are: the sequencer gives them to what has become visible.
create table waybill.commits (
  id bigint generated always as identity primary key,
  position bigint
);
create index commits_unsequenced on waybill.commits (id) where position is null;
create unique index commits_position on waybill.commits (position) where position is not null;

create table waybill.feed_head (
  single boolean primary key default true check (single),
  epoch text not null default left(gen_random_uuid()::text, 8),
  position bigint not null default 0
);
insert into waybill.feed_head default values;

-- The commits that tell of each kind, case type, process and role, in the feed's order. It stands
-- in for indexes on events, which could not know the order and would cost time at every step.
create table waybill.feed_topics (
  position bigint not null,
  commit_id bigint not null,
  tenant text collate "C" not null,
  topic text collate "C" not null,
  primary key (tenant, topic, position)
);`;

/*
 * One call is one transaction, so a client that freezes cannot keep the lock. It waits for the lock
 * rather than trying it: a round that is under way may have begun before the caller's commit.
 * The settings keep a plan that was made for empty tables from scanning them once they have grown.
 */
const SEQUENCER = `
create function waybill.sequence_commits() returns waybill.feed_head
language plpgsql
set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_bitmapscan = off
set enable_hashjoin = off set enable_mergejoin = off
set jit = off
as $$
declare
  head waybill.feed_head;
  last_position bigint;
begin
  select * into head from waybill.feed_head
  where not exists (select from waybill.commits where position is null);
  if found then return head; end if;

  -- The next statement takes a new snapshot, which shows all that the lock's last holder did.
  select * into head from waybill.feed_head for update;

  with numbered as (
    update waybill.commits set position = head.position + waiting.place
    from (
      select id, row_number() over (order by id) as place
      from waybill.commits where position is null
    ) waiting
    where commits.id = waiting.id
    returning commits.id, commits.position
  ), indexed as (
    insert into waybill.feed_topics (position, commit_id, tenant, topic)
    select numbered.position, numbered.id, told.tenant, told.topic
    from numbered, lateral (
      select distinct tenant, topic
      from (
        select distinct tenant, kind, case_type, process, role
        from waybill.events where commit_id = numbered.id
      ) event,
      unnest(array['*', kind, 'type ' || case_type, 'process ' || process, 'role ' || role]) topic
      where topic is not null
    ) told
  )
  select max(position) into last_position from numbered;

  if last_position is not null then
    update waybill.feed_head set position = last_position returning * into head;
    perform pg_notify('waybill_feed', head.epoch || ' ' || head.position);
  end if;
  return head;
end $$;`;

export class Feed1798761700000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES + SEQUENCER);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      drop function waybill.sequence_commits;
      drop table waybill.feed_topics, waybill.feed_head, waybill.commits`);
  }
}
