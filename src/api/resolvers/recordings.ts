import { Arg, Args, ArgsType, Authorized, Ctx, Field, Int, Query, Resolver } from "type-graphql";
import { Refusal } from "../../values/refusal.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { addressOf } from "../lookups.js";
import { DateTime, Json, NULLABLE } from "../types/scalars.js";

const description =
  "For `waybill replay` and `waybill scenario`. Its form may change in any version.";

/** A part of a table ends with the row that takes it past this. */
const TABLE_PART_BYTES = 2 * 1024 * 1024;

@ArgsType()
class RecordingArgs {
  @Field(() => String, NULLABLE) @IsStorable() process?: string | null;
  @Field(() => DateTime, NULLABLE) since?: Date | null;
  @Field(() => String, NULLABLE) @IsStorable() type?: string | null;
  @Field(() => [String], NULLABLE) @IsStorable() key?: string[] | null;
}

@Resolver()
export class RecordingResolver {
  @Authorized("read")
  @Costly("queryRepeats")
  @Query(() => Json, { description })
  recordingIndex(@Ctx() context: Context, @Args(() => RecordingArgs) args: RecordingArgs) {
    return context.store.readRecordingIndex(filterOf(context, args));
  }

  @Authorized("read")
  @Costly("queryRepeats")
  @Query(() => Json, { description })
  recordings(
    @Ctx() context: Context,
    @Args(() => RecordingArgs) args: RecordingArgs,
    @Arg("after", () => String, NULLABLE) after?: string | null,
  ) {
    if (!/^\d{1,16}$/.test(after ?? "0"))
      throw new Refusal("BAD_USER_INPUT", "`after` is not the `next` of a page", ["after"]);
    return context.store.readRecordings(filterOf(context, args), Number(after ?? 0));
  }

  @Authorized("read")
  @Costly("queryRepeats")
  @Query(() => Json, { ...NULLABLE, description })
  async recordedRelease(
    @Ctx() { store, access }: Context,
    @Arg("number", () => Int) number: number,
  ) {
    const release = await store.readRelease(access.tenant, number);
    if (!release) return null;
    const { program, versions, sources } = release;
    return { number, program, versions, sources: sources.map(({ text }) => text) };
  }

  @Authorized("read")
  @Costly("queryRepeats")
  @Query(() => Json, { description })
  async recordedTable(
    @Ctx() { store, access }: Context,
    @Arg("table", () => String) table: string,
    @Arg("version", () => Int) version: number,
    @Arg("offset", () => Int, NULLABLE) offset?: number | null,
  ) {
    const { shape, rows } = await store.readTable(access.tenant, table, version);
    const start = Math.max(0, offset ?? 0);
    let end = start;
    for (let bytes = 0; end < rows.length && bytes < TABLE_PART_BYTES; end++)
      bytes += JSON.stringify(rows[end]).length;
    return { shape, rows: rows.slice(start, end), next: end < rows.length ? end : null };
  }
}

function filterOf({ access }: Context, { process, since, type, key }: RecordingArgs) {
  const address = typeof type === "string" ? addressOf(access, type, key ?? []) : undefined;
  return { tenant: access.tenant, process, since: since?.getTime(), address };
}
