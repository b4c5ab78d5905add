import { Check, Column, Entity, Index, PrimaryColumn } from "typeorm";
import type { Id } from "../../kernel/rows.js";
import type { TypeCoverage } from "../finding/coverage.js";

/** The words and sort keys include all the commits up to this position in the feed. */
@Entity("search_head")
@Check("search_head_single_check", "single")
export class SearchHeadEntity {
  @PrimaryColumn("boolean", { default: true }) single!: boolean;
  @Column("bigint") position!: number;
}

/** The release under which a tenant's words and sort keys are made, and how far they are made. */
@Entity("search_coverage")
export class SearchCoverageEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @Column("integer") release!: number;
  @Column("boolean") isWhole!: boolean;
  @Column("jsonb") types!: Record<string, TypeCoverage>;
}

@Entity("case_words")
@Index("case_words_terms", { synchronize: false })
export class CaseWordsEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) type!: string;
  @PrimaryColumn("bigint") caseId!: Id;
  @Column("tsvector") words!: string;
  @Column({ type: "text", collation: "C" }) byFacts!: string;
  /** The case has further words in `part_words`. */
  @Column("boolean", { default: false }) hasParts!: boolean;
}

/** The words of a row of `fact_parts`, as of its version. */
@Entity("part_words")
@Index("part_words_terms", { synchronize: false })
export class PartWordsEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") caseId!: Id;
  @PrimaryColumn("text", { collation: "C" }) fact!: string;
  @PrimaryColumn("bigint") position!: number;
  @Column("integer") version!: number;
  @Column("tsvector") words!: string;
  @Column({ type: "text", collation: "C" }) byFacts!: string;
}

/** One of its two values is set, or neither if the fact is null. */
@Entity("case_sort_keys")
@Index("case_sort_keys_blocks", { synchronize: false })
@Index("case_sort_keys_numeric", ["sorting", "asNumeric", "caseId"], { where: "as_text is null" })
@Index("case_sort_keys_text", ["sorting", "asText", "caseId"], { where: "as_text is not null" })
export class CaseSortKeyEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("bigint") caseId!: Id;
  @PrimaryColumn("bigint") sorting!: number;
  @Column("numeric", { nullable: true }) asNumeric!: string | null;
  @Column({ type: "text", collation: "C", nullable: true }) asText!: string | null;
}
