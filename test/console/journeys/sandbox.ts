import { expect } from "chai";
import { expectSound, PHOTO, press, sees } from "../support/stage.js";

export function sandbox(stage) {
  it("posts a photo to a channel", async () => {
    const page = await stage.open("sandbox");
    await page.getByLabel("Photos").setInputFiles(PHOTO);
    await page.getByLabel("Text").fill("BK1002 sealed");
    await press(page, "Post");
    const post = page.getByRole("listitem").filter({ hasText: "BK1002 sealed" });
    await sees(post, "waiting for the rest of its album");
    const width = post
      .getByAltText("Photo 1")
      .evaluate((it) => it.decode().then(() => it.naturalWidth));
    expect(await width).to.equal(1200);
    await expectSound(page);
  });

  it("publishes a message from a form, once however often it is pressed", async () => {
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
  });
}
