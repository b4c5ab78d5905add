import { Column, Entity, PrimaryColumn } from "typeorm";
import type { EventKind } from "../../kernel/events.js";
import type { CaseRow, Id, Ledger, Time } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";

/** A key is stored as the JSON text of its array. */
const keyAsText = {
  to: (key: readonly string[]) => JSON.stringify(key),
  from: (text: string) => JSON.parse(text) as string[],
};

@Entity("cases")
export class CaseEntity implements CaseRow {
  @PrimaryColumn("text") tenant!: string;
  @PrimaryColumn("bigint") id!: Id;
  /** Random, and replaced by each commit. A version alone does not identify a state. */
  @Column("bigint") stamp!: number;
  /** When a worker must look at it at the latest. It may be earlier than need be. */
  @Column("bigint", { nullable: true }) wakeAt!: Time | null;
  @Column("integer") version!: number;
  @Column("text") type!: string;
  @Column("text", { transformer: keyAsText }) key!: string[];
  @Column("jsonb") facts!: Fields;
  @Column("json") ledger!: Ledger;
}

@Entity("events")
export class EventEntity {
  @PrimaryColumn("bigint") commitId!: number;
  @PrimaryColumn("integer") n!: number;
  @Column("text") tenant!: string;
  @Column("bigint", { nullable: true }) caseId!: Id | null;
  @Column("text", { nullable: true }) caseType!: string | null;
  /** The stamp that this commit left on the case. */
  @Column("bigint", { nullable: true }) stamp!: number | null;
  @Column("text") kind!: EventKind;
  @Column("integer", { nullable: true }) version!: number | null;
  @Column("bigint") at!: Time;
  @Column("text", { nullable: true }) actor!: string | null;
  @Column("bigint", { nullable: true }) processId!: Id | null;
  @Column("text", { nullable: true }) process!: string | null;
  @Column("bigint", { nullable: true }) workflowId!: Id | null;
  @Column("text", { nullable: true }) role!: string | null;
  @Column("bigint", { nullable: true }) taskId!: Id | null;
  @Column("json") data!: Fields;
}
