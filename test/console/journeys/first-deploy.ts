import { expect } from "chai";
import { useApi } from "../../api/support/api.js";
import { PACK } from "../../api/support/pack.js";
import { sees, visit } from "../support/stage.js";

const EMPTY_STATES = {
  "": "No process has begun yet",
  inbox: "Nothing is waiting for you",
  cases: "No case matches",
  operations: "No step is held",
  releases: "Nothing has been deployed yet",
  canvas: "Nothing has been deployed yet",
};

export function firstDeploy(stage) {
  const api = useApi();

  it("has an empty state on each screen, and then a canvas that takes files from disk", async () => {
    const { admin, deploy } = await api.tenant("");
    const page = await stage.open("", { url: api.url, key: admin.bearer });
    for (const [view, words] of Object.entries(EMPTY_STATES)) {
      await visit(page, view);
      await sees(page, words);
    }

    await deploy(PACK);
    await page.locator(".step", { hasText: "BILL" }).waitFor();
    await sees(page, "This text is rebuilt from the release");
    expect(await page.getByText(/Save to the folder|Sandbox/).count()).to.equal(0);

    const text = `scenario "noted" { publish Noted(holder: "A", note: "n") expect NOTING is FAILED }`;
    const file = { name: "mine.way", mimeType: "text/plain", buffer: Buffer.from(text) };
    await page.getByLabel("Open files").setInputFiles(file);
    await page.getByRole("combobox", { name: "Scenario" }).selectOption("noted");
    await page.getByLabel("Line of the scenario").press("End");
    await sees(page.getByRole("alert"), "RUNNING");
  });
}
