import { Column, Entity, PrimaryColumn } from "typeorm";
import type { Id, Time } from "../../kernel/rows.js";

/** Attempts that count against a `rate`. See `work/rates.ts`. */
@Entity("rate_starts")
export class RateStartsEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) rate!: string;
  /** Who has reserved them. Empty once they have started. */
  @PrimaryColumn("text", { collation: "C" }) holder!: string;
  /** None of them starts later. */
  @PrimaryColumn("bigint") at!: Time;
  @Column("bigint") count!: number;
  @Column("bigint") keptUntil!: Time;
}

/** A skill's tasks that a `rate` has lately refused, with the place in line of the first. */
@Entity("rate_waiters")
export class RateWaiterEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) rate!: string;
  @PrimaryColumn("text", { collation: "C" }) skill!: string;
  @Column("bigint") rank!: number;
  @Column("bigint") taskId!: Id;
  @Column("integer") count!: number;
  @Column("bigint") keptUntil!: Time;
}

/** A skill or a channel that is paused. An instance or a schedule notes its pause in its own case. */
@Entity("pauses")
export class PauseEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) kind!: "SKILL" | "CHANNEL";
  @PrimaryColumn("text", { collation: "C" }) target!: string;
  /** Random. Each worker lists those that it has heard of. */
  @Column("text") id!: string;
  @Column("text") reason!: string;
  @Column("text", { nullable: true }) actor!: string | null;
  @Column("bigint") at!: Time;
}
