import { setTimeout as sleep } from "node:timers/promises";

const OPEN_REVIEWS = `{
  reviews { nodes {
    id version candidate
    task { step workflowInstance { processInstance { case { key } } } }
  } }
}`;

/** The few calls of the API that the demonstration makes, as the holder of one key. */
export function clientFor({ url, key }) {
  async function send(path, type, body) {
    const headers = { authorization: `Bearer ${key}`, "content-type": type };
    const answer = await (await fetch(url + path, { method: "POST", headers, body })).json();
    if (answer.errors) throw new Error(answer.errors[0].message);
    return answer;
  }

  async function ask(query, variables) {
    const { data } = await send(
      "/graphql",
      "application/json",
      JSON.stringify({ query, variables }),
    );
    return Object.values(data)[0];
  }

  const reviews = async () =>
    (await ask(OPEN_REVIEWS)).nodes.map(({ task, ...review }) => ({
      ...review,
      step: task.step,
      bookingNo: task.workflowInstance.processInstance.case.key[0],
    }));

  return {
    ask,
    reviews,
    store: async (bytes) => (await send("/evidence", "image/jpeg", bytes)).id,
    publish: (message, payload) =>
      ask("mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }", {
        input: { message, payload },
      }),
    decide: ({ id, version }, verdict) =>
      ask("mutation ($input: DecideReviewInput!) { decideReview(input: $input) { id } }", {
        input: { id, expectedVersion: version, ...verdict },
      }),
    awaitReview: (bookingNo, step) =>
      until(async () =>
        (await reviews()).find((it) => it.bookingNo === bookingNo && it.step === step),
      ),
    async colleague(subject, role) {
      const created = await ask(
        "mutation ($subject: String!, $role: String!) { createKey(subject: $subject, roles: [$role]) { key } }",
        { subject, role },
      );
      return clientFor({ url, key: created.key });
    },
  };
}

export async function until(probe) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error("The demonstration waited half a minute for something that did not happen.");
}
