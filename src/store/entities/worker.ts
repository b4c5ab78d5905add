import { Column, Entity, PrimaryColumn } from "typeorm";

/** A live worker process. The row goes when it stops, or when another finds it silent. */
@Entity("workers")
export class WorkerEntity {
  @PrimaryColumn("text", { collation: "C" }) id!: string;
  /** Graphile Worker's name for the pool that locks its jobs. */
  @Column("text", { nullable: true }) poolId!: string | null;
  /** Which skills it can run. */
  @Column("json") offer!: unknown;
  @Column("boolean") hasRoom!: boolean;
  @Column("timestamptz", { default: () => "now()" }) heartbeatAt!: Date;
}
