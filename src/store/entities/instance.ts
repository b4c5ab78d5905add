import { Column, Entity } from "typeorm";
import type { Id, InstanceState, ProcessRow, Time, WorkflowRow } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("processes")
export class ProcessEntity extends RowEntity implements ProcessRow {
  @Column("text") process!: string;
  @Column("integer") processVersion!: number;
  @Column("integer") release!: number;
  @Column("text") state!: InstanceState;
  @Column("text", { nullable: true }) reason!: string | null;
  @Column("bigint") startedAt!: Time;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  @Column("json") progress!: ProcessRow["progress"];
}

@Entity("workflows")
export class WorkflowEntity extends RowEntity implements WorkflowRow {
  @Column("bigint") processId!: Id;
  @Column("text") workflow!: string;
  @Column("integer") workflowVersion!: number;
  @Column("integer") release!: number;
  @Column("text") role!: string;
  @Column("integer") roleVersion!: number;
  @Column("text") state!: InstanceState;
  @Column("text", { nullable: true }) outcome!: string | null;
  @Column("json") output!: Value;
  @Column("text", { nullable: true }) reason!: string | null;
  @Column("bigint") startedAt!: Time;
  @Column("bigint", { nullable: true }) endedAt!: Time | null;
  @Column("json") progress!: WorkflowRow["progress"];
}

@Entity("frames")
export class FrameEntity extends RowEntity {
  /** The kernel's whole row while it is live, and then null. */
  @Column("json") body!: unknown;
}
