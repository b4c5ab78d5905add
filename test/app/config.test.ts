import { expect } from "chai";
import { loadConfig } from "../../src/app/config.js";
import { folderWith } from "../support/folder.js";

const failureOf = (files) => loadConfig(folderWith(files)).catch((error) => error.message);

describe("loading the configuration", () => {
  it("is optional", async () => {
    expect(await loadConfig(folderWith())).to.deep.equal({});
  });

  it("names each key that is wrong", async () => {
    const message = await failureOf({
      "waybill.config.mjs": `export default {
        handler: {}, tools: { find: 1 }, models: { vision: { model: "m", apiKeySecret: "sk-Live" } }
      }`,
    });
    expect(message).to.include('Unrecognized key: "handler"');
    expect(message).to.include("tools.find: expected a function");
    expect(message).to.include("models.vision.apiKeySecret: expected a name");
    expect(message).not.to.include("sk-Live");
  });

  it("says so when there is no default export, the file throws, or there are two", async () => {
    expect(await failureOf({ "waybill.config.mjs": "export const handlers = {}" })).to.include(
      "its default export must be a plain object",
    );
    expect(await failureOf({ "waybill.config.mjs": "throw new Error('no ERP')" })).to.match(
      /waybill.config.mjs could not be loaded: Error: no ERP/,
    );
    expect(await failureOf({ "waybill.config.mjs": "", "waybill.config.ts": "" })).to.include(
      "Keep one",
    );
  });

  it("says how to allow a top-level await", async () => {
    const message = await failureOf({ "waybill.config.ts": "export default await {}" });
    expect(message).to.include('{ "type": "module" }');
  });
});
