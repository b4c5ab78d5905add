import { Column, Entity, Index } from "typeorm";
import type { Id, InstanceState, ProcessRow, Time, WorkflowRow } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("processes")
@Index("processes_case", ["tenant", "caseId", "live", "version"])
@Index("processes_facets", ["tenant", "state", "process", "id", "caseId"])
@Index("processes_live", ["tenant", "process", "id", "caseId"], { where: "live" })
@Index("processes_release", ["tenant", "release", "id", "caseId"])
@Index("processes_paused", ["tenant", "id", "caseId"], { where: "live and paused is not null" })
export class ProcessEntity extends RowEntity implements ProcessRow {
  @Column({ type: "text", collation: "C" }) process!: string;
  @Column("integer") processVersion!: number;
  @Column("jsonb", { nullable: true }) paused!: ProcessRow["paused"];
  @Column("integer") release!: number;
  @Column({ type: "text", collation: "C" }) state!: InstanceState;
  @Column("text", { nullable: true }) reason!: string | null;
  @Column("bigint") startedAt!: Time;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  @Column("json") progress!: ProcessRow["progress"];
}

@Entity("workflows")
@Index("workflows_case", ["tenant", "caseId", "live", "version"])
export class WorkflowEntity extends RowEntity implements WorkflowRow {
  @Column("bigint") processId!: Id;
  @Column({ type: "text", collation: "C" }) workflow!: string;
  @Column("integer") workflowVersion!: number;
  @Column("integer") release!: number;
  @Column({ type: "text", collation: "C" }) role!: string;
  @Column("integer") roleVersion!: number;
  @Column({ type: "text", collation: "C" }) state!: InstanceState;
  @Column("text", { nullable: true }) outcome!: string | null;
  @Column("json") output!: Value;
  @Column("text", { nullable: true }) reason!: string | null;
  @Column("bigint") startedAt!: Time;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  @Column("json") progress!: WorkflowRow["progress"];
}

@Entity("frames")
@Index("frames_case", ["tenant", "caseId", "live", "era"])
export class FrameEntity extends RowEntity {
  /** The kernel's row while it is live. Text, which PostgreSQL need not parse at each step. */
  @Column("text", { select: false }) body!: string;
  /** As JSON, by name: the tasks whose results are the values that `body` leaves out. */
  @Column("text", { nullable: true, select: false }) results!: string | null;
  /** Its version, roughly, so that most updates leave the index alone. */
  @Column("integer", { select: false }) era!: number;
}
