import { Field, ID, InterfaceType } from "type-graphql";
import "./scalars.js";

@InterfaceType({ description: "An id is unique across all types." })
export abstract class Node {
  @Field(() => ID) readonly id!: string;
}
