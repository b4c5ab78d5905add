import { expect } from "chai";
import { BreakingInnerFactParts1798940000000 } from "../../../migrations/1798940000000-breaking-inner-fact-parts.js";
import type { Unchecked } from "../../support/unchecked.js";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { isCaughtUp, keysOf } from "./pack.js";

const PACK = `
case BILL key id {
  id: Code, lines: [Text]?, note: Text?
  index line = map(case.lines ?? [], line => "x\${line}")
}
message File for BILL { id: Code, lines: [Text] }
message Note for BILL { id: Code, note: Text }
process BILLING for BILL on failure hold {
  begin on File as m { set case.lines = m.lines }
  rule note on Note as m { set case.note = m.note }
}`;

/** An earlier build kept the words of this index with the case, and not with the parts. */
const AS_BEFORE = `
  update waybill.part_words set words = '', by_facts = '';
  alter table waybill.fact_parts drop depth cascade, drop shared cascade`;

describe("a list that was stored in parts before an upgrade", () => {
  const api = useApi();

  it("is still found by its index once another fact has changed", async () => {
    const { admin } = await api.tenant(PACK);
    const lines = Array.from({ length: 400 }, (_, index) => `cargo${index}`);
    await admin.publish("File", { id: "A", lines });
    await until(() => isCaughtUp(api));
    const query = (text) => api.database.pool.query(`${AS_BEFORE}; ${text}`);
    await new BreakingInnerFactParts1798940000000().up({ query } as Unchecked);

    await admin.publish("Note", { id: "A", note: "late" });
    await until(() => isCaughtUp(api));
    expect(await keysOf(admin, { search: "xcargo399" })).to.eql(["A"]);
  });
});
