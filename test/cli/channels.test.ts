import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { PARCELS } from "../support/parcels.js";
import { freshDatabase } from "../support/postgres.js";
import { startReceiver } from "../support/receiver.js";
import { until } from "../support/until.js";

const SECRET = "hunter2-of-the-erp";
const FIELDS = "id state bindingVersion attempts receipt error";

const configOf = (channels) => `export default {
  channels: ${JSON.stringify(channels)},
  connectors: { own: { send: async ({ to }, { settings }) => ({ state: "SENT", receipt: settings.prefix + to }) } },
}`;

describe("channels, as a user sets them up @long", () => {
  let erp;
  let dev;
  let ERP;
  before(async () => {
    erp = await startReceiver(({ headers }) => ({
      status: 502,
      text: `No ${headers.authorization}`,
    }));
    ERP = { connector: "http", settings: { url: erp.url, tokenSecret: "erp" } };
    const dir = folderWith({ "parcels.way": PARCELS, "waybill.config.mjs": configOf({ ERP }) });
    const env = {
      DATABASE_URL: await freshDatabase(),
      WAYBILL_EGRESS_ALLOW: "127.0.0.1",
      WAYBILL_SECRET__DEFAULT__ERP: SECRET,
      WAYBILL_LOG_LEVEL: "trace",
    };
    dev = await startServer(["dev", dir], { env });
  });
  after(() => Promise.all([dev?.stop(), erp.close()]));

  async function send(message, id, channel) {
    const publish = `mutation { publish(input: { message: "${message}", payload: { id: "${id}" } }) { duplicate } }`;
    await graphql(dev, publish);
    return until(async () => {
      const { deliveries } = await graphql(
        dev,
        `{ deliveries(channel: "${channel}") { nodes { ${FIELDS} } } }`,
      );
      return deliveries.nodes.every(({ state }) => state !== "ACCEPTED") && deliveries.nodes;
    });
  }

  it("sends an unbound channel to the sandbox under dev", async () => {
    const [delivery] = await send("Ship", "a", "CHAT");
    expect(delivery).to.include({ state: "SENT", bindingVersion: null });
    expect(delivery.receipt).to.match(/^sandbox:/);
  });

  it("binds the configuration's channels, keeps their secrets, and reconciles", async () => {
    const [delivery] = await send("Bill", "b", "ERP");
    expect(delivery).to.include({
      state: "UNKNOWN",
      bindingVersion: 1,
      error: "HTTP 502: No Bearer [secret]",
    });
    expect(erp.requests[0].headers.authorization).to.equal(`Bearer ${SECRET}`);
    const { reconcileDelivery } = await graphql(
      dev,
      `mutation {
      reconcileDelivery(id: "${delivery.id}", finding: SENT, receipt: "INV-1", reason: "It is in the ERP") { ${FIELDS} }
    }`,
    );
    expect(reconcileDelivery).to.include({
      state: "SENT",
      receipt: "INV-1",
      attempts: 1,
      error: null,
    });
    const all = await graphql(
      dev,
      `
        {
          case(type: "PARCEL", key: "b") {
            facts
          }
          channelBindings {
            channel
            version
            connector
            settings
          }
          events(first: 500) {
            nodes {
              data
            }
          }
          alerts(open: null) {
            nodes {
              text
            }
          }
        }
      `,
    );
    expect(all.case.facts.receipt).to.equal("INV-1");
    expect(all.channelBindings).to.deep.equal([{ channel: "ERP", version: 1, ...ERP }]);
    expect(JSON.stringify(all) + dev.stderr()).not.to.include(SECRET);
  });

  it("deploys the bindings that changed, to a connector of one's own too", async () => {
    const CHAT = { connector: "own", settings: { prefix: "for-" } };
    const dir = folderWith({
      "parcels.way": PARCELS,
      "waybill.config.mjs": configOf({ ERP, CHAT }),
    });
    const deploy = (...more) => waybill(["deploy", dir, ...more], { env: dev.env });
    expect((await deploy("--dry-run")).stdout)
      .to.include("Would bind CHAT to own")
      .and.not.include("ERP");
    expect((await deploy()).stdout)
      .to.include("Bound CHAT to own")
      .and.not.include("ERP");
    expect((await send("Ship", "c", "CHAT")).map(({ receipt }) => receipt)).to.include("for-depot");

    writeFileSync(join(dir, "waybill.config.mjs"), configOf({ ERP: { ...ERP, settings: {} } }));
    const { status, stderr } = await deploy();
    expect(status).to.equal(1);
    expect(stderr).to.include("ERP is not bound").and.include("url");
  });
});
