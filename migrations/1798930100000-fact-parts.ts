import type { MigrationInterface, QueryRunner } from "typeorm";

/** They begin empty. A stored case moves its large facts here when one of its facts next changes. */
const PARTS = `
create table waybill.fact_parts (
  case_id bigint not null,
  position bigint not null,
  until bigint not null,
  version integer not null,
  bytes integer not null,
  tenant text collate "C" not null,
  fact text collate "C" not null,
  facts jsonb not null,
  primary key (tenant, case_id, fact, position)
) with (toast_tuple_target = 8160);
create index fact_parts_version on waybill.fact_parts (tenant, case_id, version);
create index fact_parts_facts on waybill.fact_parts using gin (facts jsonb_path_ops);
create index fact_parts_evidence on waybill.fact_parts using gin (waybill.evidence_ids(facts::text))
  where strpos(facts::text, '"ev_') > 0;

alter table waybill.case_words add has_parts boolean not null default false;
create table waybill.part_words (
  case_id bigint not null,
  position bigint not null,
  version integer not null,
  tenant text collate "C" not null,
  fact text collate "C" not null,
  words tsvector not null,
  by_facts text collate "C" not null,
  primary key (tenant, case_id, fact, position)
);
create index part_words_terms on waybill.part_words using gin (words)
  with (gin_pending_list_limit = 512);`;

export class FactParts1798930100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(PARTS);
  }

  down(): Promise<void> {
    throw new Error("Facts cannot be stored as they were before. Restore a backup.");
  }
}
