import { Arg, Field, Int, ObjectType } from "type-graphql";
import type { DefinitionSource } from "../../compiler/compilation.js";
import { tableOf, type DecisionTable as Table } from "../../ir/decision-table.js";
import type { Definition } from "../../ir/definition.js";
import { graphOf, type Graph as Drawn } from "../../ir/graph.js";
import { versionKey } from "../../ir/release.js";
import { inputType } from "../../kernel/transition/definition-types.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { jsonSchema } from "../../values/json-schema.js";
import type { Fields } from "../../values/value.js";
import { docsOf, type Docs } from "../typed/catalogue.js";
import { Json, NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true })
class GraphNode {
  @Field(() => String) id!: string;
  @Field(() => String, { description: "Usually the keyword that it is written with." })
  kind!: string;
  @Field(() => String) label!: string;
  @Field(() => String, NULLABLE) detail!: string | null;
  @Field(() => [String], { description: "The names that its `StepCount`s have." })
  steps!: readonly string[];
}

@ObjectType({ simpleResolvers: true })
class GraphEdge {
  @Field(() => String) from!: string;
  @Field(() => String) to!: string;
  @Field(() => String, { description: "`next`, `aside` or `again`." }) kind!: string;
  @Field(() => String, NULLABLE) label!: string | null;
}

@ObjectType({ simpleResolvers: true })
class Graph {
  @Field(() => [GraphNode]) nodes!: readonly GraphNode[];
  @Field(() => [GraphEdge]) edges!: readonly GraphEdge[];
}

@ObjectType({ simpleResolvers: true })
export class StepCount {
  @Field(() => String, { description: "Or `workflow NAME`, `rule NAME` or `outcome NAME`." })
  step!: string;
  @Field(() => String, { description: "A `TaskState` or an `InstanceState`." }) state!: string;
  @Field(() => Int) count!: number;
}

@ObjectType({ simpleResolvers: true })
class DecisionRow {
  @Field(() => [String]) cells!: readonly string[];
  @Field(() => String) result!: string;
}

@ObjectType({ simpleResolvers: true })
class DecisionTable {
  @Field(() => String) policy!: string;
  @Field(() => [String]) parameters!: readonly string[];
  @Field(() => [DecisionRow], { description: "`otherwise` is the last." })
  rows!: readonly DecisionRow[];
}

@ObjectType({ simpleResolvers: true })
class OutlinePart {
  @Field(() => String, { description: "A step's name, or else its kind and then its name." })
  name!: string;
  @Field(() => Int) offset!: number;
}

@ObjectType({ description: "A definition, ready to be shown." })
export class Outline {
  constructor(
    private readonly linked: LinkedProgram,
    private readonly definition: Definition,
    private readonly source: DefinitionSource | undefined,
    private readonly docs: Docs,
  ) {}

  static allOf(linked: LinkedProgram, sources: readonly DefinitionSource[]): Outline[] {
    const byName = new Map(sources.map((it) => [versionKey(it.kind, it.name), it]));
    const docs = docsOf(sources);
    return linked.program.definitions.map(
      (it) => new Outline(linked, it, byName.get(versionKey(it.kind, it.name)), docs),
    );
  }

  @Field(() => String) get kind(): string {
    return this.definition.kind;
  }
  @Field(() => String) get name(): string {
    return this.definition.name;
  }
  @Field(() => String, NULLABLE) get doc(): string | undefined {
    return this.source?.doc;
  }
  @Field(() => String, NULLABLE) get path(): string | undefined {
    return this.source?.path;
  }

  @Field(() => Int, { ...NULLABLE, description: "In its file, in UTF-16 units." })
  get offset(): number | undefined {
    return this.source?.span.start;
  }

  @Field(() => [OutlinePart]) get parts(): OutlinePart[] {
    return (this.source?.parts ?? []).map(({ kind, name, span }) => ({
      name: kind === "step" ? name : `${kind} ${name}`,
      offset: span.start,
    }));
  }

  @Field(() => DecisionTable, NULLABLE) get table(): Table | null {
    return this.definition.kind === "decision" ? tableOf(this.definition) : null;
  }

  @Field(() => Json, { ...NULLABLE, description: "JSON Schema of what `evaluate` takes." })
  get inputSchema(): Fields | null {
    const { definition } = this;
    const isCallable = definition.kind === "decision" || definition.kind === "function";
    if (!isCallable) return null;
    return jsonSchema(inputType(definition), this.linked.declarations, (record, field) =>
      this.docs(record ?? definition.name, field),
    );
  }

  @Field(() => Graph, {
    description:
      "A `parallel`'s branches beyond `widest` become one node. So does a call, unless `open` names it.",
  })
  graph(
    @Arg("widest", () => Int, NULLABLE) widest?: number | null,
    @Arg("open", () => [String], NULLABLE) open?: string[] | null,
  ): Drawn {
    const detail = { widest: Math.max(widest ?? Infinity, 0), open: open ?? [] };
    return graphOf(this.linked.program, this.definition, detail);
  }
}
