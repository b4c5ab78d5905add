import { expect } from "chai";
import { start } from "../../src/app/index.js";
import { graphql, ROOT, waybill } from "../support/cli.js";
import { freshDatabase } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";

describe("the ocean pack", () => {
  const receive = useReceivers();
  let app;
  const factsOf = async (no) =>
    (await graphql(app, `{ case(type: "BOOKING", key: "${no}") { facts } }`)).case.facts;
  async function book(bookingNo, number) {
    const request = { bookingNo, lane: "SGN-LAX", voyageNo: "V7", etd: "2099-01-01T00:00:00Z" };
    await app.publish({ message: "Requested", payload: request });
    await app.publish({
      message: "Packed",
      payload: { bookingNo, boxes: [{ number, size: "D20" }] },
    });
  }

  before(async () => {
    app = await start({ dir: `${ROOT}/dsl/ocean`, databaseUrl: await freshDatabase(), port: 0 });
  });
  after(() => app.stop());
  afterEach(() => {
    delete process.env.CARRIER_URL;
    delete process.env.WAYBILL_SECRET__DEFAULT__CARRIER;
  });

  it("passes its scenarios", async () => {
    const { status, stdout } = await waybill(["test", "dsl/ocean"]);
    expect(status, stdout).to.equal(0);
    expect(stdout).to.include("6 passed");
  });

  it("takes a container's events in both of DCSA's shapes, even before it is packed", async () => {
    process.env.WAYBILL_SECRET__DEFAULT__CARRIER = "a token that is long enough to be one";
    const headers = {
      authorization: `Bearer ${process.env.WAYBILL_SECRET__DEFAULT__CARRIER}`,
      "content-type": "application/json",
    };
    const post = async (body) => {
      const request = { method: "POST", headers, body: JSON.stringify(body) };
      expect((await fetch(`${app.url}/channels/default/CARRIER_EVENTS`, request)).status).to.equal(
        200,
      );
    };
    const [equipmentReference, eventClassifierCode] = ["TEXU3070079", "ACT"];
    const gateIn = {
      eventID: "1",
      eventType: "EQUIPMENT",
      equipmentEventTypeCode: "GTIN",
      eventDateTime: "2030-01-02T09:00:00+07:00",
    };
    await post([{ ...gateIn, equipmentReference, eventClassifierCode }]);
    await book("B2", equipmentReference);
    const load = {
      eventID: "2",
      eventDateTime: "2030-01-10T09:00:00+07:00",
      eventClassification: {
        eventTypeCode: "EQUIPMENT",
        eventClassifierCode,
        equipmentEventTypeCode: "LOAD",
      },
      equipmentDetails: { equipmentReference },
    };
    await post({ events: [load] });
    expect(await until(async () => (await factsOf("B2")).demurrage)).to.equal("45");
    expect(await replayServer(app)).to.include({ B2: "same" });
  });

  it("asks the carrier for each booking's events when its schedule fires", async () => {
    const event = (equipmentEventTypeCode, eventDateTime, eventClassifierCode = "ACT") => ({
      equipmentReference: "CSQU3054383",
      equipmentEventTypeCode,
      eventClassifierCode,
      eventDateTime,
    });
    const events = [
      event("GTIN", "2030-01-28T09:00:00+07:00"),
      event("LOAD", "2030-01-29T09:00:00+07:00", "EST"),
      event("LOAD", "2030-02-13T09:00:00+07:00"),
    ];
    const carrier = await receive(() => ({ json: events }));
    process.env.CARRIER_URL = carrier.url;
    await book("B1", "CSQU3054383");
    await graphql(
      app,
      `
        mutation {
          fireSchedule(name: "NIGHTLY", reason: "now") {
            name
          }
        }
      `,
    );
    expect(await until(async () => (await factsOf("B1")).demurrage)).to.equal("90");
    expect(carrier.requests[0].query).to.include({ carrierBookingReference: "B1" });
    expect(await replayServer(app)).to.include({ B1: "same" });
  });
});
