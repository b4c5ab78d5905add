import { Column, Entity, PrimaryColumn } from "typeorm";

/** A channel whose provider has to be asked, such as a mailbox. The row lasts while it is so bound. */
@Entity("polls")
export class PollEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) channel!: string;
  /** How far it has been read. Only its connector understands it. */
  @Column("json", { nullable: true }) cursor!: unknown;
  @Column("timestamptz", { default: () => "now()" }) boundAt!: Date;
  @Column("timestamptz", { nullable: true }) restoredAt!: Date | null;
  @Column("uuid", { nullable: true }) lease!: string | null;
  /** The next poll, or the end of the lease. */
  @Column("timestamptz", { default: () => "now()" }) dueAt!: Date;
  /** In a row, and whether an alert has told of them. */
  @Column("integer", { default: 0 }) failures!: number;
  @Column("boolean", { default: false }) alerted!: boolean;
}
