import { Check, Column, Entity, Index, PrimaryColumn } from "typeorm";
import type { Id, TaskKind, Time } from "../../kernel/rows.js";

/** The entries include all the commits up to this position in the feed. */
@Entity("report_head")
@Check("report_head_single_check", "single")
export class ReportHeadEntity {
  @PrimaryColumn("boolean", { default: true }) single!: boolean;
  @Column("bigint") position!: number;
  /** No process writes entries before this time. */
  @Column("timestamptz", { default: () => "now()" }) restsUntil!: Date;
}

/** One thing that a report counts. It holds names from definitions, and none of a case's data. */
@Entity("report_entries")
@Index("report_entries_period", ["tenant", "subject", "endedAt"])
@Index("report_entries_overdue", ["tenant", "endedAt"], { where: "overdue" })
export class ReportEntryEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") caseId!: Id;
  /** That of the task or the instance that ended. For a handoff or a decision, that of the commit. */
  @PrimaryColumn("bigint") id!: Id;
  /** The event's place in that commit, and -1 for a task or an instance. */
  @PrimaryColumn("integer") n!: number;
  @Column("bigint") endedAt!: Time;
  @Column("integer") version!: number;
  @Column("boolean") overdue!: boolean;
  @Column({ type: "text", collation: "C" })
  subject!: "TASK" | "REVIEW" | "WORKFLOW" | "HANDOFF" | "PROCESS" | "DECISION";
  /** Of the workflow, the process or the decision. */
  @Column({ type: "text", collation: "C" }) name!: string;
  @Column({ type: "text", collation: "C" }) caseType!: string;
  @Column("bigint", { nullable: true }) ms!: number | null;
  @Column({ type: "text", collation: "C", nullable: true }) step!: string | null;
  /** A workflow's outcome, a review's decision, or else the state in which it ended. */
  @Column({ type: "text", collation: "C", nullable: true }) outcome!: string | null;
  @Column({ type: "text", collation: "C", nullable: true }) role!: string | null;
  @Column({ type: "text", collation: "C", nullable: true }) kind!: TaskKind | null;
  @Column({ type: "text", collation: "C", nullable: true }) process!: string | null;
  @Column("bigint", { nullable: true }) workflowId!: Id | null;
  @Column("bigint", { nullable: true }) taskId!: Id | null;
  /** The release whose decision was evaluated, and the rows that fired. */
  @Column("integer", { nullable: true }) release!: number | null;
  @Column("integer", { nullable: true, array: true }) rows!: number[] | null;
}
