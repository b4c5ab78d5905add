import { Entity, PrimaryColumn } from "typeorm";
import type { Id } from "../../kernel/rows.js";

/** A live case is under this value of this index. The case's own commits write it, and so do deploys. */
@Entity("index_entries")
export class IndexEntryEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) type!: string;
  @PrimaryColumn("text", { collation: "C" }) name!: string;
  @PrimaryColumn("text", { collation: "C" }) value!: string;
  @PrimaryColumn("bigint") caseId!: Id;
}
