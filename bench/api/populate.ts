import { graphql } from "../../test/support/cli.js";
import { until } from "../../test/support/until.js";
import { copyCases } from "./copy-cases.js";

/** The cases `W0`…, which stay open with a review. They are the oldest, and have the subscribers. */
export const WATCHED = 2000;
/** The cases `M0`…, which finish and are copied. */
export const MODELS = 1000;

export const PUBLISH_MANY =
  "mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { error } }";

/** `large` has a fifth of all cases, `usual` one in a thousand, and each `small` has two. */
const customerOfModel = (index) =>
  index % 5 === 0 ? "large" : index === 1 ? "usual" : `c${index}`;
export const customerOfWatched = (index) => `small${Math.floor(index / 2)}`;

export async function populate(server, cases: number) {
  await book(server, WATCHED, (index) => ({
    no: `W${index}`,
    customer: customerOfWatched(index),
    doubtful: true,
  }));
  const { nodes } = (await graphql(server, "{ reviews(first: 3) { nodes { task { id } } } }"))
    .reviews;
  for (const { task } of nodes) {
    await graphql(server, `mutation { assignTask(id: "${task.id}", assignee: "ann") { id } }`);
  }
  await book(server, MODELS, (index) => ({ no: `M${index}`, customer: customerOfModel(index) }));
  await copyCases(server.databaseUrl, "M", Math.ceil(cases / MODELS));
}

async function book(server, count, payloadOf) {
  const inputs = Array.from({ length: count }, (_, index) => ({
    message: "Booked",
    payload: payloadOf(index),
  }));
  while (inputs.length > 0) await graphql(server, PUBLISH_MANY, { inputs: inputs.splice(0, 1000) });
  const pricing = `{ processInstances(process: "PRICING", states: RUNNING) { totalCount } }`;
  const isDone = async () => (await graphql(server, pricing)).processInstances.totalCount === 0;
  await until(isDone, 60_000);
}

/** The server, as a caller with these arguments of `createKey`. */
export async function callerWith(server, subject: string, rights: string) {
  const mutation = `mutation { createKey(subject: "${subject}", ${rights}) { key } }`;
  return { url: server.url, key: (await graphql(server, mutation)).createKey.key };
}
