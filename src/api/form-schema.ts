import type { LinkedRelease } from "../kernel/outcome.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import { jsonSchema } from "../values/json-schema.js";
import type { Type } from "../values/type.js";
import type { Fields } from "../values/value.js";
import { batched } from "./batched.js";
import type { Context } from "./context.js";
import { found } from "./lookups.js";
import { docsOf, type Docs } from "./typed/catalogue.js";

/** A deploy that changes only comments makes no new release, so they are kept with a stamp. */
const known = new WeakMap<LinkedProgram, { stamp: string | null; docs: Docs }>();

const loadDocs = batched(async (numbers: readonly number[], { store, engine }, { tenant }) => {
  const stamps = await store.readSourceStamps(numbers.map((number) => ({ tenant, number })));
  return Promise.all(
    numbers.map(async (number, index) => {
      const { linked } = found(await engine.releases.get(tenant, number), "release");
      const stamp = stamps[index]!;
      if (known.get(linked)?.stamp !== stamp) {
        const { sources } = found(await store.readRelease(tenant, number), "release");
        known.set(linked, { stamp, docs: docsOf(sources) });
      }
      return known.get(linked)!.docs;
    }),
  );
});

/** JSON Schema with the `///` comment of each field. A struct's fields are those of `owner`. */
export async function formSchema(
  context: Context,
  { number, linked }: LinkedRelease,
  type: Type,
  owner = "",
): Promise<Fields> {
  const doc = await loadDocs(context, number);
  return jsonSchema(type, linked.declarations, (record, field) => doc(record ?? owner, field));
}
