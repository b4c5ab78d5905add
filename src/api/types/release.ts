import { Field, Int, ObjectType } from "type-graphql";
import type * as compiler from "../../compiler/diagnostic.js";
import { definitionsOf } from "../../runtime/deploy/definitions.js";
import type { StoredRelease } from "../../store/deploy/releases.js";
import { Severity } from "./enums.js";
import { Difference } from "./migration.js";
import { DateTime, Json, NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true })
class Definition {
  @Field(() => String, { description: "The keyword that declares it, such as `workflow`." })
  kind!: string;
  @Field(() => String) name!: string;
  @Field(() => Int) version!: number;
  @Field(() => String) source!: string;
  @Field(() => Json) ir!: object;
  @Field(() => Json, {
    ...NULLABLE,
    description:
      "For a process: processCode, version, correlation { businessType, keyFields }, workflows [{ code, version, ownerRole }], compatibleVersions.",
  })
  contract!: object | null;
}

@ObjectType()
export class Release {
  constructor(readonly stored: StoredRelease) {}

  @Field(() => Int) get number(): number {
    return this.stored.number;
  }
  @Field(() => String, NULLABLE) get commit(): string | null {
    return this.stored.commit;
  }
  @Field(() => DateTime) get deployedAt(): Date {
    return this.stored.deployedAt;
  }
  @Field(() => String) get deployedBy(): string {
    return this.stored.deployedBy;
  }
  @Field(() => [Definition]) get definitions(): Definition[] {
    return definitionsOf(this.stored);
  }
}

@ObjectType({ simpleResolvers: true })
export class Diagnostic implements compiler.Diagnostic {
  @Field(() => Severity) severity!: compiler.Diagnostic["severity"];
  @Field(() => String) code!: string;
  @Field(() => String) message!: string;
  @Field(() => String) path!: string;
  @Field(() => Int) line!: number;
  @Field(() => Int) column!: number;
  @Field(() => Int) endLine!: number;
  @Field(() => Int, { description: "Just past the last character." }) endColumn!: number;
  @Field(() => String, NULLABLE) hint!: string | null;
}

@ObjectType({ simpleResolvers: true })
export class Deployment {
  @Field(() => Release, {
    ...NULLABLE,
    description:
      "The one now in force, also when nothing changed. Null after an error or a dry run.",
  })
  release!: Release | null;
  @Field(() => [Diagnostic]) diagnostics!: readonly Diagnostic[];
  @Field(() => [Definition]) changed!: readonly Definition[];
  @Field(() => [Definition]) removed!: readonly Definition[];
  @Field(() => [Difference]) differences!: readonly Difference[];
}
