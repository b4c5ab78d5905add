import { expect } from "chai";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

describe("an event of a kind that only a newer build knows", () => {
  const api = useApi();

  it("is refused with the reason, and not skipped", async () => {
    const { name, admin, book } = await api.tenant();
    await book("B1");
    const events = "{ events { nodes { kind } } }";
    await until(async () => (await admin.get(events)).nodes.length > 2);
    await api.database.pool.query(
      "update waybill.events set kind = 'CASE_PAINTED' where tenant = $1 and version = 1",
      [name],
    );
    const { code, message } = await admin.refusal(events);
    expect(code).to.equal("UNAVAILABLE");
    expect(message).to.include("newer version of Waybill");
  });
});
