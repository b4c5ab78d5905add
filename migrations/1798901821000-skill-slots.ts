import type { MigrationInterface, QueryRunner } from "typeorm";

const SKILL_SLOTS = `
create table waybill.skill_slots (
  tenant text collate "C" not null,
  skill text collate "C" not null,
  holder text collate "C" not null,
  count integer not null,
  expires_at timestamptz,
  primary key (tenant, skill, holder)
)`;

export class SkillSlots1798901821000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SKILL_SLOTS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.skill_slots");
  }
}
