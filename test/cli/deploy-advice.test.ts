import { expect } from "chai";
import { startApi } from "../api/support/api.js";
import { waybill } from "../support/cli.js";

const PACK = `enum Terms { PREPAID, CREDIT }
type Box { no: Code, seal: Text? }
case ORDER key id { id: Code, terms: Terms = PREPAID, boxes: [Box] = [], fee: Int = 0, note: Text? }
message Placed for ORDER { id: Code, terms: Terms }
message Paid for ORDER { id: Code, amount: Int, ref: Text }
role OPS { owner "ops" reads * writes * }
workflow SHIP() for ORDER owner OPS on failure hold {
  outcome DONE
  set case.fee = 5
  set case.boxes += { no: "B1" }
  wait paid = Paid { after 9d { fail "unpaid" } }
  alert "paid \${paid.amount}\${paid.ref}"
  complete DONE
}
process FULFIL for ORDER on failure hold {
  begin on Placed as placed { set case.terms = placed.terms start SHIP() }
  rule finish on SHIP.DONE { complete }
}`;

/** The pack with each of the pairs replaced. */
function edit(...pairs: string[]) {
  let text = PACK;
  for (let index = 0; index < pairs.length; index += 2) {
    expect(text).to.contain(pairs[index]);
    text = text.replaceAll(pairs[index], pairs[index + 1]);
  }
  return text;
}

const DEPLOY = `mutation ($text: String!) {
  deploy(files: [{ path: "pack.way", text: $text }]) { diagnostics { severity hint } }
}`;
const CASE = `{ case(type: "ORDER", key: "O1") { version processInstances { state } } }`;
const CORRECT = `mutation ($facts: JSON!, $version: Int!) {
  correctFacts(type: "ORDER", key: "O1", facts: $facts, expectedVersion: $version, reason: "advice") { id }
}`;

const NO_FEE = ["set case.fee = 5", ""];
const NO_REF = ["${paid.ref}", ""];
const SETTLED = [
  "= Paid",
  "= Settled",
  "role OPS",
  "message Settled for ORDER { id: Code, amount: Int, ref: Text } role OPS",
];

/** What is refused, what the advice says, and the steps: a text to deploy, `migrate`, or facts to correct. */
const REFUSALS: Record<string, [refused: string, advice: RegExp, (refused: string) => unknown[]]> =
  {
    "a fact in use is removed": [
      edit(...NO_FEE, "fee: Int = 0,", ""),
      /keeps it declared and no longer uses it, then run `waybill migrate --all.*`correctFacts`/,
      (refused) => [edit(...NO_FEE), "migrate", { fee: 0 }, refused],
    ],
    "a message loses a field": [
      edit(...NO_REF, ", ref: Text", ""),
      /keeps the field, gives it a default and no longer uses it, then run `waybill migrate/,
      (refused) => [edit(...NO_REF, "ref: Text", 'ref: Text = ""'), "migrate", refused],
    ],
    "a message that is waited for is renamed": [
      edit("Paid", "Settled"),
      /keeps it declared and no longer uses it, then run `waybill migrate/,
      (refused) => [edit(...SETTLED), "migrate", refused],
    ],
    "a record requires a new field": [
      edit("no: Code,", "no: Code, kilos: Int,", '"B1"', '"B1", kilos: 1'),
      /^make it optional or give it a default/,
      () => [edit("no: Code,", "no: Code, kilos: Int = 0,")],
    ],
    "a field stops being optional": [
      edit("seal: Text?", "seal: Text", '"B1"', '"B1", seal: "S"'),
      /^keep it optional or give it a default/,
      () => [edit("seal: Text?", 'seal: Text = ""')],
    ],
    "a field that is read becomes optional": [
      edit("ref: Text", "ref: Text?"),
      /^leave it as it is, add an optional or defaulted field with a new name/,
      () => [edit("ref: Text", "ref: Text, bankRef: Text?", "paid.ref", "paid.bankRef")],
    ],
    "a field that is read changes its type": [
      edit("amount: Int", "amount: Decimal"),
      /add an optional or defaulted field with a new name/,
      () => [edit("amount: Int", "amount: Int, sum: Decimal = 0", "paid.amount", "paid.sum")],
    ],
    "an enum loses a member": [
      edit("PREPAID, CREDIT", "PREPAID, CASH"),
      /^keep CREDIT in the enum/,
      () => [edit("CREDIT", "CREDIT, CASH")],
    ],
    "a rule is added that a case breaks": [
      edit("note: Text?", 'note: Text? ensure fee < 3 else "fee"'),
      /put the `ensure` on a new optional field/,
      () => [edit("note: Text?", 'note: Text?, fee2: Int? ensure (fee2 ?? 0) < 3 else "fee"')],
    ],
    "the case that breaks a new rule is corrected": [
      edit("note: Text?", 'note: Text? ensure terms != CREDIT else "no credit"'),
      /Or deploy this once those cases have been corrected/,
      (refused) => [{ terms: "PREPAID" }, refused],
    ],
    "the key changes": [
      edit("id: Code", "id: Text"),
      /declare a case with a new name beside it/,
      () => [`${PACK} case ORDER2 key id { id: Text }`],
    ],
  };

describe("the advice in a refused deploy, when it is followed", () => {
  let api;
  before(async () => (api = await startApi()));
  after(() => api.stop());

  for (const [title, [refused, advice, stepsTo]] of Object.entries(REFUSALS)) {
    it(`leads to a deploy where ${title}, and the live case still ends`, async () => {
      const { admin, deploy } = await api.tenant(PACK);
      await admin.publish("Placed", { id: "O1", terms: "CREDIT" });
      const { diagnostics } = await admin.get(DEPLOY, { text: refused });
      const hints = diagnostics.filter((it) => it.severity === "ERROR").map((it) => it.hint);
      expect(hints[0]).to.match(advice);

      let text;
      for (const step of stepsTo(refused)) {
        if (step === "migrate") {
          const words = /`waybill (migrate [^`]*)`/.exec(hints[0])[1].split(" ");
          const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
          expect((await waybill(words, { env })).stdout).to.contain(
            "FULFIL to release 2: 1 migrated",
          );
        } else if (typeof step === "string") {
          await deploy((text = step));
        } else {
          await admin.get(CORRECT, { facts: step, version: (await admin.get(CASE)).version });
        }
      }
      const payload = { id: "O1", amount: 1, ...(text.includes("ref: Text") && { ref: "r" }) };
      await admin.publish(text.includes("Settled") ? "Settled" : "Paid", payload);
      expect((await admin.get(CASE)).processInstances).to.deep.equal([{ state: "COMPLETED" }]);
    });
  }
});
