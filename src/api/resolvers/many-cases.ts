import {
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  ID,
  Int,
  Mutation,
  ObjectType,
  Resolver,
} from "type-graphql";
import type { OperatorCommand } from "../../kernel/commands.js";
import { parseGlobalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import { Refusal } from "../../values/refusal.js";
import { requireName } from "../access/names.js";
import { IsFilled, IsStorable } from "../arguments.js";
import { execute, isConflict } from "../commands.js";
import type { Context } from "../context.js";
import { found, loadCase } from "../lookups.js";
import { childrenIn } from "../paging.js";
import { enumOf, NULLABLE } from "../types/scalars.js";

const MOST_CASES = 500;

type Action = "PAUSE" | "UNPAUSE" | "RETRY" | "CANCEL";

const CaseAction = enumOf<Action>(
  "CaseAction",
  { PAUSE: true, UNPAUSE: true, RETRY: true, CANCEL: true },
  "RETRY retries each held step, and resumes the process if anything else holds it.",
);

@ObjectType({ simpleResolvers: true })
class CaseActionResult {
  @Field(() => ID, { description: "The case's, as it was given." }) id!: string;
  @Field(() => Int, { description: "The process instances or held steps that it acted on." })
  count!: number;
  @Field(() => String, NULLABLE) errorCode?: string;
  @Field(() => String, NULLABLE) error?: string;
}

@ArgsType()
class ManyCasesArgs {
  @Field(() => [ID]) ids!: string[];
  @Field(() => CaseAction) action!: Action;
  @Field(() => String, { ...NULLABLE, description: "Only this process's instances." })
  @IsStorable()
  process?: string | null;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

const processesOf = childrenIn("processes");

@Resolver()
export class ManyCasesResolver {
  @Authorized("operate")
  @Mutation(() => [CaseActionResult], {
    description:
      "Acts on the live process instances of each case. One refusal stops no other case.",
  })
  actOnCases(
    @Ctx() context: Context,
    @Args(() => ManyCasesArgs) args: ManyCasesArgs,
  ): Promise<CaseActionResult[]> {
    if (args.ids.length > MOST_CASES) {
      throw new Refusal("LIMIT_EXCEEDED", `ids: give at most ${MOST_CASES} at once`, ["ids"]);
    }
    requireName(context.access, "process", args.process);
    return Promise.all(args.ids.map((id) => actOnCase(context, id, args)));
  }
}

async function actOnCase(context: Context, id: string, args: ManyCasesArgs) {
  const result: CaseActionResult = { id, count: 0 };
  try {
    const key = parseGlobalId(id);
    const row = found(key?.type === "Case" ? await loadCase(context, key.id) : null, "case");
    const all = { after: null, limit: context.limits.queryItems };
    const processes = await processesOf(context, { caseId: row.id, id: row.id }).read(all);
    const live = processes.filter((it) => it.live && it.process === (args.process ?? it.process));
    const why = live.length > 0 ? "Nothing in the case is held" : "The case has no live process";
    let conflict: unknown = new Refusal("CONFLICT", why);
    for (const process of live) {
      for (const command of await commandsFor(context, process, args)) {
        try {
          await execute(context, process.address, command);
          result.count++;
        } catch (error) {
          if (!isConflict(error)) throw error;
          conflict = error;
        }
      }
    }
    if (result.count === 0) throw conflict;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(result, { errorCode: error.code, error: error.message });
  }
  return result;
}

async function commandsFor(
  { store, access }: Context,
  process: Seen<"processes">,
  { action, reason }: ManyCasesArgs,
): Promise<OperatorCommand[]> {
  const processId = process.id;
  switch (action) {
    case "PAUSE":
      return [{ kind: "pauseProcess", processId, reason }];
    case "UNPAUSE":
      return [{ kind: "unpauseProcess", processId, reason }];
    case "CANCEL":
      return [{ kind: "cancelProcess", processId, force: false, reason }];
    case "RETRY": {
      const causes = (await store.readHolds(access.tenant, process)).map(({ cause }) => cause);
      const retries = causes.flatMap((it) =>
        it.on === "task" ? ({ kind: "retryTask", taskId: it.id, reason } as const) : [],
      );
      const isResumable = causes.some(({ on }) => on !== "task" && on !== "worker");
      return isResumable ? [...retries, { kind: "resumeProcess", processId, reason }] : retries;
    }
  }
}
