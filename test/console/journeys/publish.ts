import { expect } from "chai";
import { expectSound, loseAnswer, press, sees, visit } from "../support/stage.js";

export function publish(stage) {
  it("publishes a message once, however often it is pressed and though the answer was lost", async () => {
    const bookingNo = await stage.book();
    const page = await stage.open("publish/CutOffMoved", { timezoneId: "Asia/Ho_Chi_Minh" });
    await page.getByLabel("Booking no").fill(bookingNo);
    await page.getByLabel(/^Cut off/).fill("2100-05-06T07:30");
    await press(page, "Publish");
    await sees(page, "Set off a rule");
    await press(page, "Publish");
    await sees(page, "It had been published already");
    expect((await stage.caseOf(bookingNo)).facts.cutOff).to.match(/^2100-05-06T00:30:00/);
    await expectSound(page);

    await page.getByLabel(/^Cut off/).fill("2100-05-07T07:30");
    expect(await page.getByText("published already").count()).to.equal(0);
    await loseAnswer(page, "mutation Publish");
    await press(page, "Publish");
    await sees(page, "The server cannot be reached");
    await page.reload();
    await press(page, "Publish");
    await sees(page, "It had been published already");
  });

  it("says that a message is kept until something takes it", async () => {
    const page = await stage.open("publish/GateIn");
    await page.getByLabel("Booking no").fill("EARLY");
    await page.getByLabel("Container no").fill("C1");
    await press(page, "Publish");
    await sees(page, "It is kept until");
    expect(await page.getByText("Not used").count()).to.equal(0);
  });

  it("opens on no message but the one that the address names", async () => {
    const { key } = await stage.keyFor({ subject: "bo", roles: ["SHIPPER"], party: "Tester" });
    const page = await stage.open("publish/GateIn", { key });
    await sees(page, "There is no message GateIn that you may publish");
    expect(await page.getByLabel("Booking no").count()).to.equal(0);
    await visit(page, "publish");
    await page.getByLabel("Message").selectOption("CutOffMoved");
    await page.getByLabel(/^Cut off/).waitFor();
  });
}
