import { Arg, ArgsType, Ctx, Field, InputType, Int, ObjectType } from "type-graphql";
import { describeRange, lookUpParameters } from "../../ir/reference-table.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { LinkedTable } from "../../rules/tables/link-table.js";
import type { RowChanges } from "../../rules/tables/row-changes.js";
import type { LoadCounts } from "../../runtime/tables/load-table.js";
import type { Fields } from "../../values/value.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { counted, pageSize } from "../paging.js";
import { DateTime, enumOf, Json, NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true, description: "One load. It never changes." })
class TableVersion {
  @Field(() => Int) version!: number;
  @Field(() => Int) rows!: number;
  @Field(() => Int) added!: number;
  @Field(() => Int) changed!: number;
  @Field(() => Int) removed!: number;
  @Field(() => DateTime) loadedAt!: Date;
  @Field(() => String) loadedBy!: string;
  @Field(() => String, NULLABLE) reason!: string | null;
  @Field(() => Int, { ...NULLABLE, description: "The version whose rows it brought back." })
  restoredFrom!: number | null;
}

@ObjectType({ description: "A `table` of the newest release." })
export class ReferenceTable {
  constructor(
    private readonly release: LinkedRelease,
    private readonly table: LinkedTable,
  ) {}

  @Field(() => String) get name(): string {
    return this.table.definition.name;
  }

  @Field(() => [String]) get key(): readonly string[] {
    return this.table.definition.key;
  }

  @Field(() => [String], { description: "As they are written, such as `[validFrom..validTo]`." })
  get ranges(): string[] {
    return this.table.definition.ranges.map(describeRange);
  }

  @Field(() => Json, { description: "JSON Schema of a row." }) get schema(): Fields {
    return this.release.linked.jsonSchema({ kind: "struct", fields: this.table.definition.fields });
  }

  @Field(() => Json, { description: "JSON Schema of a look-up's values, by key field and range." })
  get lookUpSchema(): Fields {
    const fields = lookUpParameters(this.table.definition);
    return this.release.linked.jsonSchema({ kind: "struct", fields });
  }

  @Field(() => [TableVersion], { description: "Newest first, from the one below `before`." })
  async versions(
    @Ctx() context: Context,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
    @Arg("before", () => Int, NULLABLE) before?: number | null,
  ): Promise<readonly TableVersion[]> {
    const { store, access } = context;
    const limit = pageSize(context, { first });
    if (limit === 0) return [];
    return counted(context, await store.listTableVersions(access.tenant, this.name, limit, before));
  }
}

@ObjectType({ simpleResolvers: true })
export class TableRow {
  @Field(() => Int, { description: "Its place in its version, from 1." }) number!: number;
  @Field(() => Json) values!: Fields;
}

@ObjectType({ simpleResolvers: true })
export class TableRows {
  @Field(() => Int, { description: "0 for a sample, under `dev`." }) version!: number;
  @Field(() => Int, { description: "Of all the rows that were found." }) totalCount!: number;
  @Field(() => [TableRow]) rows!: readonly TableRow[];
}

@ObjectType({ simpleResolvers: true })
export class TableExport {
  @Field(() => Int) version!: number;
  @Field(() => String, { description: "The first part has the header." }) csv!: string;
  @Field(() => Int, { ...NULLABLE, description: "The `offset` of the next part, if there is one." })
  next!: number | null;
}

@ObjectType({ simpleResolvers: true })
class TableRowChange {
  @Field(() => Json, { ...NULLABLE, description: "Null if the row is added." })
  before!: Fields | null;
  @Field(() => Json, { ...NULLABLE, description: "Null if the row is removed." })
  after!: Fields | null;
}

@ObjectType()
export class TableLoad {
  @Field(() => Int, {
    description: "In force now: after a dry run or the same rows again, the old one. 0 is none.",
  })
  version!: number;
  @Field(() => Int) rows!: number;
  @Field(() => Int) added!: number;
  @Field(() => Int) changed!: number;
  @Field(() => Int) removed!: number;
  private readonly rowChanges: RowChanges;

  constructor({ counts, changes }: { counts: LoadCounts; changes: RowChanges }) {
    Object.assign(this, counts);
    this.rowChanges = changes;
  }

  @Field(() => [TableRowChange], {
    description: "The `first` rows that are added, as many that are changed, and as many removed.",
  })
  changes(
    @Ctx() context: Context,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
  ): readonly TableRowChange[] {
    const size = pageSize(context, { first });
    return counted(
      context,
      Object.values(this.rowChanges).flatMap((list) => list.slice(0, size)),
    );
  }
}

@ArgsType()
export class TableChangeArgs {
  @Field(() => String) table!: string;
  @Field(() => Int, { ...NULLABLE, description: "CONFLICT unless this is in force; 0 for none." })
  expectedVersion?: number | null;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) dryRun?: boolean | null;
  @Field(() => String, NULLABLE) @IsStorable() reason?: string | null;
}

@ArgsType()
export class TableLoadArgs extends TableChangeArgs {
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) allowEmpty?: boolean | null;
}

const DecimalMark = enumOf("DecimalMark", { point: 0, comma: 0 });
const DateOrder = enumOf("DateOrder", { dmy: 0, mdy: 0, ymd: 0 });

@InputType({ description: "A CSV or XLSX file, with the options of `waybill table load`." })
export class TableFile {
  @Field(() => String) base64!: string;
  @Field(() => String, NULLABLE) sheet?: string | null;
  @Field(() => String, NULLABLE) encoding?: string | null;
  @Field(() => [String], NULLABLE) columns?: string[] | null;
  @Field(() => [String], NULLABLE) skipColumn?: string[] | null;
  @Field(() => DecimalMark, NULLABLE) decimal?: "point" | "comma" | null;
  @Field(() => DateOrder, NULLABLE) dates?: "dmy" | "mdy" | "ymd" | null;
  @Field(() => String, NULLABLE) zone?: string | null;
}
