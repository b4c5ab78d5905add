import { introspectionFromSchema, printSchema } from "graphql";
import { Access } from "../../api/access/access.js";
import { sightOf } from "../../api/typed/sight.js";
import { typedSchema } from "../../api/typed/typed-schema.js";
import { link } from "../../rules/link.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import { compileFolder } from "./compile-folder.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

interface SchemaOptions extends OutputOptions {
  role?: string[];
}

/** What `/graphql/typed` serves to a member of the roles, or with none to an admin. */
export async function run(dir: string, options: SchemaOptions): Promise<void> {
  const { program, sources, limits } = await compileFolder(dir);
  if (!program) return;
  const linked = link(program, limits);
  const roles = options.role ?? [];
  const unknown = roles.find((role) => !linked.find("role", role));
  if (unknown !== undefined) {
    const known = linked.all("role").map(({ name }) => name);
    const hint = didYouMean(unknown, known) || `; the roles are ${known.join(", ") || "none"}`;
    throw new Refusal("NOT_FOUND", `there is no role ${quote(unknown)}${hint}`);
  }
  const grants = roles.length === 0 ? ["admin"] : [];
  const principal = { tenant: "", subject: "", grants, roles, parties: [] };
  const access = new Access(principal, { number: 1, program, versions: {}, linked });
  const schema = typedSchema(linked, sources, sightOf(access));
  printResult(options, introspectionFromSchema(schema), printSchema(schema));
}
