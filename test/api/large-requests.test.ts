import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect } from "chai";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const QUERY = "{ me { subject } }";
const LARGE = { padding: "x".repeat(20_000) };

describe("a caller's large requests", () => {
  const hasty = useApi({ limits: { servingBytes: 10_000, turnSeconds: 1 } });
  const patient = useApi({ limits: { servingBytes: 10_000 } });

  /** Begins a large request, and holds its body back until `finish`. */
  async function begin(api, { headers }) {
    const body = JSON.stringify({ query: QUERY, variables: LARGE });
    const outgoing = request(`${api.url}/graphql`, {
      method: "POST",
      headers: { ...headers, "content-length": body.length },
    });
    outgoing.on("error", () => {});
    const answer = new Promise((resolve) => outgoing.on("response", (it) => resolve(json(it))));
    await new Promise((resolve) => outgoing.write(body[0], resolve));
    return { answer, finish: () => outgoing.end(body.slice(1)), abort: () => outgoing.destroy() };
  }

  it("are UNAVAILABLE after too long a wait, while small ones and other callers are served", async () => {
    const home = await hasty.tenant();
    const other = await home.caller({ subject: "other" });
    const first = await begin(hasty, home.admin);

    const { status, errors } = await until(async () => {
      const answer = await home.admin.ask(QUERY, LARGE);
      return answer.errors && answer;
    });
    expect(status).to.equal(503);
    expect(errors[0].extensions.code).to.equal("UNAVAILABLE");
    expect(errors[0].message).to.include("WAYBILL_LIMIT_SERVING_BYTES");
    expect((await home.admin.ask(QUERY)).status).to.equal(200);
    expect((await other.ask(QUERY, LARGE)).status).to.equal(200);

    first.finish();
    expect(await first.answer).to.have.keys("data");
    expect((await home.admin.ask(QUERY, LARGE)).status).to.equal(200);
  });

  it("all get their turn, also after some are dropped while served or waiting", async () => {
    const { admin } = await patient.tenant();
    const dropped = [await begin(patient, admin), await begin(patient, admin)];
    const answers = Array.from({ length: 20 }, () => admin.ask(QUERY, LARGE));
    await admin.get(QUERY);
    for (const { abort } of dropped.toReversed()) abort();
    for (const { status } of await Promise.all(answers)) expect(status).to.equal(200);
  });
});
