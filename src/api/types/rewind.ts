import { Field, Int, ObjectType } from "type-graphql";
import { WorkflowInstance } from "./instance.js";

@ObjectType({ simpleResolvers: true, description: "A step or a message, and how many of it." })
class RewindItem {
  @Field(() => String) name!: string;
  @Field(() => Int) count!: number;
}

@ObjectType({
  simpleResolvers: true,
  description: "What a rewind has done or, in a dry run, would do.",
})
export class Rewind {
  @Field(() => WorkflowInstance) workflowInstance!: WorkflowInstance;
  @Field(() => String) step!: string;
  @Field(() => Boolean) dryRun!: boolean;
  @Field(() => [RewindItem], { description: "The open steps." }) cancels!: readonly RewindItem[];
  @Field(() => [RewindItem], { description: "In the order in which they are undone." })
  undoes!: readonly RewindItem[];
  @Field(() => [RewindItem], { description: "The steps that run again, if it takes the same way." })
  repeats!: readonly RewindItem[];
  @Field(() => [RewindItem], { description: "The messages that those steps had taken." })
  offersAgain!: readonly RewindItem[];
  @Field(() => [String], {
    description: "Each send and each unrepeatable skill that would repeat.",
  })
  warnings!: readonly string[];
}
