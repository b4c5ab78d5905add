import { expect } from "chai";
import { camunda, decision, literal } from "../authoring/dmn/models.js";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

describe("waybill import", () => {
  it("prints what it can, names the rest by its line, and then fails", async () => {
    const xml = camunda(decision("Fee", literal("2 * boxes")), decision("Odd", literal("2 ** n")));
    const cwd = folderWith({ "a.dmn": xml });
    const { status, stdout, stderr } = await waybill(["import", "a.dmn"], { cwd });
    expect(status).to.equal(1);
    expect(stdout).to.contain("function Fee(boxes: Decimal) -> Decimal = 2 * boxes\n");
    expect(stderr).to.match(/^a\.dmn:3: error: decision "Odd": Waybill has no `\*\*`/);
  });
});
