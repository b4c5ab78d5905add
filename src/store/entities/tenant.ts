import { Column, Entity, PrimaryColumn } from "typeorm";
import type { Program } from "../../ir/definition.js";
import type { Release } from "../../ir/release.js";

@Entity("tenants")
export class TenantEntity {
  @PrimaryColumn("text") tenant!: string;
  /** The number of the release in force; 0 before the first deploy. */
  @Column("integer") release!: number;
  @Column("timestamptz") createdAt!: Date;
}

@Entity("api_keys")
export class ApiKeyEntity {
  @PrimaryColumn("uuid") id!: string;
  @Column("text") tenant!: string;
  @Column("bytea") hash!: Buffer;
  @Column("text") subject!: string;
  @Column("text", { array: true }) grants!: string[];
  @Column("text", { array: true }) roles!: string[];
  @Column("text", { nullable: true }) party!: string | null;
  @Column("timestamptz") createdAt!: Date;
  @Column("timestamptz", { nullable: true }) revokedAt!: Date | null;
}

@Entity("releases")
export class ReleaseEntity implements Release {
  @PrimaryColumn("text") tenant!: string;
  @PrimaryColumn("integer") number!: number;
  @Column("text", { nullable: true }) commit!: string | null;
  @Column("timestamptz") deployedAt!: Date;
  @Column("text") deployedBy!: string;
  @Column("json") program!: Program;
  @Column("json") versions!: Release["versions"];
  @Column("json") sources!: unknown;
  @Column("json") contracts!: unknown;
  @Column("json") lineage!: unknown;
}
