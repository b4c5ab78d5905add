import { text } from "node:stream/consumers";
import { expect } from "chai";
import { stepNode, typeAfter } from "../support/editor.js";
import { expectSound, loseAnswer, press, sees, visit } from "../support/stage.js";

export function saving(stage) {
  it("downloads an edit, saves it to the folder, and says when it is deployed", async () => {
    const page = await stage.open("canvas/workflow/FLEET_DISPATCH");
    await sees(page, /^Deployed as release/);
    const spare = ' task spare = AskQuote(haulier: "north", containerCount: 1)';
    await typeAfter(page, "outcome NO_TRUCK", spare);
    await stepNode(page, "spare").waitFor();
    await sees(page, "Not deployed: your edits are not saved");

    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect(download.suggestedFilename()).to.equal("fleet.way");
    expect(await text(await download.createReadStream())).to.include("NO_TRUCK task spare");
    await loseAnswer(page, "saveSources");
    await press(page, "Save to the folder");
    await sees(page, /^Deployed as release \d+\.$/);
    const { release } = await stage.ask("{ release { definitions { source } } }");
    expect(JSON.stringify(release)).to.include("task spare");
    expect(await page.getByRole("alert").allInnerTexts()).to.deep.equal([]);
  });

  it("says why the server refused to deploy what was saved, and keeps Undo off the disk's changes", async () => {
    const page = await stage.open("canvas/case/BOOKING");
    await typeAfter(page, "bookingNo: Code", " // a key");
    await page.keyboard.press("Control+z");
    await typeAfter(page, "overdue: Decimal", ' ensure overdue > 1 else "too low"');
    await press(page, "Save to the folder");
    await sees(page, "Saved to the folder");
    await sees(page, "Not deployed: the server refuses this text");
    expect(await page.getByText("No problems").count()).to.equal(0);
    await expectSound(page);

    await stage.rewrite("booking.way", / ensure overdue > 1.*/, " // from the disk");
    await sees(page, /^Deployed as release/);
    await page.locator(".cm-content").press("Control+z");
    await sees(page, "// from the disk");
    expect(await page.getByText("Discard edits").count()).to.equal(0);
  });

  it("keeps edits over a reload, and saves none of them until a conflict is settled", async () => {
    const page = await stage.open("canvas/role/FINANCE");
    await typeAfter(page, "role FINANCE", " // mine too");
    await visit(page, "canvas/role/DOCUMENTATION");
    await typeAfter(page, "role DOCUMENTATION", " // mine");
    await stage.rewrite("documents.way", "outcome ISSUED(bill: BillOfLading)", "$& // theirs");
    page.on("dialog", (it) => it.accept());
    await page.reload();

    await sees(page, "documents.way has changed in the folder");
    await sees(page.locator("ins"), "// theirs");
    expect(await page.getByRole("button", { name: "Save to" }).isDisabled()).to.equal(true);
    await expectSound(page);
    await press(page, "Keep both changes");
    await press(page, "Save to the folder");
    await sees(page, "Saved to the folder");
    expect(await stage.textOf("documents.way")).to.match(/\/\/ mine\n.*\/\/ theirs/s);
    expect(await stage.textOf("payment.way")).to.include("// mine too");
  });

  it("steps through a scenario, which no longer passes while the text has an error", async () => {
    const page = await stage.open("canvas");
    await page
      .getByRole("combobox", { name: "Scenario" })
      .selectOption("a booking goes from its album to its payment");
    await page.getByLabel("Line of the scenario").fill("7");
    await sees(stepNode(page, "payment"), "Waiting");
    await press(page, "Next line");
    await sees(stepNode(page, "checked"), "To review");
    await page.getByLabel("Line of the scenario").press("End");
    await sees(page, "It passes");
    await expectSound(page);

    await typeAfter(page, "is COMPLETED", " expect nonsense");
    await sees(page, "Not deployed: the text has errors");
    expect(await page.getByText("It passes").count()).to.equal(0);
  });
}
