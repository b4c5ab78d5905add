import { Column, Entity, Index } from "typeorm";
import type * as rows from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("dispatches")
@Index("dispatches_case", ["tenant", "caseId", "live", "version"])
@Index("dispatches_facets", ["tenant", "kind", "id", "caseId"])
@Index("dispatches_message_id", ["tenant", "caseId", "messageId"], { unique: true })
@Index("dispatches_once", { synchronize: false })
export class DispatchEntity extends RowEntity implements rows.DispatchRow {
  @Column({ type: "text", collation: "C" }) messageId!: string;
  @Column({ type: "text", collation: "C", nullable: true }) message!: string | null;
  @Column({ type: "text", collation: "C", nullable: true }) kind!: rows.DispatchKind | null;
  @Column("json") payload!: Fields;
  @Column("json") detail!: rows.DispatchRow["detail"];
}

@Entity("deliveries")
@Index("deliveries_case", ["tenant", "caseId", "live", "version"])
@Index("deliveries_facets", ["tenant", "state", "channel", "role", "id", "caseId"])
@Index("deliveries_waiting", ["destination", "position"], { where: "state = 'ACCEPTED'" })
@Index("deliveries_doubted", { synchronize: false })
export class DeliveryEntity extends RowEntity implements rows.DeliveryRow {
  @Column("bigint") taskId!: rows.Id;
  @Column({ type: "text", collation: "C" }) role!: string;
  @Column({ type: "text", collation: "C" }) channel!: string;
  @Column({ type: "text", collation: "C" }) state!: rows.DeliveryState;
  @Column("json") payload!: Fields;
  @Column("json") detail!: rows.DeliveryRow["detail"];
  /** The database itself fixes these three, its place in the outbox, as the row is written. */
  @Column({ type: "integer", insert: false, nullable: true }) bindingVersion!: number | null;
  @Column({ type: "text", collation: "C", insert: false, select: false }) destination!: string;
  @Column({
    type: "bigint",
    insert: false,
    select: false,
    generated: "identity",
    generatedIdentity: "ALWAYS",
  })
  position!: number;
}

@Entity("alerts")
@Index("alerts_case", ["tenant", "caseId", "live", "version"])
@Index("alerts_role", ["tenant", "role", "live", "id", "caseId"])
@Index("alerts_open", ["tenant", "id", "caseId"], { where: "live" })
export class AlertEntity extends RowEntity implements rows.AlertRow {
  @Column("text") text!: string;
  @Column({ type: "text", collation: "C", nullable: true }) role!: string | null;
  @Column("text", { nullable: true }) owner!: string | null;
  @Column("bigint", { nullable: true }) taskId!: rows.Id | null;
  @Column("bigint", { nullable: true }) resolvedAt!: rows.Time | null;
}
