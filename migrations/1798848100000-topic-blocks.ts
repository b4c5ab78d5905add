import type { MigrationInterface, QueryRunner } from "typeorm";

/** A row now stands for 64 positions, each a bit, so a lone commit adds next to nothing. */
const TOPICS = `
alter table waybill.feed_topics rename to old_topics;
alter index waybill.feed_topics_pkey rename to old_topics_pkey;
create table waybill.feed_topics (
  block bigint not null,
  positions bigint not null,
  tenant text collate "C" not null,
  topic text collate "C" not null,
  primary key (tenant, topic, block)
) with (fillfactor = 80);
insert into waybill.feed_topics
select position / 64, bit_or(1::bigint << (position % 64)::integer), tenant, topic
from waybill.old_topics group by 1, 3, 4;
drop table waybill.old_topics;`;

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
    insert into waybill.feed_topics as known (block, positions, tenant, topic)
    select block, bit_or(positions), tenant, topic
    from (
      select position / 64 as block, bit_or(1::bigint << (position % 64)::integer) as positions,
        tenant, kind, case_type, process, role
      from numbered, lateral (
        select tenant, kind, case_type, process, role from waybill.events
        where commit_id = numbered.id offset 0
      ) event
      group by block, tenant, kind, case_type, process, role
    ) told,
    unnest(array['*', kind, 'type ' || case_type, 'process ' || process, 'role ' || role]) topic
    where topic is not null
    group by block, tenant, topic
    on conflict (tenant, topic, block) do update set positions = known.positions | excluded.positions
  )
  select max(position) into last_position from numbered;

  if last_position is not null then
    update waybill.feed_head set position = last_position returning * into head;
    perform pg_notify('waybill_feed', head.epoch || ' ' || head.position);
  end if;
  return head;
end $$;`;

export class TopicBlocks1798848100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TOPICS + SEQUENCER);
  }

  down(): Promise<void> {
    throw new Error("The feed cannot be stored as it was before. Restore a backup.");
  }
}
