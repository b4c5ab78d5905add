import { Field, ID, ObjectType } from "type-graphql";
import type { KeyState } from "../../store/keys.js";
import { connectionType } from "./connection.js";
import { DateTime, enumOf, NULLABLE } from "./scalars.js";

export const KeyStateEnum = enumOf<KeyState>("KeyState", { ACTIVE: 0, EXPIRED: 0, REVOKED: 0 });

@ObjectType({ simpleResolvers: true, description: "All that is known of a key but its secret." })
export class ApiKey {
  @Field(() => ID) id!: string;
  @Field(() => String) subject!: string;
  @Field(() => [String]) grants!: readonly string[];
  @Field(() => [String]) roles!: readonly string[];
  @Field(() => [String]) parties!: readonly string[];
  @Field(() => KeyStateEnum) state!: KeyState;
  @Field(() => DateTime) createdAt!: Date;
  @Field(() => DateTime, NULLABLE) expiresAt!: Date | null;
  @Field(() => DateTime, NULLABLE) revokedAt!: Date | null;
}

export const ApiKeyConnection = connectionType("ApiKey", () => ApiKey, { counted: false });
