import { Ctx, Field, Float, ID, ObjectType } from "type-graphql";
import type { StoredEvidence } from "../../store/evidence.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";
import { counted } from "../paging.js";
import { signedPath } from "./links.js";

@ObjectType()
export class Evidence {
  constructor(readonly row: StoredEvidence) {}

  @Field(() => ID) get id(): string {
    return this.row.id;
  }
  @Field(() => String) get sha256(): string {
    return this.row.sha256;
  }
  @Field(() => String) get mediaType(): string {
    return this.row.mediaType;
  }
  @Field(() => Float, { description: "In bytes." }) get size(): number {
    return this.row.size;
  }
  @Field(() => String) get origin(): string {
    return this.row.origin;
  }

  @Field(() => String, { description: "Needs no key, and expires after 15 to 30 minutes." })
  url(@Ctx() { origin, engine }: Context): string {
    return origin + signedPath(this.row, engine.now());
  }
}

const loadRow = batched(async (ids: readonly string[], { store }, { tenant }) => {
  const rows = await store.evidence.find(tenant, ids);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
});

/** The evidence of a task that the caller has been found to see. */
export async function loadEvidence(
  context: Context,
  ids: readonly string[] = [],
): Promise<Evidence[]> {
  const rows = await Promise.all(counted(context, ids).map((id) => loadRow(context, id)));
  return rows.flatMap((row) => (row ? [new Evidence(row)] : []));
}
