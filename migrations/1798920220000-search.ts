import type { MigrationInterface, QueryRunner } from "typeorm";

/** They begin empty. The cases that are stored get their words once a process runs. */
const SEARCH = `
create table waybill.search_head (
  single boolean primary key default true check (single),
  position bigint not null
);
insert into waybill.search_head (position) select position from waybill.feed_head;

create table waybill.search_coverage (
  tenant text collate "C" primary key,
  release integer not null,
  is_whole boolean not null,
  types jsonb not null
);

create table waybill.case_words (
  case_id bigint not null,
  tenant text collate "C" not null,
  type text collate "C" not null,
  words tsvector not null,
  by_facts text collate "C" not null,
  primary key (tenant, type, case_id)
);
-- Each search reads the whole of the pending list.
create index case_words_terms on waybill.case_words using gin (words)
  with (gin_pending_list_limit = 512);

create table waybill.case_sort_keys (
  case_id bigint not null,
  sorting bigint not null,
  tenant text collate "C" not null,
  as_numeric numeric,
  as_text text collate "C",
  primary key (tenant, case_id, sorting)
) with (autovacuum_vacuum_insert_scale_factor = 0.02, autovacuum_vacuum_scale_factor = 0.02);
create index case_sort_keys_numeric on waybill.case_sort_keys (sorting, as_numeric, case_id)
  where as_text is null;
create index case_sort_keys_text on waybill.case_sort_keys (sorting, as_text, case_id)
  where as_text is not null;`;

export class Search1798920220000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SEARCH);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`drop table waybill.case_sort_keys, waybill.case_words,
      waybill.search_coverage, waybill.search_head`);
  }
}
