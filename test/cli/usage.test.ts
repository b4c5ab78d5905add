import { expect } from "chai";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { ORDERS } from "../support/orders.js";

describe("the command line", () => {
  it("prints its help on standard output", async () => {
    const { status, stdout, stderr } = await waybill(["--help"]);
    expect({ status, stderr }).to.deep.equal({ status: 0, stderr: "" });
    expect(stdout).to.include("Usage: waybill");
  });

  for (const usage of [
    "",
    "chek",
    "check a b",
    "dev --port http",
    "serve --only all",
    "keys create",
    "publish bookings.csv",
  ]) {
    it(`exits with 2 for the wrong usage "${usage}"`, async () => {
      const { status, stdout, stderr } = await waybill(usage.split(" ").filter(Boolean));
      expect({ status, stdout }).to.deep.equal({ status: 2, stdout: "" });
      expect(stderr).to.match(/usage/i);
    });
  }

  for (const [command, env, cause] of [
    ["check nowhere", {}, "There is no folder nowhere"],
    ["deploy", {}, "WAYBILL_URL is not set"],
    ["serve", {}, "DATABASE_URL is not set"],
    ["dev", { WAYBILL_LIMIT_PAGE: "many" }, "WAYBILL_LIMIT_PAGE must be a whole number"],
    ["db verify", { DATABASE_URL: `postgresql://a@b/c?host=${folderWith()}` }, "cannot be reached"],
  ] as const) {
    it(`exits with 1 and one line for: ${cause}`, async () => {
      const { status, stderr } = await waybill(command.split(" "), { env, cwd: folderWith() });
      expect(status).to.equal(1);
      expect(stderr)
        .to.match(/^error: .*\n$/)
        .and.include(cause);
    });
  }
});

describe("check", () => {
  const broken = folderWith({ "pack/orders.way": ORDERS.replace("price: Int?", "price: Innt?") });

  it("passes the working folder", async () => {
    const cwd = folderWith({ "orders.way": `\uFEFF${ORDERS.replaceAll("\n", "\r\n")}` });
    const result = await waybill(["check", "--json"], { cwd });
    expect(result).to.deep.equal({ status: 0, stdout: "[]\n", stderr: "" });
  });

  it("gives an error's file, line, column and excerpt, with no colour in a pipe", async () => {
    const { status, stderr } = await waybill(["check", "pack"], { cwd: broken });
    expect(status).to.equal(1);
    expect(stderr)
      .to.include("pack/orders.way:1:38")
      .and.include("price: Innt?")
      .and.include("^^^^");
    expect(stderr).not.to.include("\u001b");
  });

  it("gives diagnostics as JSON, with paths from the pack's folder", async () => {
    const { status, stdout } = await waybill(["check", "pack", "--json"], { cwd: broken });
    expect(status).to.equal(1);
    const place = { severity: "ERROR", path: "orders.way", line: 1, column: 38 };
    expect(JSON.parse(stdout)[0]).to.include(place);
  });
});
