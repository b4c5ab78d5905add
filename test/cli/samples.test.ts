import { expect } from "chai";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const PACK = `table Rate key lane sample "rates.csv" { lane: Code, usd: Int }
function usdOf(lane: Code) -> Int? = Rate(lane)?.usd
scenario "until a load" { expect usdOf("A") == 7  load Rate []  expect usdOf("A") == null }`;

describe("a table's sample", () => {
  const packWith = (csv) => folderWith({ "rates/pack.way": PACK, "rates/rates.csv": csv });

  it("is read from beside its source, until a scenario loads the table", async () => {
    const { status, stdout } = await waybill(["test", packWith("\uFEFFLane;USD\r\nA;7\r\n")]);
    expect([status, stdout]).to.eql([0, stdout.match(/^.*1 passed, 0 failed\n$/s)?.[0]]);
  });

  it("has its bad rows named by `check`", async () => {
    const { status, stdout, stderr } = await waybill(["check", packWith("lane,usd\nA,7\nA,8\n")]);
    expect(status).to.equal(1);
    expect(stdout + stderr).to.include('rates.csv: rows 2 and 3: Rate("A") finds both');
  });
});
