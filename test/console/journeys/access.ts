import { expect } from "chai";
import { expectSound, press, sees, visit } from "../support/stage.js";

export function access(stage) {
  it("shows a partner their own bookings, and of those only what their role reads", async () => {
    const own = await stage.book({ customer: "Acme", overdue: "7654321" });
    const { id, key } = await stage.keyFor({ subject: "ann", roles: ["SHIPPER"], party: "Acme" });
    const page = await stage.open("", { key: null });
    await page.getByLabel("API key").fill(key);
    await expectSound(page);
    await press(page, "Sign in");

    await page.getByRole("link", { name: "Running 1" }).waitFor();
    const screens = await page
      .getByRole("navigation", { name: "Main" })
      .getByRole("link")
      .allInnerTexts();
    expect(screens).to.deep.equal(["Control room", "Cases", "Publish"]);
    await page.getByRole("link", { name: own, exact: true }).click();
    await sees(page, "It has no steps for you to see");
    expect(await page.locator("main").innerText()).not.to.match(/7654321|Overdue|Cancel|Correct/);
    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, "Workflow “Payment collection”: started");
    expect(await page.locator("main").innerText()).not.to.match(/7654321|Rule|Step/);

    await visit(page, "");
    await page.getByRole("link", { name: "Running 1" }).waitFor();
    const { version } = await stage.caseOf(own);
    await stage.ask(`mutation {
      correctFacts(type: "BOOKING", key: "${own}", facts: { customer: "Rival" }, expectedVersion: ${version}, reason: "r") { id }
    }`);
    await page.getByRole("link", { name: "Running 0" }).waitFor();
    await sees(page, "There are no cases yet");

    await visit(page, "cases/BOOKING/BK1002");
    await sees(page, "There is no such case");
    await visit(page, "canvas");
    await sees(page, "There is no such page");
    await visit(page, "publish");
    await page.getByLabel("Message").waitFor();
    expect(await page.getByRole("option").allInnerTexts()).to.deep.equal([
      "Choose one…",
      "Booking cancelled",
      "Cut off moved",
    ]);

    await stage.ask(`mutation { revokeKey(id: "${id}") }`);
    await sees(page, "That key is not valid, or no longer is");
    // A request may have been on its way when the key was revoked.
    stage.complaints = stage.complaints.filter((it) => !it.includes("401"));
  });

  it("is served under a policy that lets no inline script run", async () => {
    const page = await fetch(stage.url);
    expect(page.headers.get("content-security-policy"))
      .to.include("default-src 'none'; script-src 'self';")
      .and.not.include("unsafe");
    const [, script] = /src="\.(\/assets\/[^"]+)"/.exec(await page.text());
    const { headers } = await fetch(stage.url + script);
    expect(headers.get("cache-control")).to.include("immutable");
    expect(headers.get("content-encoding")).to.equal("gzip");
    expect((await fetch(`${stage.url}/assets/missing.js`)).status).to.equal(404);
  });
}
