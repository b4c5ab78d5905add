import { chmod, open, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "chai";
import { openFolder } from "../../src/app/folder.js";
import { folderWith } from "../support/folder.js";

describe("saving to a folder", () => {
  it("replaces the file whole, so that a reader never has part of it, and keeps its mode", async () => {
    const dir = folderWith({ "a.way": "// old" });
    const file = join(dir, "a.way");
    await chmod(file, 0o640);
    const reader = await open(file);
    await openFolder(dir).save([{ path: "a.way", text: "// new", replacing: "// old" }]);
    expect(await reader.readFile("utf8").finally(() => reader.close())).to.equal("// old");
    expect(await readFile(file, "utf8")).to.equal("// new");
    expect((await stat(file)).mode & 0o777).to.equal(0o640);
    expect(await readdir(dir)).to.deep.equal(["a.way"]);
  });
});
