import { text } from "node:stream/consumers";
import { expect } from "chai";
import { until } from "../../support/until.js";
import { expectSound, press, sees, visit } from "../support/stage.js";

export function canvas(stage) {
  const step = (page, name) =>
    page.locator(".step", { has: page.getByText(name, { exact: true }) });

  it("has live counts, follows the text as it is edited, and saves it to the folder", async () => {
    const page = await stage.open("canvas/workflow/FLEET_DISPATCH");
    await sees(step(page, "gateIn"), "1 Waiting");
    await page.locator(".cm-line", { hasText: "outcome DELIVERED" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(
      ' outcome LATE task extra = AskQuot(haulier: "x", containerCount: 1)',
    );
    await sees(page.locator(".problems"), "AskQuote");
    await sees(page, "This is the last graph that compiled");
    await page.locator(".cm-lintRange-error").first().waitFor();
    await expectSound(page);

    await press(page, "Discard edits");
    await page.locator(".cm-line", { hasText: "outcome NO_TRUCK" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(' task spare = AskQuote(haulier: "north", containerCount: 1)');
    await step(page, "spare").waitFor();
    await sees(page, "No problems");

    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect(download.suggestedFilename()).to.equal("fleet.way");
    expect(await text(await download.createReadStream())).to.include("NO_TRUCK task spare");
    await press(page, "Save to the folder");
    await sees(page, "Saved");
    await until(async () => {
      const { release } = await stage.ask("{ release { definitions { source } } }");
      return release.definitions.some(({ source }) => source.includes("task spare"));
    });
  });

  it("steps through a scenario, and shows the rows of a decision that fire", async () => {
    const page = await stage.open("canvas");
    await page
      .getByRole("combobox", { name: "Scenario" })
      .selectOption("a booking goes from its album to its payment");
    await page.getByLabel("Line of the scenario").fill("7");
    await sees(step(page, "payment"), "Waiting");
    await press(page, "Next line");
    await sees(step(page, "checked"), "To review");
    await page.getByLabel("Line of the scenario").press("End");
    await sees(page, "It passes");
    await expectSound(page);

    await visit(page, "canvas/decision/CreditCheck");
    await page.getByLabel("Terms", { exact: true }).selectOption("CREDIT");
    await press(page, "Try it");
    await sees(page, "This must be filled in");
    await page.getByLabel("Overdue").fill("50000000");
    await press(page, "Try it");
    await sees(page.locator("output"), "REMIND");
    const fired = await page.getByRole("rowheader", { name: "fired" }).allInnerTexts();
    expect(fired).to.deep.equal(["3 fired"]);
    await expectSound(page);
  });
}
