import { Column, Entity, Index, PrimaryGeneratedColumn, Unique } from "typeorm";

/** An acknowledged webhook. The row goes once its case has it, photos and all. */
@Entity("inbox")
@Index("inbox_new", ["position"], { where: "post_id is null" })
@Unique("inbox_tenant_channel_key_key", ["tenant", "channel", "key"])
export class InboxEntity {
  @PrimaryGeneratedColumn("identity", { type: "bigint", generatedIdentity: "ALWAYS" })
  position!: number;
  @Column({ type: "text", collation: "C" }) tenant!: string;
  @Column({ type: "text", collation: "C" }) channel!: string;
  /** The same for each repeat of the webhook. */
  @Column({ type: "text", collation: "C" }) key!: string;
  @Column({ type: "text", collation: "C" }) thread!: string;
  @Column("integer") bindingVersion!: number;
  @Column("json") item!: unknown;
  /** The post's dispatch, once there is one. */
  @Column("bigint", { nullable: true }) postId!: number | null;
  @Column("json", { default: "[]" }) results!: unknown;
  @Column("integer", { default: 0 }) tries!: number;
  @Column("boolean", { default: false }) leased!: boolean;
  @Column("timestamptz", { default: () => "now()" }) dueAt!: Date;
  @Column("timestamptz", { nullable: true }) firstTriedAt!: Date | null;
  @Column("bigint", { nullable: true }) repeatRiskMs!: number | null;
}
