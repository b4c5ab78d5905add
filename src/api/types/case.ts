import { Args, Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import { factsType } from "../../kernel/transition/definition-types.js";
import { globalId } from "../../store/global-id.js";
import type { SeenCase } from "../../store/reads/cases.js";
import type { Fields } from "../../values/value.js";
import type { Context } from "../context.js";
import { loadCase } from "../lookups.js";
import { childrenIn, counted, PageArgs } from "../paging.js";
import { connectionType, type Connection } from "./connection.js";
import { caseEvents, EventConnection, type Event } from "./event.js";
import { ProcessInstance } from "./instance.js";
import { Node } from "./node.js";
import { Json } from "./scalars.js";

const processesOf = childrenIn("processes");

@ObjectType({ implements: Node })
export class Case {
  /** Cut once, however many fields or aliases of an answer show them. */
  #shownFacts: Fields | undefined;

  constructor(readonly row: SeenCase) {}

  static async load(context: Context, id: number | null): Promise<Case | null> {
    const row = id === null ? null : await loadCase(context, id);
    return row && new Case(row);
  }

  @Field(() => ID) get id(): string {
    return globalId("Case", this.row.id, this.row.id);
  }
  @Field(() => String) get type(): string {
    return this.row.type;
  }
  @Field(() => [String]) get key(): readonly string[] {
    return this.row.key;
  }
  @Field(() => Int) get version(): number {
    return this.row.version;
  }

  @Field(() => Json, { description: "Those that the caller may read." })
  facts(@Ctx() { access }: Context): Fields {
    return (this.#shownFacts ??= this.#cutFacts(access));
  }

  #cutFacts(access: Context["access"]): Fields {
    const { type, roles, facts } = this.row;
    if (!facts) throw new Error("The facts were not read: mark the field with READS_FACTS");
    // A fact that was declared after the case was last written has its default.
    const linked = access.release?.linked;
    const declared = linked?.find("case", type);
    const current = linked && declared ? linked.conform(factsType(declared), facts) : facts;
    return access.cutFacts(type, roles, current as Fields);
  }

  @Field(() => [ProcessInstance], { description: "Newest first." })
  async processInstances(@Ctx() context: Context): Promise<ProcessInstance[]> {
    const { id } = this.row;
    const all = { after: null, limit: context.limits.queryItems + 1 };
    const rows = await processesOf(context, { caseId: id, id }).read(all);
    return counted(context, rows)
      .map((row) => new ProcessInstance(row))
      .reverse();
  }

  @Field(() => EventConnection, { description: "Oldest first." })
  events(@Ctx() context: Context, @Args(() => PageArgs) page: PageArgs): Connection<Event> {
    return caseEvents(context, this.row, page);
  }
}

export const CaseConnection = connectionType("Case", () => Case);
