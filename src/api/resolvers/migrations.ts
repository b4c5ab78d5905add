import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  Int,
  Mutation,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Migrate } from "../../kernel/commands.js";
import { checkNames, typesSuppliedFor } from "../../kernel/migrate/names.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { link } from "../../rules/link.js";
import type * as deploying from "../../runtime/deploy/deploy.js";
import type { CountedNote } from "../../runtime/migration/note-counts.js";
import { globalId } from "../../store/global-id.js";
import type { Slice } from "../../store/reads/lists.js";
import { migrationList } from "../../store/reads/migration.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { execute } from "../commands.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { citedIn, requireCitable } from "../evidence/citations.js";
import { byId, found, loadProcess, releaseOf } from "../lookups.js";
import { keysetConnection } from "../paging.js";
import type { Connection } from "../types/connection.js";
import {
  MigrateInput,
  Migration,
  MigrationConnection,
  MigrationSurvey,
  PlanMigrationInput,
  Rename,
  type MigrationAids,
} from "../types/migration.js";
import { Deployment } from "../types/release.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class PlanPageArgs {
  @Field(() => Int, { ...NULLABLE, defaultValue: 500 }) first?: number | null;
  @Field(() => String, NULLABLE) after?: string | null;
}

/** So many share a few commits, and leave room in the queue for other traffic. */
const MIGRATIONS_AT_ONCE = 250;

@Resolver(() => Deployment)
export class MigrationResolver {
  @Authorized("read")
  @Query(() => MigrationConnection, { description: "What `migrate` would do. It changes nothing." })
  async planMigration(
    @Ctx() context: Context,
    @Arg("input", () => PlanMigrationInput) input: PlanMigrationInput,
    @Args(() => PlanPageArgs) page: PlanPageArgs,
  ): Promise<Connection<Migration>> {
    const { access, store } = context;
    const request = await prepare(context, input);
    await requireProcess(context, request.target, input.process);
    const named =
      input.ids &&
      (await Promise.all(input.ids.map((id) => byId(context, loadProcess, id, "ProcessInstance"))));
    const keys = named?.map((row) =>
      found(row?.process === input.process ? row : null, `instance of ${input.process}`),
    );
    const list = migrationList(input.process, request.target.number, keys);
    const read = async (slice: Slice) => {
      const rows = await store.readList(access, list, slice);
      const plans = await store.planMigrations(request, rows);
      return rows.map(({ id, caseId }, index) => ({ id, caseId, plan: plans[index]! }));
    };
    const count = () => store.countList(access, list);
    return keysetConnection(context, page, { read, count }, ({ id, caseId, plan }) => ({
      ...plan,
      processInstanceId: globalId("ProcessInstance", caseId, id),
    }));
  }

  @Authorized("read")
  @Query(() => [String], {
    description: "The processes and routers that have live instances, on whatever release.",
  })
  liveProcessNames(@Ctx() { access, store }: Context): Promise<string[]> {
    return store.liveProcessNames(access.tenant);
  }

  @Authorized("operate")
  @Mutation(() => [Migration], {
    description: "Each instance moves whole or not at all, whatever happens to the others.",
  })
  async migrate(
    @Ctx() context: Context,
    @Arg("input", () => MigrateInput) input: MigrateInput,
  ): Promise<Migration[]> {
    const { renames, results, target } = await prepare(context, input);
    const shared = {
      kind: "migrate",
      toRelease: target.number,
      renames,
      results,
      reason: input.reason,
    } as const;
    const migrations: Migration[] = [];
    for (let first = 0; first < input.instances.length; first += MIGRATIONS_AT_ONCE) {
      const batch = input.instances.slice(first, first + MIGRATIONS_AT_ONCE);
      migrations.push(
        ...(await Promise.all(
          batch.map((it) =>
            migrateOne(context, it.id, { ...shared, expectedVersion: it.expectedVersion }),
          ),
        )),
      );
    }
    return migrations;
  }

  @Authorized("deploy")
  @Costly("queryRepeats")
  @FieldResolver(() => [MigrationSurvey], {
    description: "How many live instances could move to these definitions, also after a dry run.",
  })
  async migrations(
    @Ctx() context: Context,
    @Root() { draft }: Pick<deploying.Deployment, "draft">,
    @Arg("renames", () => [Rename], NULLABLE) renames?: Rename[] | null,
  ): Promise<MigrationSurvey[]> {
    if (!draft) return [];
    const target = { ...draft, linked: link(draft.program, context.limits) };
    const aids = { renames: renames ?? [], results: [] };
    checkNames(aids, target);
    await context.store.requireOldNames(context.access.tenant, aids.renames);
    const surveys = await context.store.surveyMigrations({
      tenant: context.access.tenant,
      target,
      current: target,
      ...aids,
    });
    if (context.access.readsAll) return surveys;
    return surveys.map((it) => ({ ...it, blockers: it.blockers.map(withoutValues) }));
  }
}

/** Why a stored result does not fit may quote it, and `deploy` alone shows no case. */
function withoutValues(note: CountedNote): CountedNote {
  if (note.code !== "RESULT_UNFIT" && note.code !== "CANNOT_EVALUATE") return note;
  return { ...note, message: `${note.step}: a stored value does not suit the new version` };
}

async function prepare(context: Context, input: MigrationAids & { toRelease?: number | null }) {
  const { tenant } = context.access;
  const current = found(await context.engine.releases.refresh(tenant), "release");
  const target = await releaseOf(context, input.toRelease ?? current.number);
  const aids = { renames: input.renames ?? [], results: input.results ?? [] };
  checkNames(aids, target);
  await context.store.requireOldNames(tenant, aids.renames);
  const cited = aids.results.flatMap(({ step, result }) =>
    typesSuppliedFor(target, step).flatMap((type) => citedIn(target.linked, type, result)),
  );
  await requireCitable(context, cited);
  return { tenant, current, target, ...aids };
}

/** A misspelt name must not look like a process with nothing left to migrate. */
async function requireProcess(
  { store, access }: Context,
  { linked }: LinkedRelease,
  name: string,
): Promise<void> {
  const defined = [...linked.all("process"), ...linked.all("router")].map((it) => it.name);
  if (defined.includes(name) || (await store.liveProcessNames(access.tenant)).includes(name))
    return;
  throw new Refusal("NOT_FOUND", `there is no such process${didYouMean(name, defined)}`, [
    "process",
  ]);
}

async function migrateOne(
  context: Context,
  id: string,
  command: Omit<Migrate, "processId">,
): Promise<Migration> {
  const row = await byId(context, loadProcess, id, "ProcessInstance");
  if (!row) {
    const blockers = [
      { code: "NOT_FOUND", step: null, message: "There is no such process instance" },
    ];
    return { processInstanceId: id, version: 0, state: "BLOCKED", blockers, effects: [] };
  }
  const { migration } = await execute(context, row.address, { ...command, processId: row.id });
  return { ...migration!, processInstanceId: id };
}
