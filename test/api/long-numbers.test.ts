import { on, once } from "node:events";
import { expect } from "chai";
import { WebSocket } from "ws";
import { until } from "../support/until.js";
import { sendWebhook, SIGN, useSecrets } from "../support/webhooks.js";
import { PUBLISH, useApi } from "./support/api.js";

const PACK = `
  case TRUCK key no { no: Code, lat: Decimal?, count: Int? }
  message Seen for TRUCK { no: Code, lat: Decimal, count: Int = 0 }
  channel GPS(text: Text) {}
  role FLEET { owner "lead" writes lat }
  skill Locate() -> Decimal { executor external }
  workflow LOCATE() for TRUCK owner FLEET {
    outcome DONE
    task lat = Locate()
    set case.lat = lat
    complete DONE
  }
  process TRACK for TRUCK { begin on Seen as seen when seen.count == 1 { start LOCATE() } }
  function Same(n: Decimal) -> Decimal = n`;

const LAT = "10.762621879577641234";
const payloadOf = (no, count = "0") => `{"no": ${no}, "lat": ${LAT}, "count": ${count}}`;
const asLiteral = (json) => json.replaceAll('"', "");
const inputOf = (id, payload) =>
  `{"input": {"message": "Seen", "id": ${id}, "payload": ${payload}}}`;
const PUBLISHED = PUBLISH.replace("kind", "messageId payload");

describe("a long JSON number", () => {
  const api = useApi();
  let admin;
  useSecrets("fleet");
  before(async () => ({ admin } = await api.tenant(PACK, "fleet")));

  async function post(query, variables = "{}", path = "/graphql") {
    const body = `{"query": ${JSON.stringify(query)}, "variables": ${variables}}`;
    return (await fetch(api.url + path, { method: "POST", headers: admin.headers, body })).json();
  }

  async function overSocket(query, variables) {
    const socket = new WebSocket(
      `${api.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
    );
    await once(socket, "open");
    const payload = { authorization: admin.headers.authorization };
    socket.send(JSON.stringify({ type: "connection_init", payload }));
    for await (const [bytes] of on(socket, "message")) {
      const answer = JSON.parse(bytes);
      if (answer.type !== "connection_ack") {
        socket.close();
        return answer.payload;
      }
      const request = `{"query": ${JSON.stringify(query)}, "variables": ${variables}}`;
      socket.send(`{"type": "subscribe", "id": "1", "payload": ${request}}`);
    }
  }

  const FIELDS = "{ duplicate dispatch { messageId payload } }";
  const WAYS = {
    "in a variable": (id, payload) => post(PUBLISHED, inputOf(id, payload)),
    "over a WebSocket": (id, payload) => overSocket(PUBLISHED, inputOf(id, payload)),
    "in a literal": (id, payload) =>
      post(
        `mutation { publish(input: {message: "Seen", id: ${id}, payload: ${asLiteral(payload)}}) ${FIELDS} }`,
      ),
    "in a typed variable": (id, payload) =>
      post(
        `mutation ($id: ID, $input: SeenInput!) { publish: publishSeen(id: $id, input: $input) ${FIELDS} }`,
        `{"id": ${id}, "input": ${payload}}`,
        "/graphql/typed",
      ),
    "in a typed literal": (id, payload) =>
      post(
        `mutation { publish: publishSeen(id: ${id}, input: ${asLiteral(payload).replace(/no: (\d+)/, 'no: "$1"')}) ${FIELDS} }`,
        "{}",
        "/graphql/typed",
      ),
  };

  for (const [index, [way, send]] of Object.entries(WAYS).entries()) {
    it(`is exact ${way}, or is refused`, async () => {
      const no = `9007199254740993${index}`;
      for (const messageId of ["7301944458120396801", "7301944458120396802"]) {
        const { data, errors } = await send(messageId, payloadOf(no));
        expect(data?.publish, JSON.stringify(errors)).to.deep.nested.include({
          duplicate: false,
          "dispatch.messageId": messageId,
          "dispatch.payload": { no, lat: LAT, count: 0 },
        });
      }
      for (const count of ["9007199254740993", "2.0000000000000000001", "1e-999"]) {
        const { errors } = await send("3", payloadOf(no, count));
        expect(errors[0].message).to.include("count: expected an Int").and.include(count);
      }
    });
  }

  it("is exact in the variables of a GET", async () => {
    const search = new URLSearchParams({
      query: 'query ($input: JSON!) { evaluate(decision: "Same", input: $input) { result } }',
      variables: `{"input": {"n": ${LAT}}}`,
    });
    const response = await fetch(`${api.url}/graphql?${String(search)}`, admin);
    expect(await response.json()).to.deep.equal({ data: { evaluate: { result: LAT } } });
  });

  it("is exact in an external worker's result", async () => {
    await admin.publish("Seen", { no: "T1", lat: 0, count: 1 });
    const [{ leaseToken }] = await admin.get(
      'mutation { claimTasks(skills: ["Locate"]) { leaseToken } }',
    );
    const complete = `mutation ($it: JSON) { completeTask(leaseToken: "${leaseToken}", result: $it) { result } }`;
    expect((await post(complete, `{"it": ${LAT}}`)).data.completeTask.result).to.equal(LAT);
  });

  it("is exact in a webhook", async () => {
    await admin.get(
      'mutation ($it: JSON!) { bindChannel(channel: "GPS", connector: "http", settings: $it) { version } }',
      { it: { webhookSecret: "standard", publish: { "*": { message: "Seen" } } } },
    );
    const body = '{"no": 7301944458120396801, "lat": 10.76262187957764}';
    await sendWebhook(`${api.url}/channels/fleet/GPS`, SIGN.http(body));
    const { payload } = await until(async () => {
      const { nodes } = await admin.get("{ dispatches { nodes { messageId payload } } }");
      return nodes.find(({ messageId }) => messageId === "GPS:msg_1");
    });
    expect(payload).to.include({ no: "7301944458120396801", lat: "10.76262187957764" });
  });
});
