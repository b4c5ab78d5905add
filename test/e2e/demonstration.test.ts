import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";
import { ROOT } from "../support/cli.js";

describe("the demonstration that npm start runs", () => {
  it("flies its shipments to their verdicts, and ends", async () => {
    const script = ["scripts/demonstrate.mjs"];
    const { stdout } = await promisify(execFile)(process.execPath, script, { cwd: ROOT });
    expect(stdout).to.include("1 duplicate, 0 refused");
    expect(stdout).to.match(/738-1001 +│ 2280 +│ 2235 +│ 0 +│ 'ON_TIME'/);
    expect(stdout).to.match(/738-1002 +│ 2280 +│ 2590 +│ 1 +│ 'LATE'/);
    expect(stdout).to.match(/738-1003 +│ 3120 +│ 5020 +│ 1 +│ 'VERY_LATE'/);
    expect(stdout).to.include("Every invariant holds");
  });
});
