import { expect } from "chai";
import { holdRequests } from "../support/held-requests.js";
import { act, CONTAINER, expectSound, PHONE, PHOTO, press, sees, visit } from "../support/stage.js";

const IS_FILE_KEPT = `new Promise((resolve) => {
  indexedDB.open("keyval-store").onsuccess = ({ target }) => {
    const count = target.result.transaction("keyval").objectStore("keyval").count();
    count.onsuccess = () => resolve(count.result > 0);
  };
})`;

export function inbox(stage) {
  const clerk = async (subject) =>
    (await stage.keyFor({ subject, roles: ["FIELD_OPERATIONS"] })).key;

  it("lets a newcomer finish a booking, and then tells why each thing happened", async () => {
    const page = await stage.open();
    await page.getByRole("link", { name: /^Inbox/ }).click();
    expect(page.url()).not.to.include(stage.key);
    await page.getByLabel("Seal no").fill("vn 482917");
    const photo = page.getByAltText("Photo 1").first();
    expect(await photo.evaluate((it) => it.decode().then(() => it.naturalWidth))).to.equal(1200);
    await expectSound(page);
    await press(page, "Save correction");

    await page.getByRole("link", { name: /BK1001 Booking documents Review: signed/ }).click();
    await sees(page, "A second person signs each bill");
    await press(page, "Approve");
    await page.locator(".toast").getByRole("link", { name: "BK1001" }).click();
    await sees(page.getByRole("heading", { name: "Shipment fulfilment" }), "Completed");
    await sees(page, "VN482917");

    await page.getByRole("link", { name: "Timeline" }).click();
    await sees(page, "Review “Checked”: corrected");
    await sees(page, "when count(case.containers) >= case.containerCount");
    await sees(page, "row 2: when CREDIT | <= 0 then CLEAR");
    await page.getByText("What it said").nth(1).click();
    await sees(page, "seal VN482971, or seal VN482917?");
    await expectSound(page);
  });

  it("tells the second of two reviewers what the first decided, and keeps what was typed", async () => {
    const { bookingNo, view } = await stage.review();
    const ann = await stage.open(view, { key: await clerk("ann") });
    const bao = await stage.open(view, { key: await clerk("bao"), ...PHONE });
    await ann.getByLabel("Seal no").fill("FIRST");
    await bao.getByLabel("Seal no").fill("SECOND");

    // Bao presses first, and his request is held up until Ann's has been accepted.
    const release = await holdRequests(bao, "/graphql");
    await press(bao, "Save correction");
    await press(ann, "Save correction");
    await sees(ann, `Done: ${bookingNo}`);
    release();

    const notice = bao.getByRole("alert").filter({ hasText: "This is no longer open" });
    await notice.waitFor();
    expect(await notice.innerText()).to.match(/Corrected by ann[^]*S1[^]*FIRST/);
    expect(await bao.getByLabel("Seal no").inputValue()).to.equal("SECOND");
    expect((await stage.caseOf(bookingNo)).facts.containers).to.deep.equal([
      { containerNo: CONTAINER, sealNo: "FIRST" },
    ]);
    await expectSound(bao);
  });

  it("works by keyboard, shows an error at its field, and shows what changed under a review", async () => {
    const { bookingNo, view } = await stage.review();
    const page = await stage.open(view, { key: await clerk("chi") });
    await page.getByLabel("Seal no").waitFor();
    for (const key of ["e", "Tab", "Backspace", "Enter"]) await page.keyboard.press(key);
    await page.locator("[aria-invalid=true]:focus").waitFor();
    expect(await page.getByLabel("Seal no").getAttribute("aria-invalid")).to.equal("true");
    await page.keyboard.type("S9");
    await page.getByLabel("Container no").fill("CSQU3054384");
    await page.keyboard.press("Enter");
    await sees(page.locator(".field:has([aria-invalid=true]:focus)"), "Container no");
    await sees(page.locator(".field:has([aria-invalid=true]:focus)"), "the check digit");
    await page.getByLabel("Container no").fill(CONTAINER);

    for (const key of ["Escape", "p", "ArrowRight"]) await page.keyboard.press(key);
    expect(
      await page.locator(".photo[aria-pressed=true]:focus img").getAttribute("style"),
    ).to.include("65% 50%");
    expect(await page.locator(".choices a:not([tabindex='-1'])").count()).to.equal(1);

    await stage.api.publish("CutOffMoved", { bookingNo, cutOff: "2101-06-15T12:00:00Z" });
    const notice = page.getByRole("alert").filter({ hasText: "has changed since you opened it" });
    await sees(notice, "15 Jun 2101");
    expect(await page.getByRole("button", { name: "Save correction" }).isDisabled()).to.equal(true);
    await press(page, "I have seen the changes");
    await press(page, "Save correction");
    await sees(page, `Done: ${bookingNo}`);
    expect((await stage.caseOf(bookingNo)).facts.containers[0].sealNo).to.equal("S9");
  });

  it("lets a team take, hand over, comment on, filter and approve many", async () => {
    const [first, second] = [await stage.review(), await stage.review()];
    const ann = await stage.open(first.view, { key: await clerk("ann") });
    await press(ann, "Take it");
    await press(ann, "Write a comment");
    await ann.getByLabel("Your comment").fill("<b>Ask the depot</b>");
    const release = await holdRequests(ann, "/evidence");
    await ann.getByLabel("Files for the comment").setInputFiles(PHOTO);
    await ann.waitForFunction(IS_FILE_KEPT);
    await ann.reload();
    await sees(ann, "Uploading");
    release();
    await press(ann, "Add comment");
    await ann.locator("li:has(.comment-text) img").waitFor();
    await sees(ann.locator(".comment-text"), "<b>Ask the depot</b>");
    for (const { view, bookingNo } of [first, second]) {
      await visit(ann, view);
      await sees(ann.locator(".item-heading"), bookingNo);
      await press(ann, "Hand over");
      await ann.getByLabel("To whom").fill("dao");
      await press(ann, "Assign");
      await sees(ann, "dao has this");
    }
    expect(await ann.getByRole("button", { name: "Approve", exact: true }).isDisabled()).to.equal(
      true,
    );

    const dao = await stage.open("inbox/many?assignee=dao&order=due", { key: await clerk("dao") });
    await sees(dao.locator(".panel", { hasText: "Tick all" }), second.bookingNo);
    await press(dao, "Tick all");
    await stage.api.publish("CutOffMoved", {
      bookingNo: second.bookingNo,
      cutOff: "2101-06-15T12:00:00Z",
    });
    await press(dao, "Approve 2");
    await sees(dao.locator("li", { hasText: first.bookingNo }), "Approved");
    await sees(dao.locator("li", { hasText: second.bookingNo }), "The review has changed");
    await expectSound(dao);
    await dao.getByLabel("Only overdue").click();
    await sees(dao, "Nothing matches these filters");
  });

  it("takes a rejection with its reason, and a human task's result", async () => {
    const { bookingNo, view } = await stage.review();
    const page = await stage.open(view);
    await act(page, "Reject");
    await page
      .getByRole("link", { name: /A-2041/ })
      .first()
      .click();
    await page.getByLabel("Answer").fill("bk1002");
    await press(page, "Finish");
    await sees(page, "Done: A-2041");
    const { deliveries } = await stage.ask(
      '{ deliveries(channel: "DEPOT_GROUP", first: 1) { nodes { payload } } }',
    );
    const text = `Please retake the photos for ${bookingNo}: asked by phone`;
    expect(deliveries.nodes).to.deep.equal([{ payload: { text } }]);
  });
}
