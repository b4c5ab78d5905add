import { Field, ID, InputType } from "type-graphql";
import type { Published } from "../runtime/engine.js";
import { Refusal } from "../values/refusal.js";
import { permitToPublish, type Permit } from "./access/publishing.js";
import { IsFilled, validateInput } from "./arguments.js";
import type { Context } from "./context.js";
import { citedInMessage, requireCitable } from "./evidence/citations.js";
import { Json, NULLABLE } from "./types/scalars.js";

@InputType({ description: "Without an `id`, a repeat is a new message." })
export class PublishInput {
  @Field(() => String) message!: string;
  @Field(() => Json) payload!: unknown;
  @Field(() => ID, NULLABLE) @IsFilled() id?: string | null;
  @Field(() => ID, {
    ...NULLABLE,
    description: "If the case has this id, the message is a repeat.",
  })
  formerId?: string | null;
  @Field(() => String, NULLABLE) thread?: string | null;
  @Field(() => String, NULLABLE) waitToken?: string | null;
}

/** The places of consecutive messages under one permit. */
interface Run {
  readonly permit: Permit;
  readonly places: number[];
}

/** Publishes what the caller may, in order. Each input gets its answer or its own refusal. */
export async function publishAll(
  context: Context,
  inputs: readonly PublishInput[],
): Promise<(Published | Refusal)[]> {
  const { engine, access } = context;
  const permits = await Promise.all(inputs.map((input) => check(context, input)));
  const answers: (Published | Refusal)[] = [];
  const runs: Run[] = [];
  for (const [place, permit] of permits.entries()) {
    if (permit instanceof Refusal) {
      answers[place] = permit;
      continue;
    }
    if (runs.at(-1)?.permit.name !== permit.name) runs.push({ permit, places: [] });
    runs.at(-1)?.places.push(place);
  }
  for (const { permit, places } of runs) {
    const caller = { actor: access.subject, guard: permit.guard, party: permit.party };
    const permitted = places.map((place) => inputs[place]!);
    const published = await engine.publishMany(access.tenant, permitted, caller);
    for (const [index, place] of places.entries()) answers[place] = published[index]!;
  }
  return answers;
}

async function check(context: Context, input: PublishInput): Promise<Permit | Refusal> {
  try {
    validateInput(input);
    const permit = permitToPublish(context.access, input.message);
    const cited = citedInMessage(context.access.release, input);
    if (cited.length > 0) await requireCitable(context, cited);
    return permit;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export async function publishOne(context: Context, input: PublishInput): Promise<Published> {
  const answer = (await publishAll(context, [input]))[0]!;
  if (answer instanceof Refusal) throw answer;
  return answer;
}
