import type { MigrationInterface, QueryRunner } from "typeorm";

const TASK_ORDER = `
alter table waybill.tasks
  add rank bigint not null default 0,
  add overdue boolean not null default false,
  add paused boolean not null default false;
drop index waybill.tasks_planned;
create index tasks_planned on waybill.tasks (tenant, skill, rank, id, case_id)
  where state = 'PLANNED' and not paused;
create index tasks_ranked on waybill.tasks (tenant, state, rank, id, case_id) where rank <> 0;
create index tasks_overdue on waybill.tasks (tenant, case_id) where overdue`;

const AS_BEFORE = `
alter table waybill.tasks drop rank, drop overdue, drop paused;
create index tasks_planned on waybill.tasks (tenant, skill, id, case_id) where state = 'PLANNED'`;

export class TaskOrder1798920145000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TASK_ORDER);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(AS_BEFORE);
  }
}
