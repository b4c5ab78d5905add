import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { readSources, requireSources } from "../../src/app/sources.js";
import { folderWith } from "../support/folder.js";

const failureOf = (promise) => promise.catch((error) => error.message);

describe("reading a folder of definitions", () => {
  it("takes .way files at any depth, in order, and leaves out what is not the pack's", async () => {
    const folder = folderWith({
      "b.way": "\uFEFFb",
      "a/deep/c.WAY": "c",
      "notes.txt": "",
      ".#b.way": "",
      ".waybill/d.way": "",
      "a/node_modules/e.way": "",
    });
    expect(await readSources(folder)).to.deep.equal([
      { path: "a/deep/c.WAY", text: "c" },
      { path: "b.way", text: "b" },
    ]);
  });

  it("follows links, but not round in a circle", async () => {
    const folder = folderWith({ "a.way": "a" });
    symlinkSync(folder, join(folder, "again"));
    symlinkSync(folderWith({ "b.way": "b" }), join(folder, "common"));
    expect((await readSources(folder)).map(({ path }) => path)).to.eql(["a.way", "common/b.way"]);
  });

  it("says what is wrong with a folder or a file", async () => {
    const folder = folderWith({ "old.way": Buffer.from("// Hải Phòng", "latin1") });
    const file = join(folder, "old.way");
    expect(await failureOf(readSources(folder))).to.include(`${file} is not UTF-8`);
    expect(await failureOf(readSources(file))).to.include("is a file");
    expect(await failureOf(readSources(join(folder, "typo")))).to.include("There is no folder");
    expect(await failureOf(requireSources(folderWith()))).to.include("no .way files");
  });
});
