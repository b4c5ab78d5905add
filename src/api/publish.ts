import { Field, ID, InputType } from "type-graphql";
import { addressMessage } from "../kernel/messages/address.js";
import type { Published } from "../runtime/engine.js";
import { Refusal } from "../values/refusal.js";
import type { Access } from "./access/access.js";
import {
  factsInKey,
  namedParty,
  permitToPublish,
  requirePublishable,
  type Permit,
} from "./access/publishing.js";
import { IsFilled, validateInput } from "./arguments.js";
import type { Context } from "./context.js";
import { citedInMessage, requireCitable } from "./evidence/citations.js";
import { Json, NULLABLE } from "./types/scalars.js";

export const PARTY_DESCRIPTION =
  "Which of your parties sends it. With several, give it to begin a case, or with the `id` of a message by index.";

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
  @Field(() => String, { ...NULLABLE, description: PARTY_DESCRIPTION }) party?: string | null;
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
  // A message that leaves its party to its case waits for those before it, which may begin that case.
  const later = inputs.findLastIndex(
    (input, place) => leavesPartyOpen(access, input) && isText(inputs[place - 1]?.party),
  );
  if (later > 0) {
    const first = await publishAll(context, inputs.slice(0, later));
    return first.concat(await publishAll(context, inputs.slice(later)));
  }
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
    const caller = { ...permit, actor: access.subject };
    const permitted = places.map((place) => inputs[place]!);
    const published = await engine.publishMany(access.tenant, permitted, caller);
    for (const [index, place] of places.entries()) answers[place] = published[index]!;
  }
  return answers;
}

async function check(context: Context, input: PublishInput): Promise<Permit | Refusal> {
  const { access } = context;
  const { message, party } = input;
  try {
    validateInput(input);
    requirePublishable(access, message);
    let sender = isText(party) ? access.actingFor(namedParty(access, message, party)) : access;
    if (leavesPartyOpen(access, input)) sender = await senderByCase(context, input);
    const cited = citedInMessage(access.release, input);
    if (cited.length > 0) await requireCitable(context, cited);
    return permitToPublish(sender, message);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function isText(party: string | null | undefined): party is string {
  return typeof party === "string";
}

function leavesPartyOpen({ principal }: Access, { party }: PublishInput): boolean {
  return principal.parties.length > 1 && !isText(party);
}

/** A caller with several parties acts for the one whose case it is, and so uses that party's ids. */
async function senderByCase({ access, store }: Context, input: PublishInput): Promise<Access> {
  const { release, principal } = access;
  const { message, payload } = input;
  const senders = principal.parties.toSorted().map((party) => access.actingFor(party));
  if (!release) return senders[0]!;
  const roles = access.publishes(message);
  const index = release.linked.find("message", message)?.by;
  if (index !== undefined) {
    if (roles === "anywhere") return senders[0]!;
    // With no id to compare, it may find the cases of any of their parties.
    if (!isText(input.id) && !isText(input.formerId)) return access;
    const why = `party: you act for several parties, and each has its own ids for one \`${index}\`, so say which sends this`;
    throw new Refusal("BAD_USER_INPUT", why, ["party"]);
  }
  const { address } = addressMessage(release, { message, payload, id: message }, Date.now());
  const stored = await store.readSomeFacts(access, address, access.scopeFacts);
  const facts = stored ?? factsInKey(access, address);
  const holder = senders.find((sender) =>
    sender
      .rolesOn(address.type, facts)
      .some((role) => roles === "anywhere" || [...roles, ...access.begins(message)].includes(role)),
  );
  if (holder || roles === "anywhere" || access.begins(message).length === 0) {
    return holder ?? senders[0]!;
  }
  const why = `party: you act for several parties, so say whose ${address.type} this begins`;
  throw new Refusal("BAD_USER_INPUT", why, ["party"]);
}

export async function publishOne(context: Context, input: PublishInput): Promise<Published> {
  const answer = (await publishAll(context, [input]))[0]!;
  if (answer instanceof Refusal) throw answer;
  return answer;
}
