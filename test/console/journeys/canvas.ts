import { expect } from "chai";
import { startCable } from "../support/cable.js";
import { discardEdits, stepNode, typeAfter } from "../support/editor.js";
import { expectSound, press, sees } from "../support/stage.js";

export function canvas(stage) {
  it("has live counts, follows the text as it is edited, and asks before discarding", async () => {
    const page = await stage.open("canvas/workflow/FLEET_DISPATCH");
    await sees(stepNode(page, "gateIn"), /\d Waiting/);
    const extra = ' outcome LATE task extra = AskQuot(haulier: "x", containerCount: 1)';
    await typeAfter(page, "outcome DELIVERED", extra);
    await sees(page.locator(".problems"), "AskQuote");
    await sees(page, "This is the last graph that compiled");
    await page.locator(".cm-lintRange-error").first().waitFor();
    await expectSound(page);

    await discardEdits(page);
    await sees(page, "No problems");
    await sees(page, /^Deployed as release/);
  });

  it("opens a call to show its flow, and goes back", async () => {
    const page = await stage.open("canvas/workflow/CUSTOMER_UPDATE");
    await sees(stepNode(page, "tell"), "TellCustomer");
    expect(await stepNode(page, "notice").count()).to.equal(0);
    await press(page, "Open tell");
    await sees(stepNode(page, "notice"), "CUSTOMER_CHAT");
    await expectSound(page);
    await press(page, "CUSTOMER_UPDATE");
    await sees(stepNode(page, "tell"), "TellCustomer");
  });

  it("shows a decision's result only for the input and the text in view", async () => {
    const page = await stage.open("canvas/decision/CreditCheck");
    const output = page.locator("output");
    await page.getByLabel("Terms", { exact: true }).selectOption("CREDIT");
    await press(page, "Try it");
    await sees(page, "This must be filled in");
    await page.getByLabel("Overdue").fill("50000000");
    await press(page, "Try it");
    await sees(output, "REMIND");
    const fired = await page.getByRole("rowheader", { name: "fired" }).allInnerTexts();
    expect(fired).to.deep.equal(["3 fired"]);
    await expectSound(page);

    let letGo;
    const held = new Promise((resolve) => (letGo = resolve));
    await page.route("**/graphql", (route) => held.then(() => route.fallback()));
    await page.getByLabel("Overdue").fill("0");
    await press(page, "Try it");
    expect(await output.innerText()).to.equal("");
    letGo();
    await sees(output, "CLEAR");

    await page.locator(".cm-line", { hasText: "decision CreditCheck" }).click({ clickCount: 3 });
    await page.keyboard.insertText(
      "decision CreditCheck(terms: Terms, owed: Decimal) -> Credit unique {\n",
    );
    await page.getByLabel("Owed").fill("1");
    await page.getByLabel("Terms", { exact: true }).selectOption("PREPAID");
    await press(page, "Try it");
    await sees(output, "PAY_FIRST");
  });

  it("opens a process large enough to read, and clear of its buttons, at 960 px", async () => {
    const page = await stage.open("canvas", { viewport: { width: 960, height: 700 } });
    const first = stepNode(page, "BookingConfirmed");
    await first.waitFor();
    await expectSound(page);
    const [node, sheet, zoom] = await Promise.all(
      [first, page.locator(".sheet"), page.locator(".zoom")].map((it) => it.boundingBox()),
    );
    expect(node.height).to.be.at.least(24);
    expect(node.y).to.be.within(sheet.y, 700 - node.height);
    expect(zoom.x).to.be.at.least(sheet.x + sheet.width);
  });

  it("checks what was typed during an outage once the server is back", async () => {
    const cable = await startCable(stage.url);
    try {
      const page = await stage.open("canvas/workflow/CUSTOMER_UPDATE", { url: cable.url });
      await sees(page, /^Deployed as release/);
      cable.unplug();
      await typeAfter(page, "outcome QUEUED", " sleep nap = 1s");
      await sees(page, "This text could not be checked");
      cable.plug();
      await stepNode(page, "nap").waitFor();
      await page.close();
    } finally {
      cable.close();
    }
    stage.complaints = stage.complaints.filter((it) => !/WebSocket connection|net::ERR_/.test(it));
  });
}
