import { Column, Entity, Index, PrimaryColumn } from "typeorm";
import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";

/** A part of a large fact. See `facts/fact-part.ts`. */
@Entity("fact_parts")
@Index("fact_parts_version", ["tenant", "caseId", "version"])
@Index("fact_parts_facts", { synchronize: false })
@Index("fact_parts_evidence", { synchronize: false })
export class FactPartEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") caseId!: Id;
  @PrimaryColumn("text", { collation: "C" }) fact!: string;
  @PrimaryColumn("bigint") position!: number;
  /** The position of the next part. */
  @Column("bigint") until!: number;
  /** How many lists and records of the fact are around what it holds. */
  @Column("integer", { default: 0 }) depth!: number;
  /** How many lists and records it shares with the part before it. */
  @Column("integer", { default: 1 }) shared!: number;
  /** The case's version that last wrote it. */
  @Column("integer") version!: number;
  /** The length of its JSON. */
  @Column("integer") bytes!: number;
  /** Under the fact's name, so that it is searched just as the facts of a case are. */
  @Column("jsonb") facts!: Fields;
}
