import { readFile } from "node:fs/promises";
import { expect } from "chai";
import { expectSound, PHONE, press, sees, visit } from "../support/stage.js";

export function reports(stage) {
  it("go from a workflow to its steps, a group's cases and a CSV, and colour the canvas", async () => {
    const { bookingNo } = await stage.review();
    const { version } = await stage.caseOf(bookingNo);
    await stage.ask(`mutation {
      correctFacts(type: "BOOKING", key: "${bookingNo}", facts: { customer: "=Slow" }, expectedVersion: ${version}, reason: "r") { id }
    }`);
    const page = await stage.open("reports");
    await page.getByRole("link", { name: "Cont seal inspection" }).click();
    await sees(page, "How long each step takes");
    await page.getByLabel("Group by").selectOption("customer");
    await page.getByRole("row", { name: "=Slow" }).first().getByRole("link").click();
    await page.getByRole("link", { name: bookingNo, exact: true }).waitFor();
    await expectSound(page);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(page, "Export CSV"),
    ]);
    const csv = await readFile(await download.path(), "utf8");
    expect(csv)
      .to.match(/^\uFEFFStep,Customer,Ended,Overdue,Mean \(ms\)/)
      .and.match(/,'=Slow,1,0,\d+,/);

    await page.setViewportSize(PHONE.viewport);
    for (const report of ["outcomes", "reviews", "decisions"]) {
      await visit(page, `reports/${report}`);
      await page.locator(`.tabs [aria-current=true][href$=${report}]`).waitFor();
      await page.locator(".report-table tbody tr").first().waitFor();
    }
    await expectSound(page);

    await visit(page, "canvas/workflow/CONT_SEAL_INSPECTION");
    await page.getByLabel("Colour by").selectOption("traffic");
    await page.locator(".step[data-heat=traffic]").first().waitFor();
  });
}
