import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { act, expectSound, sees, visit } from "../support/stage.js";

export function schedules(stage) {
  it("shows a schedule's ticks, and fires it by hand", async () => {
    const page = await stage.open("operations/schedules");
    await sees(page, "The release has no schedules");
    const path = join(stage.pack, "yearly.way");
    await writeFile(path, 'schedule NEW_YEAR "0 0 1 1 *" in "UTC" { let unused = 1 }');
    await sees(page, "Next tick");
    await act(page, "Fire now");
    await sees(page, "Fired by");
    await expectSound(page);
    await page.getByRole("link", { name: "History" }).click();
    await sees(page, "Schedule “New year”: fired for");
    await rm(path);
    await visit(page, "operations/schedules");
    await sees(page, "The release has no schedules");
  });
}
