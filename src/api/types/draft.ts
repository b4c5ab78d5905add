import { Arg, Ctx, Field, Int, ObjectType } from "type-graphql";
import type { Compilation, SourceFile } from "../../compiler/compilation.js";
import { compile } from "../../compiler/compile.js";
import { diffPrograms } from "../../ir/diff.js";
import { link } from "../../rules/link.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import {
  NO_TABLES,
  type TableSource,
  type TableVersion,
} from "../../rules/tables/table-version.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import type { Limits } from "../../values/limits.js";
import { type Folder, folderOf } from "../console/folder.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { found } from "../lookups.js";
import { counted } from "../paging.js";
import { evaluateIn, Evaluation, tablesOf } from "../resolvers/releases.js";
import { Outline, StepCount } from "./outline.js";
import { Diagnostic } from "./release.js";
import { DateTime, Json, NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true })
class Scenario {
  @Field(() => String) name!: string;
  @Field(() => String) path!: string;
}

@ObjectType({ simpleResolvers: true, description: "Of one workflow or process, over all cases." })
class Tally {
  @Field(() => String) definition!: string;
  @Field(() => [StepCount]) counts!: readonly StepCount[];
}

@ObjectType({ simpleResolvers: true, description: "How things stand after a scenario's line." })
class Moment {
  @Field(() => Int) line!: number;
  @Field(() => String) text!: string;
  @Field(() => DateTime) at!: number;
  @Field(() => String, NULLABLE) failure!: string | null;
  @Field(() => String, { ...NULLABLE, description: "The definition in which it last moved." })
  moved!: string | null;
  @Field(() => Json, NULLABLE) facts!: Fields | null;
  @Field(() => [Tally]) tallies!: readonly Tally[];
}

@ObjectType({ description: "Compiled text, which need not be deployed." })
export class Draft {
  private readonly compilation: Compilation;
  private readonly linked: LinkedProgram | null;
  private samples: ReturnType<Folder["readSamples"]> | undefined;

  constructor(
    private readonly files: readonly SourceFile[],
    limits: Limits,
  ) {
    this.compilation = compile(files, limits);
    this.linked = this.compilation.program && link(this.compilation.program, limits);
  }

  @Field(() => [Diagnostic])
  async diagnostics(@Ctx() context: Context): Promise<readonly Diagnostic[]> {
    return [
      ...this.compilation.diagnostics,
      ...((await this.samplesIn(context))?.diagnostics ?? []),
    ];
  }
  @Field(() => [Scenario]) get scenarios(): readonly Scenario[] {
    return this.compilation.scenarios;
  }

  @Costly("queryRepeats")
  @Field(() => Int, {
    ...NULLABLE,
    description: "The release in force, if it has just these definitions.",
  })
  async deployedAs(@Ctx() { engine, access }: Context): Promise<number | null> {
    const release = await engine.releases.refresh(access.tenant);
    if (!release || !this.linked) return null;
    return diffPrograms(release.program, this.linked.program).length === 0 ? release.number : null;
  }

  @Costly("queryRepeats")
  @Field(() => [Diagnostic], {
    description: "Why `dev` would refuse to deploy it, though it compiles. Empty on other servers.",
  })
  async objections(@Ctx() context: Context): Promise<readonly Diagnostic[]> {
    // This may read every stored case, which on a real server is for those who may deploy.
    if (!this.linked || !folderOf(context)) return [];
    const { tenant, subject: actor } = context.access;
    const tried = await context.store.deploy({ tenant, actor, files: this.files, dryRun: true });
    return tried.diagnostics.filter(({ severity }) => severity === "ERROR");
  }

  @Field(() => [Outline], { ...NULLABLE, description: "Null while there is an error." })
  outlines(@Ctx() context: Context): readonly Outline[] | null {
    return this.linked && counted(context, Outline.allOf(this.linked, this.compilation.sources));
  }

  @Costly("queryEvaluations")
  @Field(() => Evaluation)
  async evaluate(
    @Ctx() context: Context,
    @Arg("decision", () => String) decision: string,
    @Arg("input", () => Json) input: unknown,
  ): Promise<Evaluation> {
    const { access, engine } = context;
    const linked = this.compiled();
    // A draft can read any table, so the loaded rows are only for who may see those.
    const wanted = access.has("read") || access.has("data") ? tablesOf(linked, decision) : [];
    const loaded = await engine.tables.newestOf(access.tenant, wanted);
    const samples: TableSource = (await this.samplesIn(context))?.samples ?? NO_TABLES;
    const get = (table: string): TableVersion | undefined =>
      loaded.get(table)?.number ? loaded.get(table) : samples.get(table);
    return evaluateIn(linked, decision, input, engine.now(), { get });
  }

  @Costly("queryRepeats")
  @Field(() => [Moment], {
    description:
      "As far as the first line that fails. Handlers run only under `dev`, and with `deploy`.",
  })
  async play(
    @Ctx() context: Context,
    @Arg("scenario", () => String) name: string,
  ): Promise<readonly Moment[]> {
    const { access, engine, log } = context;
    const linked = this.compiled();
    const scenario = found(
      this.compilation.scenarios.find((it) => it.name === name),
      "scenario",
    );
    // A handler may act on the world, which on a real server no scenario may make it do.
    const runsHandlers = folderOf(context) !== undefined && access.has("deploy");
    const release = { number: 1, program: linked.program, versions: {}, linked };
    const { traceScenario } = await import("../../authoring/scenarios/trace.js");
    const config = runsHandlers ? engine.config : {};
    const samples = (await this.samplesIn(context))?.samples;
    return counted(context, await traceScenario(scenario, { release, samples, config, log }));
  }

  /** Only `dev` has the files. */
  private samplesIn(context: Context) {
    return (this.samples ??= folderOf(context)?.readSamples(
      this.files,
      this.compilation,
      context.limits,
    ));
  }

  private compiled(): LinkedProgram {
    if (!this.linked) throw new Refusal("BAD_USER_INPUT", "the text has errors", ["files"]);
    return this.linked;
  }
}
