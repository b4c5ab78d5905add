import { expect } from "chai";
import { act, expectSound, press, sees } from "../support/stage.js";

const DEPLOY = "mutation ($files: [SourceFile!]!) { deploy(files: $files) { release { number } } }";

export function releases(stage) {
  it("shows a release's difference, and migrates from preview to result", async () => {
    const bookingNo = await stage.book();
    const { sources } = await stage.ask("{ sources { path text } }");
    const files = sources
      .filter(({ text }) => !/^scenario /m.test(text))
      .map(({ path, text }) => ({
        path,
        text: text.replace("wait payment", "wait paid").replace("payment.amount", "paid.amount"),
      }));
    const { number } = (await stage.ask(DEPLOY, { files })).deploy.release;

    const page = await stage.open("releases");
    await sees(page.locator("del"), "wait payment = PaymentReceived");
    await sees(page.locator("ins"), "wait paid = PaymentReceived");
    await expectSound(page);
    await page.locator(".row", { hasText: "Shipment fulfilment" }).getByText("Preview").click();
    const row = page
      .getByRole("listitem")
      .filter({ has: page.getByText(bookingNo, { exact: true }) });
    await sees(row, "Blocked");

    await page.getByText("Renamed steps").first().click();
    await press(page, "Add: Renames");
    await page.getByLabel("Old name").fill("PAYMENT_COLLECTION.payment");
    await page.getByLabel("New name").fill("PAYMENT_COLLECTION.paid");
    await press(page, "Preview");
    await sees(row, "Ready");
    await expectSound(page);
    expect((await stage.caseOf(bookingNo)).processInstances[0].releaseNumber).to.be.below(number);

    await act(page, await page.getByRole("button", { name: /^Migrate/ }).innerText());
    await sees(row, "Migrated");
    expect((await stage.caseOf(bookingNo)).processInstances[0].releaseNumber).to.equal(number);
  });
}
