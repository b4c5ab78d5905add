import { Column, Entity, Index, PrimaryColumn } from "typeorm";
import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";

/** A large fact, or some neighbouring items of one that is a list. See `facts/split-facts.ts`. */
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
  /** The case's version that last wrote it. */
  @Column("integer") version!: number;
  /** The length of its JSON. */
  @Column("integer") bytes!: number;
  /** Under the fact's name, so that it is searched just as the facts of a case are. */
  @Column("jsonb") facts!: Fields;
}
