import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";
import { ROOT } from "../support/cli.js";

describe("the demonstration that npm start runs @long", () => {
  it("shows bookings in several states and, with nobody watching, finishes one and ends", async () => {
    const script = ["scripts/demonstrate.mjs"];
    const { stdout } = await promisify(execFile)(process.execPath, script, { cwd: ROOT });
    expect(stdout).to.match(/BK1001 .* 'RUNNING' +│ 'CONT_SEAL_INSPECTION'/);
    expect(stdout).to.match(/BK1004 .* 'CANCELLED'/);
    expect(stdout).to.match(/BK1005 .* 'HELD'/);
    expect(stdout).to.match(/BK1007 .* 'COMPLETED'/);
    const cutOffs = [...stdout.matchAll(/OC2 .* '(\S+)' +│$/gm)].map(([, day]) => Date.parse(day));
    expect(cutOffs[1] - cutOffs[0]).to.equal(5 * 86_400_000);
    expect(stdout).to.match(/OC3 .* 'TEXU3070079'/);
    expect(stdout).to.include("USD 2400");
    expect(stdout).to.include("BK1001 has completed");
    expect(stdout).to.include("Every invariant holds");
  });
});
