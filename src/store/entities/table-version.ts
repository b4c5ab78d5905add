import { Column, Entity, ForeignKey, PrimaryColumn } from "typeorm";
import { TenantEntity } from "./tenant.js";

/** One load of a table. It never changes, and the highest version is the one in force. */
@Entity("table_versions")
@ForeignKey(() => TenantEntity, ["tenant"], ["tenant"], { name: "table_versions_tenant_fkey" })
export class TableVersionEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) name!: string;
  @PrimaryColumn("integer") version!: number;
  /** The release that was in force, and the shape that the table had in it. */
  @Column("integer") release!: number;
  @Column("text") shape!: string;
  @Column("integer") rows!: number;
  /** These three compare it with the version before. */
  @Column("integer") added!: number;
  @Column("integer") changed!: number;
  @Column("integer") removed!: number;
  @Column("integer", { nullable: true }) restoredFrom!: number | null;
  @Column("timestamptz") loadedAt!: Date;
  @Column("text") loadedBy!: string;
  @Column("text", { nullable: true }) reason!: string | null;
  /** Of `content`, which is what `packRows` makes of the rows. */
  @Column("text") sha256!: string;
  @Column("bytea", { select: false }) content!: Buffer;
}
