import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const [UNTIDY, TIDY, BROKEN] = ["enum  E{A B}", "enum E { A, B }\n", "type  T{a:}"];

describe("waybill fmt", () => {
  it("with --check, names what would change and changes nothing", async () => {
    const dir = folderWith({ "a.way": UNTIDY, "b.way": TIDY });
    const { status, stdout } = await waybill(["fmt", dir, "--check", "--json"]);
    expect([status, JSON.parse(stdout)]).to.deep.equal([
      1,
      { changed: ["a.way"], diagnostics: [] },
    ]);
    expect(readFileSync(join(dir, "a.way"), "utf8")).to.equal(UNTIDY);
  });

  it("replaces files, keeping their modes and links", async () => {
    const [dir, elsewhere] = [folderWith({ "a.way": UNTIDY }), folderWith({ "b.way": UNTIDY })];
    chmodSync(join(dir, "a.way"), 0o640);
    symlinkSync(join(elsewhere, "b.way"), join(dir, "b.way"));
    expect((await waybill(["fmt", dir])).status).to.equal(0);
    expect(readdirSync(dir).map((name) => readFileSync(join(dir, name), "utf8"))).to.deep.equal([
      TIDY,
      TIDY,
    ]);
    expect(statSync(join(dir, "a.way")).mode & 0o777).to.equal(0o640);
    expect(lstatSync(join(dir, "b.way")).isSymbolicLink()).to.equal(true);
  });

  it("reports a file with a syntax error, leaves it untouched, and goes on", async () => {
    const dir = folderWith({ "a.way": BROKEN, "b.way": UNTIDY });
    const { status, stderr } = await waybill(["fmt", dir]);
    expect(status).to.equal(1);
    expect(stderr).to.include("error[syntax]").and.include("a.way:1:11");
    expect(readFileSync(join(dir, "a.way"), "utf8")).to.equal(BROKEN);
    expect(readFileSync(join(dir, "b.way"), "utf8")).to.equal(TIDY);
  });
});
