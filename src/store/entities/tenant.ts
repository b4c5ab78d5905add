import {
  Column,
  Entity,
  ForeignKey,
  Index,
  PrimaryColumn,
  PrimaryGeneratedColumn,
  Unique,
} from "typeorm";
import type { Program } from "../../ir/definition.js";
import type { Release } from "../../ir/release.js";

@Entity("tenants")
export class TenantEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  /** The number of the release in force; 0 before the first deploy. */
  @Column("integer", { default: 0 }) release!: number;
  /** A random number that each load of a table replaces. */
  @Column("bigint", { default: 0 }) tablesStamp!: number;
  @Column("timestamptz", { default: () => "now()" }) createdAt!: Date;
}

@Entity("api_keys")
@ForeignKey(() => TenantEntity, ["tenant"], ["tenant"], { name: "api_keys_tenant_fkey" })
@Unique("api_keys_hash_key", ["hash"])
@Index("api_keys_by_age", ["tenant", "createdAt", "id"])
export class ApiKeyEntity {
  @PrimaryGeneratedColumn("uuid") id!: string;
  @Column({ type: "text", collation: "C" }) tenant!: string;
  @Column("bytea", { select: false }) hash!: Buffer;
  @Column("text") subject!: string;
  @Column("text", { array: true, default: "{}" }) grants!: string[];
  @Column("text", { array: true, default: "{}" }) roles!: string[];
  @Column("text", { array: true, default: "{}" }) parties!: string[];
  @Column("timestamptz", { default: () => "now()" }) createdAt!: Date;
  @Column("timestamptz", { nullable: true }) revokedAt!: Date | null;
  @Column("timestamptz", { nullable: true }) expiresAt!: Date | null;
}

@Entity("releases")
@ForeignKey(() => TenantEntity, ["tenant"], ["tenant"], { name: "releases_tenant_fkey" })
export class ReleaseEntity implements Release {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("integer") number!: number;
  @Column("text", { nullable: true }) commit!: string | null;
  @Column("timestamptz", { default: () => "now()" }) deployedAt!: Date;
  @Column("text") deployedBy!: string;
  @Column("json") program!: Program;
  @Column("json") versions!: Release["versions"];
  @Column("json") sources!: unknown;
  @Column("json") contracts!: unknown;
  @Column("json") lineage!: unknown;
}
