import { Check, Column, Entity, PrimaryColumn } from "typeorm";

/** Where the database was when it was last known to be whole. See `upkeep/origin.ts`. */
@Entity("origin")
@Check("origin_single_check", "single")
export class OriginEntity {
  @PrimaryColumn("boolean", { default: true }) single!: boolean;
  @Column("text", { nullable: true }) fingerprint!: string | null;
  /** A process wrote it, after a promotion that it found to have lost nothing. */
  @Column("boolean", { default: false }) isAccepted!: boolean;
}
