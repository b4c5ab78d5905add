import { readFile } from "node:fs/promises";
import { expect } from "chai";
import { until } from "../../support/until.js";
import { startCable } from "../support/cable.js";
import { expectSound, PHONE, press, sees, visit } from "../support/stage.js";

export function controlRoom(stage) {
  it("follows events, says when it is disconnected, and catches up by itself", async () => {
    const cable = await startCable(stage.url);
    try {
      const page = await stage.open("", { url: cable.url });
      await sees(page, /^Live$/);
      await sees(page, await stage.book());
      await expectSound(page);

      cable.unplug();
      await sees(page, "Disconnected since");
      const missed = await stage.book();
      expect(await page.getByText(missed, { exact: true }).count()).to.equal(0);
      cable.plug();
      await page.getByRole("link", { name: missed, exact: true }).waitFor();
      await page.getByText("Disconnected since").waitFor({ state: "detached" });

      const { processInstances } = await stage.ask(
        "{ processInstances(states: RUNNING) { totalCount } }",
      );
      await page.getByRole("link", { name: `Running ${processInstances.totalCount}` }).waitFor();

      // This screen's code has not been fetched yet.
      cable.unplug();
      await visit(page, "operations");
      await sees(page, "This screen will open when the server is back");
      cable.plug();
      await page.getByRole("heading", { name: "Steps" }).waitFor();
      await page.close();
    } finally {
      cable.close();
    }
    // The browser itself reports each connection that fails.
    stage.complaints = stage.complaints.filter(
      (it) => !/WebSocket connection|net::ERR_|dynamically imported|Unable to preload/.test(it),
    );
  });

  it("speaks Vietnamese, in the dark, in the viewer's zone, on a phone", async () => {
    const bookingNo = await stage.book({ cutOff: "2100-03-04T20:30:00Z" });
    const page = await stage.open("", {
      ...PHONE,
      locale: "vi-VN",
      colorScheme: "dark",
      timezoneId: "Asia/Ho_Chi_Minh",
    });
    await sees(page, "Phòng điều hành");
    await expectSound(page);
    await visit(page, `cases/BOOKING/${bookingNo.toLowerCase()}`);
    await sees(page, /0?3:30 5 thg 3, 2100/);
    await page.locator(".step[data-tone=active]", { hasText: "payment" }).waitFor();
    await expectSound(page);
    await page.getByRole("button", { name: /English/ }).click();
    await sees(page, "Cancel process");
  });

  it("searches, filters, sorts and exports cases, and shows users' text as text", async () => {
    const customer = `=<img src=x> & <b>Phát</b>`;
    const one = await stage.book({ customer, containerCount: 9 });
    const other = await stage.book({ customer: "An Phat", containerCount: 10 });
    await stage.book({ customer: "Phat Dat", containerCount: 1 });
    const page = await stage.open("cases?type=BOOKING&columns=customer");
    const lists = (keys) =>
      until(async () => (await page.locator("tbody th").allInnerTexts()).join() === keys.join());
    await page.getByRole("searchbox").fill("phat");
    await press(page, "Find");
    await page.getByRole("combobox", { name: "Fact" }).selectOption("containerCount");
    await page.getByRole("combobox", { name: "Test" }).selectOption("gt");
    await page.getByRole("textbox", { name: "Value" }).fill("1");
    await press(page, "Add filter");
    await lists([other, one]);
    await page.getByText("Columns").click();
    await page.getByRole("checkbox", { name: "Container count" }).check();
    await page.getByRole("link", { name: "Container count" }).click();
    await page.reload();
    await lists([one, other]);
    await sees(page, customer);
    expect(await page.locator("main img, main b").count()).to.equal(0);
    await expectSound(page);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(page, "Export CSV"),
    ]);
    expect(await readFile(await download.path(), "utf8")).to.equal(
      "\uFEFFbookingNo,customer,containerCount,state\n" +
        `${one},'${customer},9,RUNNING\n${other},An Phat,10,RUNNING\n`,
    );
  });
}
