import { expect } from "chai";
import { COMMON, flow, GO } from "../language/play.js";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

describe("waybill test", () => {
  const dir = folderWith({
    "pack.way": COMMON + flow(`task t = Do(name: "a")  set case.log += t  complete DONE`),
    "tests/pack.way": `scenario "it works" { ${GO}  expect case.log == ["A"] }
      scenario "it breaks" { ${GO}
        expect case.log == ["b"] }`,
    "waybill.config.mjs": `export default { handlers: { Do({ name }) {
      console.log("noise");
      setInterval(() => {}, 1000);
      Promise.reject(new Error("stray"));
      return name.toUpperCase();
    } } };`,
  });

  it("prints only the results as JSON, whatever handlers do, and fails if one does", async () => {
    const { status, stdout, stderr } = await waybill(["test", dir, "--json"]);
    const [works, breaks] = JSON.parse(stdout);
    expect(works).to.deep.equal({ name: "it works", passed: true, error: null });
    expect(breaks).to.include({ name: "it breaks", passed: false });
    expect(breaks.error).to.include("pack.way:3: expect").and.include('case.log is ["A"]');
    expect(stderr).to.include("noise");
    expect(status).to.equal(1);
  });

  it("runs those that --grep finds, in the current folder by default", async () => {
    const { status, stdout } = await waybill(["test", "--grep", "works"], { cwd: dir });
    expect(stdout).to.equal("ok    it works\nRan 1 scenario: 1 passed, 0 failed\n");
    expect(status).to.equal(0);
  });

  it("says so if --grep finds none", async () => {
    const { status, stdout, stderr } = await waybill(["test", dir, "--grep", "(", "--json"]);
    expect({ status, stdout }).to.deep.equal({ status: 0, stdout: "[]\n" });
    expect(stderr).to.include('No scenario has "(" in its name');
  });

  it("runs nothing after a compile error in a scenario", async () => {
    const broken = folderWith({ "a.way": `scenario "s" { stub Nothing }` });
    const { status, stdout, stderr } = await waybill(["test", broken]);
    expect({ status, stdout }).to.deep.equal({ status: 1, stdout: "" });
    expect(stderr).to.include("error[unknown-name]");
  });

  it("passes every scenario of the shipment pack", async () => {
    const { status, stdout } = await waybill(["test", "dsl/shipment", "--json"]);
    const results = JSON.parse(stdout);
    expect(results.filter(({ passed }) => !passed)).to.deep.equal([]);
    expect(results).to.have.length.above(10);
    expect(status).to.equal(0);
  });
});
