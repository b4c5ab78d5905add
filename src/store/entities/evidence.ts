import { Column, Entity, Index, PrimaryColumn, Unique } from "typeorm";

@Entity("evidence")
@Index("evidence_content", ["tenant", "sha256"])
@Unique("evidence_tenant_fingerprint_key", ["tenant", "fingerprint"])
export class EvidenceEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) id!: string;
  @Column({ type: "text", collation: "C" }) sha256!: string;
  @Column("bigint") size!: number;
  @Column("text") mediaType!: string;
  @Column("text") origin!: string;
  @Column("text", { nullable: true }) storedBy!: string | null;
  @Column("text", { nullable: true }) party!: string | null;
  /** When it was last stored. */
  @Column("timestamptz", { default: () => "now()" }) storedAt!: Date;
  @Column("bytea") fingerprint!: Buffer;
  @Column("bytea") linkKey!: Buffer;
}

@Entity("evidence_chunks")
export class EvidenceChunkEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) sha256!: string;
  @PrimaryColumn("bigint") position!: number;
  @Column("bytea") bytes!: Buffer;
  @Column("timestamptz", { default: () => "now()" }) writtenAt!: Date;
}
