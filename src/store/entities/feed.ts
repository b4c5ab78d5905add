import { Check, Column, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from "typeorm";

@Entity("commits")
@Index("commits_unsequenced", ["id"], { where: "position is null" })
@Index("commits_position", ["position"], { unique: true, where: "position is not null" })
export class CommitEntity {
  @PrimaryGeneratedColumn("identity", { type: "bigint", generatedIdentity: "ALWAYS" }) id!: number;
  /** Its place in the feed, once the sequencer has given it one. */
  @Column("bigint", { nullable: true }) position!: number | null;
}

/** It has one row. Read it as `FEED_HEAD`. */
@Entity("feed_head")
@Check("feed_head_single_check", "single")
export class FeedHeadEntity {
  @Column("boolean", { default: true }) single!: boolean;
  @Column("text", { default: () => `"left"((gen_random_uuid()), 8)` }) epoch!: string;
  @PrimaryColumn("bigint", { default: 0 }) position!: number;
  /** Every commit up to this id has its position, and no other can appear. */
  @Column("bigint", { default: 0 }) settledId!: number;
  /** The next id to be settled, once the transactions before `notedBy` have ended. */
  @Column("bigint", { default: 0 }) notedId!: number;
  @Column("bigint", { default: 0 }) notedBy!: number;
}

@Entity("feed_topics")
export class FeedTopicEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @PrimaryColumn("text", { collation: "C" }) topic!: string;
  @PrimaryColumn("bigint") block!: number;
  /** 64 bits, which only SQL reads. */
  @Column("bigint") positions!: number;
  /** These commits tell of no case with a higher id. */
  @Column("bigint", { default: Number.MAX_SAFE_INTEGER }) newestCase!: number;
}

/** The place of the last of a tenant's events to have been pruned. */
@Entity("prunings")
export class PruningEntity {
  @PrimaryColumn("text", { collation: "C" }) tenant!: string;
  @Column("integer") round!: number;
  @Column("bigint") position!: number;
  @Column("integer") n!: number;
}
