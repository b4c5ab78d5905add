import { expect } from "chai";
import { errorsOf, useTenants } from "./tenants.js";

const ORDER = `enum Terms { PREPAID, CREDIT }
type Box { no: Code, seal: Text? }
function limit() -> Int = 100
case ORDER key id {
  id: Code
  total: Decimal = 0
  terms: Terms = PREPAID
  boxes: [Box] = []
  spare: Int?
}
message Placed for ORDER { id: Code }
message Paid for ORDER { id: Code, amount: Int, ref: Text }
message Shipped for ORDER { id: Code, count: Int }
role OPS { owner "ops" }
skill Pack() -> Box { executor code }
workflow SHIP() for ORDER owner OPS on failure hold {
  outcome DONE
  task box = Pack()
  set case.boxes += box
  wait paid = Paid { after 1d { fail "unpaid" } }
  if case.terms == PREPAID { alert "prepaid" }
  complete DONE
}
process FULFIL for ORDER on failure hold {
  begin on Placed { start SHIP() }
  rule finish on SHIP.DONE { publish Shipped(id: case.id, count: 1) complete }
}`;

/** The text with each of the pairs replaced. */
function edit(...pairs: string[]) {
  let text = ORDER;
  for (let index = 0; index < pairs.length; index += 2) {
    expect(text).to.contain(pairs[index]);
    text = text.replaceAll(pairs[index], pairs[index + 1]);
  }
  return text;
}

const HELD = { total: "12.5", terms: "CREDIT", boxes: [{ no: "B1", seal: null }], spare: 7 };
const STATES = {
  "a stored case": (tenant) => tenant.storeCase(HELD),
  "a live instance": (tenant) => tenant.storeCase({}, 1),
  "a live case": (tenant) => tenant.storeCase(HELD, 1),
  "a kept message": (tenant) => tenant.keepMessage("Paid", { amount: 500, ref: "r" }),
};
type Verdicts = Partial<Record<keyof typeof STATES, string | null>>;
const ALWAYS: Verdicts = { "a live case": null, "a kept message": null };

/** What each state says to a change: how its refusal begins, or null if it has none. */
const CHANGES: Record<string, [text: () => string, Verdicts]> = {
  "optional and defaulted fields are added": [
    () =>
      edit(
        "spare: Int?",
        'spare: Int? note: Text? rank: Int = 1 ensure rank > 0 else "rank"',
        "seal: Text?",
        "seal: Text?, kilos: Int = 0",
        "ref: Text",
        "ref: Text, bank: Text?",
      ),
    ALWAYS,
  ],
  "a type is renamed": [() => edit("Box", "Crate", "Terms", "Deal"), ALWAYS],
  "a fact changes its type": [
    () => edit("total: Decimal = 0", 'total: Text = ""'),
    { "a stored case": "`ORDER.total` changes from Decimal to Text, and stored cases" },
  ],
  "a fact that is always null changes its type": [
    () => edit("spare: Int?", "spare: Text?"),
    { "a live instance": null, "a stored case": "`ORDER.spare` changes from Int to Text" },
  ],
  "an enum loses a member": [
    () => edit("PREPAID, CREDIT", "PREPAID"),
    { "a stored case": "`ORDER.terms` loses the member CREDIT", "a live instance": null },
  ],
  "an enum gains a member": [
    () => edit("CREDIT", "CREDIT, CASH"),
    {
      "a stored case": null,
      "a live instance": null,
    },
  ],
  "a type within a fact requires a new field": [
    () => edit("no: Code,", "no: Code, kilos: Int,"),
    {
      "a stored case": "`ORDER.boxes.kilos` is new and required",
      "a live instance": "`ORDER.boxes.kilos` is new and required",
    },
  ],
  "a field stops being optional": [
    () => edit("seal: Text?", "seal: Text"),
    { "a stored case": "`ORDER.boxes.seal` may no longer be null" },
  ],
  "an optional fact gets a default instead": [() => edit("spare: Int?", "spare: Int = 0"), ALWAYS],
  "a fact that nothing uses is removed": [
    () => edit("spare: Int?", ""),
    {
      "a stored case": null,
      "a live instance": null,
      "a live case": "`ORDER.spare` is removed, and cases with live instances still hold",
    },
  ],
  "a fact that a workflow used is removed": [
    () => edit("boxes: [Box] = []", "", "set case.boxes += box", ""),
    { "a stored case": null, "a live instance": "`ORDER.boxes` is removed, and 1 live instance" },
  ],
  "the key changes": [
    () => edit("id: Code", "id: Text"),
    { "a stored case": "the key of `ORDER` (id) changes" },
  ],
  "the case is removed": [() => "enum E { A }", { "a stored case": "`ORDER` is removed" }],
  "a rule is added that stored facts keep": [
    () => edit("spare: Int?", 'spare: Int? ensure total < limit() else "too much"'),
    ALWAYS,
  ],
  "a rule is added that stored facts break": [
    () => edit("spare: Int?", 'spare: Int? ensure total < 10 else "${total} is too much"'),
    { "a stored case": "`ORDER` has a new `ensure` on `total`", "a live instance": null },
  ],
  "a rule is added to what an instance writes": [
    () => edit("seal: Text? }", 'seal: Text? ensure no != "X" else "no X" }'),
    { "a stored case": null, "a live instance": "`ORDER.boxes` has a new `ensure` on `no`" },
  ],
  "a message requires a new field": [
    () => edit("ref: Text", "ref: Text, bank: Text"),
    { "a live instance": null, "a kept message": "`Paid.bank` is new and required" },
  ],
  "a message loses a field": [
    () => edit(", ref: Text", ""),
    { "a live instance": "`Paid.ref` is removed", "a kept message": null },
  ],
  "a message's field changes its type": [
    () => edit("amount: Int", "amount: Decimal"),
    {
      "a live instance": "`Paid.amount` changes from Int to Decimal",
      "a kept message": null,
    },
  ],
  "a message that is waited for is removed": [
    () => edit("Paid", "Settled"),
    { "a live instance": "`Paid` is removed", "a kept message": null },
  ],
  "a message that a rule publishes requires a new field": [
    () => edit("count: Int", "count: Int, by: Text", "count: 1", 'count: 1, by: "x"'),
    { "a live instance": "`Shipped.by` is new and required", "a stored case": null },
  ],
};

describe("a change to shared data", () => {
  const newTenant = useTenants();
  const owned = (text) => text.replace('owner "ops"', 'owner "ops" reads * writes *');
  const refusals = async (tenant, text, options?) =>
    errorsOf(await tenant.deploy(owned(text), options));

  async function tenantWith(text = ORDER) {
    const tenant = newTenant();
    expect(await refusals(tenant, text)).to.eql([]);
    return tenant;
  }

  for (const [title, [text, verdicts]] of Object.entries(CHANGES)) {
    describe(`where ${title}`, () => {
      it("is free while nothing is stored", async () => {
        expect(await refusals(await tenantWith(), text())).to.eql([]);
      });
      for (const [state, refusal] of Object.entries(verdicts)) {
        it(`is ${refusal ? "refused" : "allowed"} with ${state}`, async () => {
          const tenant = await tenantWith();
          await STATES[state](tenant);
          const messages = (await refusals(tenant, text())).map((it) => it.message);
          expect(messages.map((it) => it.slice(0, refusal?.length))).to.eql(
            refusal ? [refusal] : [],
          );
        });
      }
    });
  }

  it("is refused at the field, with the safe steps, in a dry run too, and deploys nothing", async () => {
    const tenant = await tenantWith();
    await tenant.storeCase(HELD);
    const text = edit("no: Code,", "no: Code, kilos: Int,");
    const [refusal] = await refusals(tenant, text);
    expect(refusal).to.include({
      code: "incompatible-case",
      path: "order.way",
      line: 2,
      column: 22,
    });
    expect(refusal.hint).to.match(/^make it optional or give it a default/);
    expect(await refusals(tenant, text, { dryRun: true })).to.eql([refusal]);
    expect((await tenant.deploy(owned(ORDER))).release.number).to.equal(1);
  });

  it("is rolled back with live instances on both releases", async () => {
    const tenant = await tenantWith();
    await tenant.storeCase(HELD, 1);
    const grown = edit(
      "spare: Int?",
      "spare: Int? note: Text?",
      "ref: Text",
      "ref: Text, bank: Text?",
    );
    expect(await refusals(tenant, grown)).to.eql([]);
    await tenant.storeCase({ ...HELD, note: null }, 2);
    await tenant.keepMessage("Paid", { amount: 1, ref: "r", bank: "b" });
    expect((await tenant.deploy(owned(ORDER))).release?.number).to.equal(3);
  });

  it("is rolled back past a fact that live instances use and hold", async () => {
    const tenant = await tenantWith();
    const noted = edit(
      "spare: Int?",
      "spare: Int? note: Text?",
      'alert "prepaid"',
      'set case.note = "n"',
    );
    expect(await refusals(tenant, noted)).to.eql([]);
    await tenant.storeCase({ ...HELD, note: "n" }, 2);
    expect(await refusals(tenant, noted.replaceAll("note", "remark"))).to.have.length(1);
    expect(await refusals(tenant, ORDER)).to.eql([]);
    expect(await refusals(tenant, edit("spare: Int?", "spare: Int? note: Int?"))).to.have.length(1);
  });

  it("cannot relax a case's rule that a live instance will check again", async () => {
    const tenant = await tenantWith(
      edit("spare: Int?", 'spare: Int? ensure total < 99 else "much"'),
    );
    await tenant.storeCase(HELD, 1);
    const [refusal] = await refusals(tenant, ORDER);
    expect(refusal.message).to.contain("`ORDER` loses an `ensure` on `total`");
  });

  it("cannot give a removed fact's name to a type that its stored values do not fit", async () => {
    const tenant = await tenantWith();
    await tenant.storeCase(HELD);
    expect(await refusals(tenant, edit("spare: Int?", ""))).to.eql([]);
    for (const type of ["Text", "Bool"]) {
      const [refusal] = await refusals(tenant, edit("spare: Int?", `spare: ${type}?`));
      expect(refusal.message).to.contain(`\`ORDER.spare\` changes from Int to ${type}`);
    }
    expect(await refusals(tenant, ORDER)).to.eql([]);
  });

  it("follows a rule into the functions that it calls, and finds one case among many", async () => {
    const ruled = edit("spare: Int?", 'spare: Int? ensure total < limit() else "too much"');
    const tenant = await tenantWith(ruled);
    await Promise.all(Array.from({ length: 210 }, () => tenant.storeCase({})));
    await tenant.storeCase(HELD);
    expect(await refusals(tenant, ruled.replace("= 100", "= 10"))).to.have.length(1);
    expect(await refusals(tenant, ruled.replace("= 100", "= 20"))).to.eql([]);
  });

  it("ends on a recursive type, and finds a fault deep in its values", async () => {
    const tree = (members) =>
      `enum E { ${members} } type N { e: E, kids: [N] } case ORDER key id { id: Code, root: N? }`;
    const tenant = await tenantWith(tree("A, B"));
    await tenant.storeCase({ root: { e: "A", kids: [{ e: "B", kids: [] }] } });
    expect((await refusals(tenant, tree("A")))[0].message).to.contain("`ORDER.root.kids.e`");
  });

  it("is not held back by another tenant", async () => {
    await (await tenantWith()).storeCase(HELD, 1);
    expect(await refusals(await tenantWith(), "enum E { A }")).to.eql([]);
  });
});
