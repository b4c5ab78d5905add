import { expect } from "chai";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { BOOK, PACK, SHIPPER, typed } from "./support.js";

describe("the typed schema after a deploy on another node", () => {
  const deployer = useApi();
  const api = useApi({}, deployer);
  let tenant, admin;

  beforeEach(async () => {
    tenant = await deployer.tenant(PACK);
    admin = typed(api, tenant.admin);
    await admin.get(BOOK, { input: { bookingNo: "BK1" } });
  });

  it("has a new fact at once, also on a socket that was open", async () => {
    const field = `(bookingNo: "BK1") { vessel }`;
    const held = admin.subscribe(`subscription { bookingChanged(bookingNo: "BK1") { id } }`);
    await held.ready;
    expect((await admin.refusal(`{ booking${field} }`)).code).to.equal("BAD_USER_INPUT");
    await tenant.deploy(PACK.replace("cutOff: Instant?", 'cutOff: Instant?, vessel: Text = "tba"'));
    expect(await admin.get(`{ booking${field} }`)).to.deep.equal({ vessel: "tba" });
    const stream = admin.subscribe(`subscription { bookingChanged${field} }`);
    expect(await until(() => stream.items[0] ?? stream.error)).to.deep.equal({ vessel: "tba" });
  });

  it("has a new comment at once, though that makes no release", async () => {
    const described = () => admin.get(`{ __type(name: "Booking") { description } }`);
    expect(await described()).to.deep.equal({ description: "One export booking." });
    await tenant.deploy(PACK.replace("One export booking.", "A booking."));
    expect(await described()).to.deep.equal({ description: "A booking." });
  });

  it("lets a running subscription carry an enum member that is newer than it", async () => {
    const stream = admin.subscribe(`subscription { bookingChanged(bookingNo: "BK2") { terms } }`);
    await stream.ready;
    await tenant.deploy(PACK.replace("  CREDIT\n", "  CREDIT, BARTER\n"));
    await admin.get(BOOK, { input: { bookingNo: "BK2", terms: "BARTER" } });
    expect(await until(() => stream.items[0] ?? stream.error)).to.deep.equal({ terms: "BARTER" });
  });

  it("ends a running subscription to a fact that the role no longer reads", async () => {
    const shipper = typed(api, await tenant.caller(SHIPPER));
    const [lost, kept] = ["price", "cutOff"].map((fact) =>
      shipper.subscribe(`subscription { bookingChanged(bookingNo: "BK1") { ${fact} } }`),
    );
    await until(() => lost.items.length === 1 && kept.items.length === 1);
    await tenant.deploy(PACK.replace("parcels, price,", "parcels,"));
    await admin.publish("CutOffMoved", { bookingNo: "BK1", cutOff: "2030-01-01T00:00:00Z" });
    await until(() => lost.error && kept.items.length === 2);
    expect(lost.error.code).to.equal("BAD_USER_INPUT");
    expect(lost.error.message).to.include('Cannot query field "price"');
    expect(lost.items).to.have.length(1);
  });
});
