import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { loadConfig } from "../../src/app/config.js";
import { Imports } from "../../src/app/imports.js";
import { folderWith } from "../support/folder.js";

describe("a configuration that is loaded again", () => {
  it("reads its ES modules and its CommonJS anew", async () => {
    const dir = folderWith({
      "waybill.config.mjs": `import a from "./a.mjs"; import b from "./b.cjs";
        export default { tenants: [a, b] }`,
    });
    const imports = new Imports();
    for (const name of ["first", "second"]) {
      writeFileSync(join(dir, "a.mjs"), `export default "${name}"`);
      writeFileSync(join(dir, "b.cjs"), `module.exports = "${name}"`);
      expect((await loadConfig(dir, imports)).tenants).to.deep.equal([name, name]);
    }
  });
});
