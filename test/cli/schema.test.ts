import { expect } from "chai";
import { buildClientSchema, printSchema } from "graphql";
import { useApi } from "../api/support/api.js";
import { PACK, schemaOf, SHIPPER, typed } from "../api/typed/support.js";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

describe("waybill schema", () => {
  const api = useApi();
  const served = async (caller) => printSchema(await schemaOf(typed(api, caller)));
  const print = (...words) => waybill(["schema", folderWith({ "pack.way": PACK }), ...words]);

  it("prints what the server gives an admin, or with --role a member", async () => {
    const tenant = await api.tenant(PACK);
    const [whole, cut] = await Promise.all([print(), print("--role", "SHIPPER", "--json")]);
    expect(whole.stdout).to.equal(`${await served(tenant.admin)}\n`);
    expect(printSchema(buildClientSchema(JSON.parse(cut.stdout)))).to.equal(
      await served(await tenant.caller(SHIPPER)),
    );
  });

  it("refuses a role that the definitions lack", async () => {
    const { status, stdout, stderr } = await print("--role", "SHIPER");
    expect([status, stdout]).to.deep.equal([1, ""]);
    expect(stderr).to.match(/there is no role "SHIPER".*SHIPPER/);
  });
});
