import { text } from "node:stream/consumers";
import { expect } from "chai";
import { useApi } from "../../api/support/api.js";
import { TARIFF } from "../../api/support/tariff.js";
import { act, expectSound, press, sees, visit } from "../support/stage.js";

const HEADER = "Origin;Size;Valid from;USD\r\n";
const fileOf = (rows) => ({
  name: "rates.csv",
  mimeType: "text/csv",
  buffer: Buffer.from(HEADER + rows.join("\r\n")),
});

export function tables(stage) {
  const api = useApi();

  it("is uploaded, searched, tried and taken back, and a case tells which row it read", async () => {
    const { admin } = await api.tenant(TARIFF);
    const page = await stage.open("tables/Tariff", { url: api.url, key: admin.bearer });
    const tab = (name) => page.getByRole("link", { name, exact: true }).click();
    const choose = (...rows) => page.getByLabel("CSV or XLSX file").setInputFiles(fileOf(rows));
    await sees(page, "has never been loaded");

    await tab("Upload");
    await choose("VNSGN;D20;01/02/2030;100", "VNSGN;D40;01/02/2030;200");
    await sees(page, "row 3:");
    await page.getByLabel("Order of dates").selectOption("dmy");
    await press(page, "Check the file");
    await sees(page, "2 added, 0 changed, 0 removed");
    await act(page, "Load these rows");
    await admin.publish("Asked", { no: "J" });

    await tab("Upload");
    await choose("VNSGN;D20;2030-02-01;120", "THBKK;D40;2030-02-01;300");
    await sees(page, "1 added, 1 changed, 1 removed");
    expect(await page.locator("del, ins").allInnerTexts()).to.eql(["100", "120"]);
    await expectSound(page);
    await act(page, "Load these rows");

    await tab("Rows");
    await page.getByLabel("Search the rows").fill("thb");
    await press(page, "Search");
    await sees(page, "1 row");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(page, "Download CSV"),
    ]);
    expect(await text(await download.createReadStream())).to.include("THBKK,D40,2030-02-01,,300");

    await tab("Look up");
    await page.getByLabel("Origin").fill("VNSGN");
    await page.getByLabel("Size").selectOption("D20");
    await page.getByLabel(/valid ?from/i).fill("2030-03-01");
    await press(page, "Find the row");
    await page.getByRole("cell", { name: "120" }).waitFor();

    await tab("Versions");
    await tab("Go back to this");
    await act(page, "Load these rows");
    await sees(page, "the rows of version 1");

    await visit(page, "cases/JOB/J?tab=timeline");
    await sees(page, "Table “Tariff”: version 1, row 2");
    await page.getByText("What the row said").last().click();
    await page.getByRole("definition").getByText("D40").waitFor();
  });
}
