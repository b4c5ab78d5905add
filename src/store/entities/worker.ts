import { Check, Column, Entity, PrimaryColumn } from "typeorm";

/** A live worker process. The row goes when it stops, or when another finds it silent. */
@Entity("workers")
export class WorkerEntity {
  @PrimaryColumn("text", { collation: "C" }) id!: string;
  /** Graphile Worker's name for the pool that locks its jobs. */
  @Column("text", { nullable: true }) poolId!: string | null;
  /** Which skills it can run. */
  @Column("json") offer!: unknown;
  @Column("boolean") hasRoom!: boolean;
  /** The ids of the pauses that it keeps to. */
  @Column("text", { array: true, nullable: true }) pauses!: string[] | null;
  @Column("timestamptz", { default: () => "now()" }) heartbeatAt!: Date;
  /** The server's process that wrote the last heartbeat. */
  @Column("integer", { nullable: true }) sessionPid!: number | null;
}

/** The latest unbroken time in which some process answered external workers. */
@Entity("claim_uptime")
@Check("claim_uptime_single_check", "single")
export class ClaimUptimeEntity {
  @PrimaryColumn("boolean", { default: true }) single!: boolean;
  @Column("bigint") since!: number;
  @Column("bigint") until!: number;
}

/** Some of a skill's `concurrency`, reserved by a worker or by a claim that is under way. */
@Entity("skill_slots")
export class SkillSlotsEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) skill!: string;
  @PrimaryColumn("text", { collation: "C" }) holder!: string;
  @Column("integer") count!: number;
  /** Null for a worker, whose slots last as long as its row. */
  @Column("timestamptz", { nullable: true }) expiresAt!: Date | null;
}
