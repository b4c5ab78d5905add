import { expect } from "chai";
import { holdRequests } from "../support/held-requests.js";
import { CONTAINER, expectSound, press, sees, visit } from "../support/stage.js";

const OTHER_CONTAINER = "TEXU3070079";
const CORRECT = `mutation ($key: [String!]!, $facts: JSON!, $version: Int!) {
  correctFacts(type: "BOOKING", key: $key, facts: $facts, expectedVersion: $version, reason: "r") { id }
}`;

/** Nothing that was typed is lost, and nothing is saved that the person has not seen. */
export function drafts(stage) {
  const clerk = (subject) => stage.keyFor({ subject, roles: ["FIELD_OPERATIONS"] });
  const draftsIn = (page) => page.evaluate("JSON.stringify(localStorage)");
  const forgive = (words) =>
    (stage.complaints = stage.complaints.filter((it) => !it.includes(words)));

  async function setContainers(bookingNo, ...seals) {
    const containers = seals.map((sealNo, index) => ({
      containerNo: [CONTAINER, OTHER_CONTAINER][index],
      sealNo,
    }));
    // The booking's own steps may still be moving its version on.
    for (;;) {
      const { version } = await stage.caseOf(bookingNo);
      const variables = { key: [bookingNo], facts: { containers }, version };
      try {
        return await stage.ask(CORRECT, variables);
      } catch (error) {
        if (!error.message.includes("has changed")) throw error;
      }
    }
  }

  it("joins a correction with what changed meanwhile, and asks where the two clash", async () => {
    const bookingNo = await stage.book({ containerCount: 3 });
    const seals = async () =>
      (await stage.caseOf(bookingNo)).facts.containers.map((it) => it.sealNo);
    await setContainers(bookingNo, "S1");
    const page = await stage.open(`cases/BOOKING/${bookingNo}`);
    const dialog = page.getByRole("dialog");
    const save = dialog.getByRole("button", { name: "Correct" });
    await sees(page, "S1");
    await press(page, "Correct");
    await dialog.getByLabel("Reason").fill("misread");
    await sees(dialog, "You have not changed anything yet");
    expect(await save.isDisabled()).to.equal(true);

    await dialog.getByLabel("Seal no").fill("MINE");
    await setContainers(bookingNo, "S1", "S2");
    await sees(dialog, "The form has these changes and yours");
    await save.click();
    await sees(page, "Correct: Done");
    expect(await seals()).to.deep.equal(["MINE", "S2"]);

    await sees(page, "MINE");
    await press(page, "Correct");
    await dialog.getByLabel("Seal no").first().fill("AGAIN");
    await dialog.getByLabel("Reason").fill("misread");
    await setContainers(bookingNo, "THEIRS", "S2");
    await sees(dialog, "You have edited the same facts");
    expect(await save.isDisabled()).to.equal(true);
    await expectSound(page);
    await press(dialog, "Take the new values");
    await dialog.getByLabel("Seal no").first().fill("theirs");
    await save.click();
    await sees(page, "Nothing has changed");
    expect(await seals()).to.deep.equal(["THEIRS", "S2"]);
  });

  it("locks a form while it saves, and keeps a second click from the next item", async () => {
    const [first, second] = [await stage.review(), await stage.review()];
    const page = await stage.open(first.view, { key: (await clerk("dan")).key });
    await page.getByRole("link", { name: `${second.bookingNo} ` }).waitFor();
    const approve = page.getByRole("button", { name: "Approve" });
    const release = await holdRequests(page, "decideReview");
    await page.getByLabel("Seal no").press("Enter");
    await page.getByRole("status").filter({ hasText: "Saving" }).waitFor({ state: "attached" });
    expect(await page.getByLabel("Seal no").isEditable()).to.equal(false);
    await page.keyboard.type("jk");
    expect(page.url()).to.include(first.view);

    // It is pressed in the very moment at which the next item's button appears.
    await page.evaluate((name) => {
      new MutationObserver((_, observer) => {
        if (!document.querySelector(".item-heading")?.textContent.includes(name)) return;
        document.querySelector(".verdicts .primary").click();
        observer.disconnect();
      }).observe(document.body, { subtree: true, childList: true });
    }, second.bookingNo);
    release();
    await page.getByRole("heading", { name: second.bookingNo }).waitFor();
    await approve.click({ trial: true });
    expect((await stage.caseOf(second.bookingNo)).facts.containers).to.deep.equal([]);
    await approve.click();
    await sees(page, `Done: ${second.bookingNo}`);
  });

  it("keeps a draft over a reload and a revoked key, and shows it to nobody else", async () => {
    const { bookingNo, view } = await stage.review();
    const { id, key } = await clerk("eve");
    const page = await stage.open(view, { key });
    const seal = page.getByLabel("Seal no");
    async function signIn(subject) {
      await page.getByLabel("API key").fill((await clerk(subject)).key);
      await press(page, "Sign in");
    }
    await seal.fill("TYPED");
    await stage.api.publish("CutOffMoved", { bookingNo, cutOff: "2101-06-15T12:00:00Z" });
    await sees(page, "has changed since you opened it");
    await page.reload();
    expect(await seal.inputValue()).to.equal("TYPED");
    await press(page, "I have seen the changes");

    await stage.ask(`mutation { revokeKey(id: "${id}") }`);
    const { id: secondId, key: secondKey } = await clerk("eve");
    await page.getByLabel("API key").fill(secondKey);
    await press(page, "Sign in");
    expect(await seal.inputValue()).to.equal("TYPED");

    await stage.ask(`mutation { revokeKey(id: "${secondId}") }`);
    await signIn("fay");
    expect(await seal.inputValue()).to.equal("S1");
    expect(await draftsIn(page)).not.to.include("TYPED");
    await seal.fill("HERS");
    expect(await draftsIn(page)).to.include("HERS");
    await press(page, "Sign out");
    await page.getByLabel("API key").waitFor();
    expect(await draftsIn(page)).not.to.include("HERS");
    forgive("401");
  });

  it("keeps a dialog's reason when its review changes, and when its row leaves", async () => {
    const { bookingNo, view } = await stage.review();
    const page = await stage.open(view);
    const dialog = page.getByRole("dialog");
    await press(page, "Reject");
    await dialog.getByLabel("Reason").fill("blurred");
    await stage.api.publish("CutOffMoved", { bookingNo, cutOff: "2101-06-15T12:00:00Z" });
    await press(dialog, "I have seen the changes");
    await press(dialog, "Reject");
    await sees(page, `Done: ${bookingNo}`);

    await visit(page, "operations/alerts");
    await press(
      page.getByRole("listitem").filter({ hasText: `${bookingNo} was not accepted` }),
      "Close alert",
    );
    await dialog.getByLabel("Reason").fill("half a senten");
    const { alerts } = await stage.ask("{ alerts { nodes { id text } } }");
    const { id } = alerts.nodes.find(({ text }) => text.includes(`${bookingNo} was not accepted`));
    await stage.ask(`mutation { resolveAlert(id: "${id}", reason: "r") { id } }`);
    await sees(dialog, "This has left the page");
    expect(await dialog.getByLabel("Reason").inputValue()).to.equal("half a senten");
    await press(dialog, "Close alert");
    await sees(dialog, "already resolved");
  });

  it("signs out of every tab, and takes a link's key only if it works", async () => {
    const page = await stage.open("inbox", { key: (await clerk("gia")).key });
    const other = await page.context().newPage();
    await other.goto(`${stage.url}/#key=stale`);
    await sees(other, "You are still signed in as before");
    await sees(other, "gia");

    await other.goto(`${stage.url}/#key=${(await clerk("hoa")).key}`);
    await sees(page.locator(".who"), "hoa");
    await sees(other.locator(".who"), "hoa");
    await press(other, "Sign out");
    await page.getByLabel("API key").waitFor();
  });
}
