import { expect } from "chai";
import { stepNode } from "../support/editor.js";
import { act, expectSound, loseAnswer, press, sees } from "../support/stage.js";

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

    const canvas = await stage.open("canvas/workflow/PAYMENT_COLLECTION");
    await sees(canvas.locator(".undrawn"), "payment");
    const page = await stage.open("releases");
    // The plan then takes several pages.
    await page.route("**/graphql", (route) =>
      route.fallback({ postData: route.request().postData().replace("first:500", "first:4") }),
    );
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

    const { planMigration } = await stage.ask(
      '{ planMigration(input: { process: "SHIPMENT_FULFILMENT" }) { totalCount } }',
    );
    const name = `Migrate ${planMigration.totalCount}`;
    await loseAnswer(page, "mutation Migrate");
    await act(page, name, {
      async fill(dialog) {
        await dialog.getByLabel("Reason").fill("first try");
        await press(dialog, name);
        await sees(dialog, "The server cannot be reached");
      },
    });
    await sees(page, `Migrated: ${planMigration.totalCount} of ${planMigration.totalCount}`);
    await sees(row, "Migrated");
    expect((await stage.caseOf(bookingNo)).processInstances[0].releaseNumber).to.equal(number);
    await sees(stepNode(canvas, "paid"), /\d Waiting/);
  });
}
