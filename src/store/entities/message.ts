import { Column, Entity } from "typeorm";
import type * as rows from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import { RowEntity } from "./row.js";

@Entity("dispatches")
export class DispatchEntity extends RowEntity implements rows.DispatchRow {
  @Column("text") messageId!: string;
  @Column("text", { nullable: true }) message!: string | null;
  @Column("text", { nullable: true }) kind!: rows.DispatchKind | null;
  @Column("json") payload!: Fields;
  @Column("json") detail!: rows.DispatchRow["detail"];
}

@Entity("deliveries")
export class DeliveryEntity extends RowEntity implements rows.DeliveryRow {
  @Column("bigint") taskId!: rows.Id;
  @Column("text") role!: string;
  @Column("text") channel!: string;
  @Column("text") state!: rows.DeliveryState;
  @Column("json") payload!: Fields;
  @Column("json") detail!: rows.DeliveryRow["detail"];
}

@Entity("alerts")
export class AlertEntity extends RowEntity implements rows.AlertRow {
  @Column("text") text!: string;
  @Column("text", { nullable: true }) role!: string | null;
  @Column("text", { nullable: true }) owner!: string | null;
  @Column("bigint", { nullable: true }) taskId!: rows.Id | null;
  @Column("bigint", { nullable: true }) resolvedAt!: rows.Time | null;
}
