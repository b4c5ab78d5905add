import { Column, Entity } from "typeorm";
import type { Id, TaskDetail, TaskKind, TaskRow, TaskState, Time } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("tasks")
export class TaskEntity extends RowEntity implements TaskRow {
  @Column("bigint") processId!: Id;
  @Column("bigint") workflowId!: Id;
  @Column("integer") release!: number;
  @Column("text") role!: string;
  @Column("text") step!: string;
  @Column("text") kind!: TaskKind;
  @Column("text", { nullable: true }) skill!: string | null;
  @Column("text") state!: TaskState;
  @Column("boolean") held!: boolean;
  @Column("text", { nullable: true }) assignee!: string | null;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  /** That of its case, which lists are filtered by. */
  @Column("text") caseType!: string;
  /** The worker process that is running it, if one is. */
  @Column("text", { nullable: true }) worker!: string | null;
  /** It is running, and counts towards its skill's `concurrency`. */
  @Column("boolean") holdsSlot!: boolean;
  @Column("json") input!: Value;
  @Column("json") result!: Value;
  @Column("json") detail!: TaskDetail;
}
