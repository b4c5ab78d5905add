import { expect } from "chai";
import { HANG_UP, useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { act, expectSound, press, sees, visit } from "../support/stage.js";

const BIND = `mutation ($settings: JSON!) {
  bindChannel(channel: "LEDGER", connector: "http", settings: $settings) { version }
}`;

export function operations(stage) {
  const receive = useReceivers();

  it("pauses an instance, shows that in the control room, and unpauses it there", async () => {
    const page = await stage.open(`cases/BOOKING/${await stage.book()}`);
    await act(page, "Pause");
    await sees(page, /^Paused$/);
    await visit(page, "");
    await act(page, "Unpause");
    await visit(page, "operations/pauses");
    await sees(page, /^Nothing is paused/);
    await expectSound(page);
  });

  it("corrects facts, holds and retries a step, and cancels, each with its reason", async () => {
    const bookingNo = await stage.book();
    const page = await stage.open(`cases/BOOKING/${bookingNo}`);
    await sees(page, /^Payment$/);
    await act(page, "Correct", {
      async fill(dialog) {
        await dialog.getByLabel("Container count").fill("3");
        await expectSound(page);
      },
    });
    expect((await stage.caseOf(bookingNo)).facts).to.include({
      containerCount: 3,
      customer: "Tester",
    });

    await page.getByText(/^Payment$/).click();
    await act(page, "Cancel step");
    await page.locator(".step[data-tone=warn]", { hasText: "payment" }).waitFor();
    await visit(page, "operations");
    await sees(page, "Payment collection · Payment");
    await expectSound(page);
    const heldProcess = page
      .getByRole("listitem")
      .filter({ hasText: `${bookingNo} Shipment fulfilment` });
    expect(await heldProcess.getByRole("button").allInnerTexts()).to.deep.equal([
      "Pause",
      "Cancel process",
    ]);
    await act(page, "Retry");
    await sees(page, "No step is held");

    await visit(page, `cases/BOOKING/${bookingNo}`);
    await act(page, "Cancel process", {
      fill: (dialog) => sees(dialog, `${bookingNo} · Shipment fulfilment`),
    });
    await sees(page, "asked by phone");
    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, "Step “Payment”: retried");
    expect((await stage.caseOf(bookingNo)).processInstances[0].state).to.equal("CANCELLED");
  });

  it("moves a deadline, skips a step, and shows a rewind before it is made", async () => {
    const bookingNo = await stage.book();
    const page = await stage.open(`cases/BOOKING/${bookingNo}`);
    const step = page.locator("details", { hasText: /^Payment/ });
    await step.getByText(/^Payment$/).click();
    await act(page, "Move deadline", {
      within: step,
      fill: (dialog) => dialog.getByLabel("New time").fill("2099-05-04T10:00"),
    });
    await act(page, "Rewind to here", {
      within: step,
      async fill(dialog) {
        await sees(dialog, "Cancels: Payment");
        await expectSound(page);
      },
    });
    await step
      .nth(1)
      .getByText(/^Payment$/)
      .click();
    await act(page, "Skip step", {
      async fill(dialog) {
        await dialog.getByLabel("Booking no").fill(bookingNo);
        await dialog.getByLabel("Invoice no").fill("INV-7");
        await dialog.getByLabel("Amount").fill("9000000");
      },
    });
    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, /moved from .* to .*2099/);
    await sees(page, "rewound to “Payment”");
    await sees(page, "Step “Payment”: skipped");
  });

  it("cancels the cases that it has shown, and erases a name from one", async () => {
    const customer = "Quyên Bulkhead";
    const [spared, ...others] = [await stage.book({ customer }), await stage.book({ customer })];
    const found = `{ cases(search: "bulkhead") { totalCount } }`;
    await until(async () => (await stage.ask(found)).cases.totalCount === 2);
    const page = await stage.open("cases?q=bulkhead");
    await press(page, "Act on these cases");
    await sees(page, "Live cases chosen: 2");
    await page.getByRole("checkbox", { name: spared, exact: true }).uncheck();
    await expectSound(page);
    await act(page, "Cancel");
    await sees(page, "Done: 1. Refused: 0.");
    expect((await stage.caseOf(others[0])).processInstances[0].state).to.equal("CANCELLED");
    expect((await stage.caseOf(spared)).processInstances[0].state).to.equal("RUNNING");

    await visit(page, `cases/BOOKING/${spared}`);
    await act(page, "Erase", {
      fill: (dialog) => dialog.getByLabel("Texts").pressSequentially("quyên bulkhead"),
    });
    await sees(page, "[erased]");
    expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.to.include(
      "quyên",
    );
  });

  it("leads a case's page with what it waits for, and says why a payment did not count", async () => {
    const bookingNo = await stage.book();
    const page = await stage.open(`cases/BOOKING/${bookingNo}`);
    await sees(
      page,
      `PaymentReceived with invoiceNo INV-${bookingNo} and amount at least 4,500,000`,
    );
    await sees(page, "count(containers) is 0, and must reach 1");
    const payment = { bookingNo, invoiceNo: `INV-${bookingNo}`, amount: 4e6 };
    await stage.api.publish("PaymentReceived", payment);
    await sees(page, "One has come, but amount is 4,000,000");
    await expectSound(page);
  });

  it("resumes a process, closes an alert, and shows what became of a message", async () => {
    const page = await stage.open("operations");
    await act(page, "Resume", {
      within: page.getByRole("listitem").filter({ hasText: "BK1005" }),
      fill: (dialog) => sees(dialog, "starts again from its beginning"),
    });
    await sees(page, "No process is held");

    await visit(page, "operations/alerts");
    const alert = page.getByRole("listitem").filter({ hasText: "BK1003 missed its cut-off" });
    await act(page, "Close alert", { within: alert });
    await alert.waitFor({ state: "detached" });

    await stage.api.publish("GateIn", { bookingNo: "NOBODY", containerNo: "STRAY1" });
    await visit(page, "operations/dispatches?state=IGNORE");
    await page.locator("summary", { hasText: "NOBODY" }).getByText("Kept for later").click();
    await sees(page, "STRAY1");
    await expectSound(page);

    const bookingNo = await stage.book();
    await act(page, "Give to a case", {
      within: page.locator("details", { hasText: "STRAY1" }),
      fill: (dialog) => dialog.getByLabel("The case's key").fill(bookingNo),
    });
    await visit(page, `cases/BOOKING/${bookingNo}`);
    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, `redirected to ${bookingNo}`);
  });

  it("reconciles a delivery whose fate is unknown", async () => {
    const receiver = await receive(() => HANG_UP);
    await stage.ask(BIND, { settings: { url: receiver.url } });
    const bookingNo = await stage.book();
    await stage.api.publish("PaymentReceived", {
      bookingNo,
      invoiceNo: `INV-${bookingNo}`,
      amount: 9e6,
    });
    const page = await stage.open(`cases/BOOKING/${bookingNo}`);
    await sees(page.locator("summary", { hasText: "Recorded" }), "Unknown");
    await page.locator(".step[data-tone=warn]", { hasText: "recorded" }).waitFor();
    await visit(page, "");
    await page.getByRole("link", { name: "Unknown deliveries 1" }).click();
    await act(page, "Reconcile", { fill: (dialog) => dialog.getByLabel("Receipt").fill("R-7") });
    await sees(page, "There are no such deliveries");
    const { deliveries } = await stage.ask(
      `{ deliveries(channel: "LEDGER", first: 1) { nodes { state receipt } } }`,
    );
    expect(deliveries.nodes).to.deep.equal([{ state: "SENT", receipt: "R-7" }]);
    expect(receiver.requests).to.have.length(1);
    await visit(page, "operations/channels");
    await sees(page, receiver.url);
  });

  it("withdraws a delivery that is waiting, and never calls its step done", async () => {
    const receiver = await receive(() => ({ status: 429, headers: { "retry-after": "3600" } }));
    await stage.ask(BIND, { settings: { url: receiver.url } });
    const bookingNo = await stage.book();
    await stage.api.publish("PaymentReceived", {
      bookingNo,
      invoiceNo: `INV-${bookingNo}`,
      amount: 9e6,
    });
    const page = await stage.open("operations/deliveries?state=ACCEPTED");
    await act(page, "Withdraw", {
      within: page.getByRole("listitem").filter({ hasText: bookingNo }),
    });

    await visit(page, `cases/BOOKING/${bookingNo}`);
    await sees(page.locator("summary", { hasText: "Recorded" }), "Failed");
    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, "Delivery to Ledger: failed");
    expect(await page.getByText("Step “Recorded”").count()).to.equal(0);
  });
}
