import { Column, Entity, Index } from "typeorm";
import type { Id, TaskDetail, TaskKind, TaskRow, TaskState, Time } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("tasks")
@Index("tasks_case", ["tenant", "caseId", "live", "version"])
@Index("tasks_facets", ["tenant", "state", "role", "step", "kind", "caseType", "id", "caseId"])
@Index("tasks_planned", ["tenant", "skill", "rank", "id", "caseId"], {
  where: "state = 'PLANNED' and not paused",
})
@Index("tasks_ranked", ["tenant", "state", "rank", "id", "caseId"], { where: "rank <> 0" })
@Index("tasks_overdue", ["tenant", "caseId"], { where: "overdue" })
@Index("tasks_slots", ["tenant", "skill"], { where: "holds_slot" })
@Index("tasks_held", ["tenant", "id", "caseId"], { where: "held" })
@Index("tasks_assignee", ["tenant", "assignee", "id", "caseId"], { where: "assignee is not null" })
@Index("tasks_inbox", { synchronize: false })
@Index("tasks_evidence", { synchronize: false })
export class TaskEntity extends RowEntity implements TaskRow {
  @Column("bigint") processId!: Id;
  @Column("bigint") workflowId!: Id;
  @Column("integer") release!: number;
  @Column({ type: "text", collation: "C" }) role!: string;
  @Column({ type: "text", collation: "C" }) step!: string;
  @Column({ type: "text", collation: "C" }) kind!: TaskKind;
  @Column({ type: "text", collation: "C", nullable: true }) skill!: string | null;
  @Column({ type: "text", collation: "C" }) state!: TaskState;
  @Column("boolean") held!: boolean;
  @Column({ type: "text", collation: "C", nullable: true }) assignee!: string | null;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  /** That of its case, which lists are filtered by. */
  @Column({ type: "text", collation: "C", select: false, update: false }) caseType!: string;
  /** The worker process that is running it, if one is. */
  @Column({ type: "text", collation: "C", nullable: true, select: false }) worker!: string | null;
  /** An external worker is running it. See `work/skill-slots.ts`. */
  @Column("boolean", { select: false }) holdsSlot!: boolean;
  /** See `rankOf`. */
  @Column("bigint", { select: false, default: 0 }) rank!: number;
  /** It is open, and past its `due`. */
  @Column("boolean", { select: false, default: false }) overdue!: boolean;
  /** It is ready, but its process instance is paused. */
  @Column("boolean", { select: false, default: false }) paused!: boolean;
  @Column("json") input!: Value;
  @Column("json") result!: Value;
  @Column("json") detail!: TaskDetail;
}
