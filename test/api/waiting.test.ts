import { expect } from "chai";
import { useApi } from "./support/api.js";

const PACK = `
case JOB key no {
  no: Code, haulier: Text = "north", price: Decimal = 4500000, boxes: [Code] = [], wanted: Int = 1
  cutOff: Instant?, vgm: Int?, urgent: Bool = false
}
message Go for JOB { no: Code }
message Paid for JOB keep 9d { no: Code, invoiceNo: Code, amount: Decimal }
message Offer for JOB { no: Code, price: Decimal, ref: Code }
message Weighed for JOB { no: Code, kilos: Int }
message Moved for JOB { no: Code, cutOff: Instant }
role FINANCE { owner "finance"  reads price, vgm, urgent }
role HAULIER { owner "fleet"  scope JOB.haulier  reads cutOff  publishes Offer }
skill Sign() { executor human }
workflow COLLECT() for JOB owner FINANCE on failure hold {
  outcome PAID
  let invoiceNo = code("INV-2")
  wait payment = Paid { where it.invoiceNo == invoiceNo and case.price <= it.amount  after 9d { fail "late" } }
  wait weighed until case.vgm != null and (case.urgent or case.price < 100) { after 9d { fail "late" } }
  complete PAID
}
workflow QUOTE(reserve: Decimal) for JOB owner HAULIER on failure hold {
  outcome DONE
  let ref = code("R-\${case.no}")
  wait offer = Offer { where it.ref == ref and it.price <= reserve and abs(it.price) != reserve  after 9d { fail "late" } }
  task signed = Sign() { after 1d { fail "late" } }
  complete DONE
}
process P for JOB on failure hold {
  begin on Go { start COLLECT()  start QUOTE(reserve: 777) }
  rule weigh on Weighed as scale when scale.kilos > 1000 { set case.vgm = scale.kilos }
  rule move on Moved as moved { set case.cutOff = moved.cutOff }
  rule packed when count(case.boxes) >= case.wanted { alert "packed" }
  rule begun when case.wanted > 0 { alert "begun" }
  rule late at case.cutOff { alert "late" }
  rule finish when reached(COLLECT.PAID) and not running(QUOTE) { complete }
}`;

const askingFor = (role) => `
workflow OF_${role}(cost: Int, bought: Int, price: Int, last: Instant) for JOB owner ${role} on failure hold {
  outcome DONE
  each costs = one in [1] join all { yield cost + one  after 1d { fail "late" } }
  call same = Same(n: cost)
  parallel asked join all {
    branch a { wait direct = Offer { where it.n == cost } }
    branch b { wait output = Offer { where it.n == bought } }
    branch c { wait yielded = Offer { where it.n in costs } }
    branch d { wait returned = Offer { where it.n == same } }
    branch e { call hidden = Match(wanted: cost) }
    branch f { each items = item in [cost] join all { wait ofItem = Offer { where it.n == item } } }
    branch g { wait passed = Offer { where it.n == price } }
    branch h { call shown = Match(wanted: case.price) }
    branch i { each legs = leg in case.legs join all { wait ofLeg = Offer { where it.n == leg } } }
    branch j { wait constant = Offer { where it.n == FLOOR } }
    after last { fail "late" }
  }
  complete DONE
}`;

/** Each way for `cost` to reach a `where`, though neither role reads it. */
const SECRETS = `
const FLOOR: Int = 7001
case JOB key no {
  no: Code, haulier: Text = "north", price: Int = 5, cost: Int = 7002, legs: [Int] = [6]
  last: Instant = "2099-01-01T00:00:00Z"
}
message Go for JOB { no: Code }
message Given for JOB { no: Code, haulier: Text }
message Offer for JOB { no: Code, n: Int }
role FINANCE { owner "finance"  reads price, legs }
role BUYING { owner "buying"  reads cost }
role HAULIER { owner "fleet"  scope JOB.haulier  reads price, legs }
role BOSS { supervises FINANCE }
role FOREMAN { scope JOB.haulier  supervises HAULIER }
flow Match(wanted: Int) for JOB -> Int {
  wait got = Offer { where it.n == wanted }
  return wanted
}
flow Same(n: Int) -> Int { return n }
workflow BUY() for JOB owner BUYING on failure hold {
  outcome BOUGHT(cost: Int)
  complete BOUGHT(cost: case.cost)
}
${askingFor("FINANCE")}
${askingFor("HAULIER")}
process P for JOB on failure hold {
  begin on Go { start BUY() }
  rule ask on BUY.BOUGHT as bought {
    let cost = case.cost
    start OF_FINANCE(cost: cost, bought: bought.cost, price: case.price, last: case.last)
    start OF_HAULIER(cost: cost, bought: bought.cost, price: case.price, last: case.last)
  }
  rule give on Given as given { set case.haulier = given.haulier }
}`;

const WAITING = `{ case(type: "JOB", key: "J") {
  openAlerts { text } processInstances { waitingFor { kind text step rule dueAt } }
} }`;
const PUBLISH = `mutation ($input: PublishInput!) {
  publish(input: $input) { dispatch { reason detail keptUntil } }
}`;

describe("why a case waits", () => {
  const api = useApi();
  let home, admin;
  const waiting = async (caller = admin) =>
    (await caller.get(WAITING)).processInstances[0].waitingFor;
  const texts = async (caller?) =>
    Object.fromEntries((await waiting(caller)).map(({ step, rule, text }) => [step ?? rule, text]));
  const publish = async (message, payload, caller = admin) =>
    (await caller.get(PUBLISH, { input: { message, payload: { no: "J", ...payload } } })).dispatch;

  beforeEach(async () => {
    ({ admin } = home = await api.tenant(PACK));
    await publish("Go", {});
  });

  it("gives each open step and each rule that can fire, with present values", async () => {
    expect(await texts()).to.eql({
      payment: "Paid with invoiceNo INV-2 and amount at least 4,500,000",
      offer: "Offer with ref R-J and price at most 777 and abs(price) other than 777",
      packed: "count(boxes) is 0, and must reach 1",
      finish: "COLLECT has not reached PAID; QUOTE is still running",
      weigh: "Weighed with kilos above 1,000",
      move: "Moved",
      late: "The time cutOff, which is not set",
    });
    expect((await admin.get(WAITING)).openAlerts).to.eql([{ text: "begun" }]);

    await publish("Paid", { invoiceNo: "INV-2", amount: "4500000" });
    await publish("Offer", { ref: "R-J", price: "1" });
    await publish("Moved", { cutOff: "2099-01-01T00:00:00Z" });
    expect(await texts()).to.include({
      weighed: "vgm is not set; urgent is false; or price is 4,500,000, and must be below 100",
      signed: "Sign, by HAULIER",
    });
    const late = (await waiting()).find(({ rule }) => rule === "late");
    expect(late).to.include({ kind: "TIME", dueAt: "2099-01-01T00:00:00.000Z" });
  });

  it("says which condition a message failed, and until when it is kept", async () => {
    const { reason, detail, keptUntil } = await publish("Paid", {
      invoiceNo: "INV-2",
      amount: "4000000",
    });
    const why = "amount is 4,000,000, and must be at least 4,500,000";
    expect([reason, detail]).to.eql(["NO_MATCH", `COLLECT.payment did not take it: ${why}.`]);
    expect(keptUntil).to.be.a("string");
    expect((await texts()).payment).to.include(`One has come, but ${why}`);
    expect((await publish("Paid", { invoiceNo: "INV-3", amount: "9000000" })).detail).to.include(
      "invoiceNo is INV-3, and must be INV-2",
    );
    expect((await publish("Weighed", { kilos: 7 })).detail).to.equal(
      "The rule weigh did not take it: kilos is 7, and must be above 1,000.",
    );
  });

  it("is cut to what the caller may read", async () => {
    const haulier = await home.caller({ roles: ["HAULIER"], parties: ["north"] });
    expect(await texts(haulier)).to.eql({
      offer: "Offer with ref R-J and the right price and the right abs(price)",
    });
    expect((await haulier.get(WAITING)).openAlerts).to.eql([]);
    expect((await publish("Offer", { ref: "R-J", price: "900" }, haulier)).detail).to.equal(null);
    const bank = await home.caller({ grants: ["publish"] });
    expect((await publish("Paid", { invoiceNo: "INV-2", amount: "1" }, bank)).detail).to.equal(
      null,
    );

    const finance = await home.caller({ roles: ["FINANCE"] });
    expect(await texts(finance)).to.eql({
      payment: "Paid with invoiceNo INV-2 and amount at least 4,500,000",
    });
    await home.deploy(
      PACK.replace("reads price, vgm", "reads vgm").replaceAll(/case\.price/g, "1"),
    );
    expect(await texts(finance)).to.eql({
      payment: "Paid with invoiceNo INV-2 and the right amount",
    });
  });

  it("follows a value through parameters, flows and `each`, for supervisors and new parties too", async () => {
    ({ admin } = home = await api.tenant(SECRETS));
    await publish("Go", {});
    async function told(role, party?) {
      const all = await waiting(
        await home.caller({ roles: [role], parties: party ? [party] : [] }),
      );
      expect(all.map(({ dueAt }) => dueAt)).to.eql(Array(10).fill(null));
      return all.flatMap(({ step, text }) => (/\d/.test(text) ? text.replace("Offer", step) : []));
    }
    const ofFacts = ["shown.got with n 5", "ofLeg with n 6"];
    for (const role of ["FINANCE", "BOSS"])
      expect(await told(role)).to.have.members([
        ...ofFacts,
        "passed with n 5",
        "constant with n 7,001",
      ]);
    for (const role of ["HAULIER", "FOREMAN"])
      expect(await told(role, "north")).to.have.members(ofFacts);

    await publish("Given", { haulier: "south" });
    expect(await told("FOREMAN", "south")).to.eql([]);
    const former = await home.caller({ roles: ["FOREMAN"], parties: ["north"] });
    expect(await former.get(WAITING)).to.equal(null);
  });
});
