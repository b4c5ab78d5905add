import { Column, Entity, ForeignKey, Index, PrimaryColumn } from "typeorm";
import type { Fields } from "../../values/value.js";
import { TenantEntity } from "./tenant.js";

@Entity("bindings")
@ForeignKey(() => TenantEntity, ["tenant"], ["tenant"], { name: "bindings_tenant_fkey" })
export class BindingEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) channel!: string;
  @PrimaryColumn("integer") version!: number;
  @Column("text") connector!: string;
  @Column("json") settings!: Fields;
  @Column("text") place!: string;
  @Column("integer") route!: number;
  @Column("text") boundBy!: string;
  @Column("timestamptz", { default: () => "now()" }) boundAt!: Date;
}

@Entity("provider_tokens")
export class ProviderTokenEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) name!: string;
  @Column("integer") version!: number;
  @Column("bytea", { nullable: true }) sealed!: Buffer | null;
  @Column("timestamptz") renewingUntil!: Date;
}

/** The queue `arrivals`, which feeds it, has no entity: TypeORM needs a primary key. */
@Entity("destinations")
@Index("destinations_due", ["tenant", "channel", "dueAt"])
@Index("destinations_held", ["holder"], { where: "holder is not null" })
export class DestinationEntity {
  @PrimaryColumn("text", { collation: "C" }) id!: string;
  @Column({ type: "text", collation: "C" }) tenant!: string;
  @Column({ type: "text", collation: "C" }) channel!: string;
  @Column({ type: "text", collation: "C", nullable: true }) holder!: string | null;
  @Column("bigint", { nullable: true }) dueAt!: number | null;
  @Column("json", { default: "{}" }) memory!: unknown;
}
