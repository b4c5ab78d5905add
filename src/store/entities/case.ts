import { Column, Entity, Index, PrimaryColumn } from "typeorm";
import type { EventKind } from "../../kernel/events.js";
import type { CaseRow, Id, Ledger, Time } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";

/** A key is stored as the JSON text of its array. */
const keyAsText = {
  to: (key: readonly string[]) => JSON.stringify(key),
  from: (text: string) => JSON.parse(text) as string[],
};

@Entity("cases")
@Index("cases_address", ["tenant", "type", "key"], { unique: true })
@Index("cases_type", ["tenant", "type", "id"])
@Index("cases_facts", { synchronize: false })
@Index("cases_wake", ["tenant", "wakeAt"], { where: "wake_at is not null" })
@Index("cases_evidence", { synchronize: false })
export class CaseEntity implements CaseRow {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") id!: Id;
  /** Random, and replaced by each commit. A version alone does not identify a state. */
  @Column("bigint") stamp!: number;
  /** When a worker must look at it at the latest. It may be earlier than need be. */
  @Column("bigint", { nullable: true }) wakeAt!: Time | null;
  @Column("integer") version!: number;
  /** The `CASE_FORMAT` of the build that last changed it. */
  @Column("integer", { default: 1 }) format!: number;
  @Column({ type: "text", collation: "C", update: false }) type!: string;
  @Column({ type: "text", collation: "C", update: false, transformer: keyAsText }) key!: string[];
  /** The large ones are in `fact_parts`. SQL reads both through `facts/fact-sql.ts`. */
  @Column("jsonb") facts!: Fields;
  @Column("json") ledger!: Ledger;
}

@Entity("events")
@Index("events_case", ["tenant", "caseId", "commitId"])
@Index("events_comment_files", { synchronize: false })
export class EventEntity {
  @PrimaryColumn("bigint") commitId!: number;
  @PrimaryColumn("integer") n!: number;
  @Column({ type: "text", collation: "C" }) tenant!: string;
  @Column("bigint", { nullable: true }) caseId!: Id | null;
  @Column({ type: "text", collation: "C", nullable: true }) caseType!: string | null;
  /** The stamp that this commit left on the case. The last of the case's events in it has this. */
  @Column("bigint", { nullable: true }) caseStamp!: number | null;
  @Column({ type: "text", collation: "C" }) kind!: EventKind;
  @Column("integer", { nullable: true }) version!: number | null;
  @Column("bigint") at!: Time;
  @Column("text", { nullable: true }) actor!: string | null;
  @Column("bigint", { nullable: true }) processId!: Id | null;
  @Column({ type: "text", collation: "C", nullable: true }) process!: string | null;
  @Column("bigint", { nullable: true }) workflowId!: Id | null;
  @Column({ type: "text", collation: "C", nullable: true }) role!: string | null;
  @Column("bigint", { nullable: true }) taskId!: Id | null;
  @Column("json") data!: Fields;
}
