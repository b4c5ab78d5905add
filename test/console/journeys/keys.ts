import { expect } from "chai";
import { useApi } from "../../api/support/api.js";
import { expectSound, PHONE, press, sees } from "../support/stage.js";

export function keys(stage) {
  const api = useApi();

  it("are made, shown once, listed and revoked by an admin", async () => {
    const { admin } = await api.tenant();
    const options = { url: api.url, key: admin.bearer, timezoneId: "Asia/Ho_Chi_Minh", ...PHONE };
    const page = await stage.open("keys", options);
    const dialog = page.getByRole("dialog");
    await press(page, "Make a key");
    await dialog.getByLabel("Name in the audit").fill("<b>ann</b>");
    await dialog.getByLabel("Publish messages").check();
    await dialog.getByLabel("Roles").fill("SHIPER");
    await dialog.getByLabel("Parties").fill("Acme, Inc.\n rival \n");
    await dialog.getByLabel("Expires").fill("2100-01-01T07:00");
    await press(dialog, "Make a key");
    await sees(dialog, "did you mean `SHIPPER`");
    await expectSound(page);
    await dialog.getByLabel("Roles").fill("SHIPPER, DESK");
    await press(dialog, "Make a key");

    const key = await page.locator(".secret").innerText();
    const ME = "{ me { subject grants roles parties } }";
    expect(await api.as(key).get(ME)).to.deep.equal({
      subject: "<b>ann</b>",
      grants: ["publish"],
      roles: ["SHIPPER", "DESK"],
      parties: ["Acme, Inc.", "rival"],
    });
    const row = page.getByRole("listitem").filter({ hasText: "<b>ann</b>" });
    await row.locator("time[datetime='2100-01-01T00:00:00.000Z']").waitFor();
    await expectSound(page);
    expect(await page.evaluate("JSON.stringify(localStorage)")).not.to.include(key);
    await press(page, "I have copied it");
    expect(await page.content()).not.to.include(key);

    await press(row, "Revoke");
    await press(dialog, "Revoke");
    await row.waitFor({ state: "detached" });
    expect((await api.as(key).refusal(ME)).code).to.equal("UNAUTHENTICATED");
    await page.getByRole("link", { name: "Revoked" }).click();
    await row.waitFor();
  });
}
