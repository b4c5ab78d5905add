import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  Int,
  Mutation,
  Query,
  Resolver,
} from "type-graphql";
import { lookUpFromOutside, searchRows } from "../../rules/tables/find-rows.js";
import { findTable } from "../../runtime/tables/find-table.js";
import type { LoadOptions, RowSource } from "../../runtime/tables/load-table.js";
import { Refusal } from "../../values/refusal.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { counted, pageSize } from "../paging.js";
import { Json, NULLABLE } from "../types/scalars.js";
import {
  ReferenceTable,
  TableChangeArgs,
  TableExport,
  TableFile,
  TableLoad,
  TableLoadArgs,
  TableRow,
  TableRows,
} from "../types/table.js";

@ArgsType()
class TableReadArgs {
  @Field(() => String) table!: string;
  @Field(() => Int, { ...NULLABLE, description: "By default the newest." }) version?: number | null;
}

/** A part of an export ends with the row that takes it past this. */
const EXPORT_PART_BYTES = 512 * 1024;

@Resolver()
export class TableResolver {
  @Authorized("read", "data")
  @Query(() => [ReferenceTable])
  async referenceTables(@Ctx() { engine, access }: Context): Promise<ReferenceTable[]> {
    const release = await engine.releases.refresh(access.tenant);
    if (!release) return [];
    return release.linked
      .all("table")
      .map(({ name }) => new ReferenceTable(release, release.linked.table(name)));
  }

  @Authorized("read", "data")
  @Query(() => ReferenceTable)
  async referenceTable(
    @Ctx() context: Context,
    @Arg("table", () => String) name: string,
  ): Promise<ReferenceTable> {
    const { release, table } = await declared(context, name);
    return new ReferenceTable(release, table);
  }

  @Authorized("read", "data")
  @Costly("queryRepeats")
  @Query(() => TableRows, {
    description:
      "`search` finds the rows that hold all of its words, whatever the case and the accents. A version that is asked for has its rows as they were loaded.",
  })
  async tableRows(
    @Ctx() context: Context,
    @Args(() => TableReadArgs) args: TableReadArgs,
    @Arg("search", () => String, NULLABLE) search?: string | null,
    @Arg("offset", () => Int, NULLABLE) offset?: number | null,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
  ): Promise<TableRows> {
    const [start, size] = [startOf(offset), pageSize(context, { first })];
    const { table, version } = await read(context, args);
    const all = typeof args.version === "number" ? version.rows : table.rowsOf(version);
    const found = await searchRows(all, search ?? "");
    const rows = found
      .slice(start, start + size)
      .map((at) => ({ number: at + 1, values: all[at]! }));
    return { version: version.number, totalCount: found.length, rows: counted(context, rows) };
  }

  @Authorized("read", "data")
  @Costly("queryEvaluations")
  @Query(() => TableRow, {
    ...NULLABLE,
    description: "`values` is a list: those of the key's fields, and then one for each range.",
  })
  async tableLookUp(
    @Ctx() context: Context,
    @Arg("table", () => String) name: string,
    @Arg("values", () => Json) values: unknown,
  ): Promise<TableRow | null> {
    const { release, table, version } = await read(context, { table: name });
    return lookUpFromOutside(release.linked, table.indexOf(version), values, context.engine.now());
  }

  @Authorized("read", "data")
  @Costly("queryRepeats")
  @Query(() => TableExport, {
    description: "A part of the CSV. Ask for the rest by its `version`.",
  })
  async tableExport(
    @Ctx() context: Context,
    @Args(() => TableReadArgs) args: TableReadArgs,
    @Arg("offset", () => Int, NULLABLE) offset?: number | null,
  ): Promise<TableExport> {
    let next = startOf(offset);
    const { release, table, version } = await read(context, args);
    const { rowWriter } = await import("../../rules/tables/table-file.js");
    const writer = rowWriter(release.linked, table);
    let csv = next === 0 ? writer.header : "";
    while (next < version.rows.length && csv.length < EXPORT_PART_BYTES) {
      csv += writer.line(version.rows[next++]!);
    }
    return { version: version.number, csv, next: next < version.rows.length ? next : null };
  }

  @Authorized("data")
  @Costly("queryRepeats")
  @Mutation(() => TableLoad, {
    description: "Replaces all the rows, or none. `rows` is a list of objects.",
  })
  loadTable(
    @Ctx() context: Context,
    @Args(() => TableLoadArgs) args: TableLoadArgs,
    @Arg("rows", () => Json) rows: unknown,
  ): Promise<TableLoad> {
    return load(context, args, { from: "list", rows });
  }

  @Authorized("data")
  @Costly("queryRepeats")
  @Mutation(() => TableLoad, { description: "`loadTable`, with rows numbered as in the file." })
  loadTableFile(
    @Ctx() context: Context,
    @Args(() => TableLoadArgs) args: TableLoadArgs,
    @Arg("file", () => TableFile) { base64, ...given }: TableFile,
  ): Promise<TableLoad> {
    // Node would skip what is not base64, and give a file that nobody sent.
    if (/[^\w+/=\s-]/.test(base64))
      throw new Refusal("BAD_USER_INPUT", "`base64` is not base64", ["file", "base64"]);
    const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
    return load(context, args, { from: "file", bytes: Buffer.from(base64, "base64"), options });
  }

  @Authorized("data")
  @Costly("queryRepeats")
  @Mutation(() => TableLoad, { description: "Loads the rows of an earlier version, as a new one." })
  restoreTable(
    @Ctx() context: Context,
    @Args(() => TableChangeArgs) args: TableChangeArgs,
    @Arg("version", () => Int) version: number,
  ): Promise<TableLoad> {
    return load(context, args, { from: "version", version });
  }
}

async function declared({ engine, access }: Context, name: string) {
  const release = await engine.releases.refresh(access.tenant);
  return { table: findTable(release, name), release: release! };
}

async function read(context: Context, args: TableReadArgs) {
  const { release, table } = await declared(context, args.table);
  const { tenant } = context.access;
  const version = await context.store.readTable(tenant, table.definition.name, args.version);
  return { release, table, version };
}

async function load({ store, access }: Context, options: LoadOptions, source: RowSource) {
  const { tenant, subject: actor } = access;
  return new TableLoad(await store.loadTable({ ...options, tenant, actor, source }));
}

function startOf(offset: number | null | undefined): number {
  if ((offset ?? 0) >= 0) return offset ?? 0;
  throw new Refusal("BAD_USER_INPUT", "`offset` must not be negative", ["offset"]);
}
