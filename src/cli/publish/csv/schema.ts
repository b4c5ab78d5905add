import { SetupError } from "../../../app/setup-error.js";
import { didYouMean } from "../../../values/suggest.js";
import { quote } from "../../../values/text.js";
import type { ApiClient } from "../../api-client.js";

/** As much of JSON Schema as `jsonSchema` writes. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly pattern?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly anyOf?: readonly [Schema, Schema];
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
}

export interface MessageType {
  readonly name: string;
  readonly schema: Schema;
}

/** Unlike the release, this is open to whoever may publish the message. */
export async function fetchMessageType(api: ApiClient, name: string): Promise<MessageType> {
  const query = "{ messageTypes { name schema } }";
  const { messageTypes } = await api<{ messageTypes: MessageType[] }>(query, "{}");
  const found = messageTypes.find((message) => message.name === name.normalize());
  if (found) return found;
  const names = messageTypes.map((message) => message.name);
  const hint = didYouMean(name, names) || `; it may publish ${names.join(", ") || "none"}`;
  throw new SetupError(`There is no message ${quote(name)} that this key may publish${hint}`);
}

/** What a value that is not null must be. */
export function resolve(schema: Schema, root: Schema): Schema {
  if (schema.anyOf) return resolve(schema.anyOf[0], root);
  return schema.$ref ? root.$defs![schema.$ref.slice("#/$defs/".length)]! : schema;
}
