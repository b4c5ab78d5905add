import { Column, PrimaryColumn } from "typeorm";
import type { Id, Row } from "../../kernel/rows.js";

/** The columns of every row that belongs to a case. */
export abstract class RowEntity implements Row {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") id!: Id;
  @PrimaryColumn("bigint") caseId!: Id;
  @Column("integer") version!: number;
  @Column("boolean") live!: boolean;
}
