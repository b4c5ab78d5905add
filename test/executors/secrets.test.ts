import { expect } from "chai";
import { readSecret } from "../../src/executors/secrets.js";
import { folderWith } from "../support/folder.js";

const refusal = (tenant, name) => readSecret(tenant, name).catch((error) => error.message);

describe("a secret", () => {
  before(() => {
    process.env.WAYBILL_SECRET__ACME__ERP = "from the variable";
    process.env.WAYBILL_SECRET__ACME__EU__ERP = "nobody's";
    process.env.WAYBILL_SECRETS_DIR = folderWith({
      "acme/erp": "shadowed",
      "acme/llm": "\uFEFFfrom the file\r\n",
      "globex/bank": "globex's",
    });
  });

  after(() => {
    delete process.env.WAYBILL_SECRET__ACME__ERP;
    delete process.env.WAYBILL_SECRET__ACME__EU__ERP;
    delete process.env.WAYBILL_SECRETS_DIR;
  });

  it("comes from its variable, or else from its file as an editor saves it", async () => {
    expect(await readSecret("acme", "erp")).to.equal("from the variable");
    expect(await readSecret("acme", "llm")).to.equal("from the file");
  });

  it("says where it was looked for when it is not set", async () => {
    expect(await refusal("acme", "bank")).to.include("WAYBILL_SECRET__ACME__BANK");
  });

  it("cannot be named across tenants, and a wrong name is not repeated", async () => {
    for (const name of ["../globex/bank", "eu__erp", "ERP", "sk-live-123", "erp\n"]) {
      expect(await refusal("acme", name))
        .to.include("a secret's name")
        .and.not.include(name);
    }
    expect(await refusal("acme__eu", "erp")).to.include("a secret's name");
  });
});
