import { Column, Entity, PrimaryColumn } from "typeorm";

/** An acknowledged webhook. The row goes once its case has it, photos and all. */
@Entity("inbox")
export class InboxEntity {
  @PrimaryColumn("bigint") position!: number;
  @Column("text") tenant!: string;
  @Column("text") channel!: string;
  /** The same for each repeat of the webhook. */
  @Column("text") key!: string;
  @Column("text") thread!: string;
  @Column("integer") bindingVersion!: number;
  @Column("json") item!: unknown;
  /** The post's dispatch, once there is one. */
  @Column("bigint", { nullable: true }) postId!: number | null;
  @Column("json") results!: unknown;
  @Column("integer") tries!: number;
  @Column("boolean") leased!: boolean;
  @Column("timestamptz") dueAt!: Date;
  @Column("timestamptz", { nullable: true }) firstTriedAt!: Date | null;
}
