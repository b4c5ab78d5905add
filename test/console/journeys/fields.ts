import { expect } from "chai";
import { useApi } from "../../api/support/api.js";
import { until } from "../../support/until.js";
import { holdRequests } from "../support/held-requests.js";
import { expectSound, PHONE, press, sees, visit } from "../support/stage.js";

const PACK = `
type Span { low: Int, high: Int, ensure low <= high else "it ends before it begins" }
type Survey {
  /// Count only the full ones.
  crates: Int
  note: Text
  took: Duration
  sealed: Bool
  span: Span
  photos: [Evidence]
  ensure crates < 100 else "no truck holds so many"
  ensure crates < 50 or note != "" for note else "say why there are so many"
}
case JOB key no { no: Code, survey: Survey? }
message Begun for JOB { no: Code }
message Offered for JOB { no: Code }
role DESK { owner "lead", reads *, writes survey }
skill Inspect() -> Survey { executor human, ensure result.span.high < 50 else "the span is too wide" }
workflow SURVEY() for JOB owner DESK on failure hold {
  outcome DONE
  task found = Inspect() { after 1d { fail "late" } }
  set case.survey = found
  complete DONE
}
workflow SIGN() for JOB owner DESK on failure hold {
  outcome DONE
  review checked = 1 { after 1d { fail "late" } }
  review signed = checked { by other than checked, after 1d { fail "late" } }
  complete DONE
}
process WORK for JOB on failure hold {
  begin on Begun { start SURVEY() }
  begin on Offered { start SIGN() }
}`;

const fileOf = (name) => ({ name, mimeType: "text/plain", buffer: Buffer.from(name) });

/** A form with a field of each kind, in an inbox of its own. */
export function fields(stage) {
  const api = useApi();

  async function openInbox(jobs, options = {}) {
    const { admin } = await api.tenant(PACK);
    for (let no = 1; no <= jobs; no++) await admin.publish("Begun", { no: `J${no}` });
    const page = await stage.open("inbox", { url: api.url, key: admin.bearer, ...options });
    const finished = () =>
      until(
        async () =>
          (await admin.get("{ tasks(states: SUCCEEDED) { nodes { result evidence { url } } } }"))
            .nodes[0],
      );
    return { page, finished };
  }

  async function fillIn(page, more = {}) {
    const typed = { Crates: "05", Took: "2h 30m", Low: "1", High: "5 ", ...more };
    for (const [label, text] of Object.entries(typed)) await page.getByLabel(label).fill(text);
    await page.getByLabel("Sealed").selectOption("No");
  }

  it("takes values as people type them, and marks the fields that a refusal is about", async () => {
    const { page, finished } = await openInbox(1);
    async function refused(message) {
      await press(page, "Finish");
      await sees(page.getByRole("alert"), message);
      return page.locator(".field:has([aria-invalid=true]) label").allInnerTexts();
    }
    await sees(page, "Count only the full ones.");
    await fillIn(page, { Took: "soon" });
    expect(await refused("such as 45m")).to.deep.equal(["Took"]);
    await fillIn(page, { Crates: "100" });
    expect(await refused("no truck holds so many")).to.deep.equal(["Crates"]);
    await fillIn(page, { Crates: "50" });
    expect(await refused("say why there are so many")).to.deep.equal(["Note"]);
    await fillIn(page, { Low: "9" });
    expect(await refused("it ends before it begins")).to.deep.equal(["Low", "High"]);
    await expectSound(page);
    await fillIn(page, { High: "50" });
    await refused("the span is too wide");
    expect(await page.locator(".refused > legend").innerText()).to.equal("Span");

    await fillIn(page);
    expect(await page.getByLabel("Crates").inputValue()).to.equal("05");
    await press(page, "Finish");
    expect((await finished()).result).to.deep.equal({
      crates: 5,
      note: "",
      took: "PT2H30M",
      sealed: false,
      span: { low: 1, high: 5 },
      photos: [],
    });
  });

  it("keeps each file with its field, and finishes only once they are all stored", async () => {
    const { page, finished } = await openInbox(2);
    await fillIn(page);
    for (const number of [1, 2]) {
      await press(page, "Add: Photos");
      await page
        .getByLabel(`Photos ${number}`, { exact: true })
        .setInputFiles(fileOf(`photo ${number}`));
    }
    await press(page, "Remove: Photos 1");
    const release = await holdRequests(page, "/evidence");
    await page.getByLabel("Add photos or files").setInputFiles(["wrong", "late"].map(fileOf));
    await press(page, "Remove: wrong");

    for (const no of ["J2", "J1"]) {
      await page.locator(".choices").getByRole("link", { name: no }).click();
      await page.getByRole("heading", { name: no }).waitFor();
    }
    expect(await page.locator(".chosen-file > :first-child").allInnerTexts()).to.deep.equal([
      "photo 2",
      "late",
    ]);
    await sees(page, "Uploading");
    await expectSound(page);
    await press(page, "Finish");
    await page.locator("form[aria-busy=true]").waitFor();
    release();
    const { result, evidence } = await finished();
    const texts = evidence.map(async ({ url }) => (await fetch(new URL(url, api.url))).text());
    expect(await Promise.all(texts)).to.have.members(["photo 2", "late"]);
    expect(result.photos).to.have.length(1);
  });

  it("keeps the focus in a text of several lines, and does not submit while composing", async () => {
    const { page } = await openInbox(2);
    const note = page.getByLabel("Note");
    await note.fill("one\ntwo");
    const address = page.url();
    await note.selectText();
    await page.keyboard.type("jk\nj");
    expect([await note.inputValue(), page.url()]).to.deep.equal(["jk\nj", address]);

    const isPrevented = (input) =>
      !input.dispatchEvent(
        new KeyboardEvent("keydown", {
          key: "Enter",
          isComposing: true,
          bubbles: true,
          cancelable: true,
        }),
      );
    expect(await page.getByLabel("Crates").evaluate(isPrevented)).to.equal(true);

    // As with Caps Lock.
    for (const key of ["Escape", "J"]) await page.keyboard.press(key);
    await page.getByRole("heading", { name: "J2" }).waitFor();
    expect(await page.getByLabel("Sealed").inputValue()).to.equal("");
  });

  it("goes on past the first page, oldest first, and comes Back to the same place", async () => {
    const { page } = await openInbox(55);
    await page.getByRole("heading", { name: "J1 " }).waitFor();
    await page.locator(".choices").getByRole("link", { name: "J48 " }).click();
    await page.locator(".choices").getByRole("link", { name: "J55 " }).waitFor();
    await page.keyboard.type("jjjjjjj");
    await page.getByRole("heading", { name: "J55 " }).waitFor();
    const { y, height } = await page.locator(".choices [aria-current=true]").boundingBox();
    expect(y + height).to.be.below(page.viewportSize().height);

    const desk = page.viewportSize();
    await page.setViewportSize(PHONE.viewport);
    await page.getByRole("link", { name: "Back" }).click();
    await page.waitForFunction("scrollY > 1000");
    await page.setViewportSize(desk);

    await visit(page, "");
    await sees(page, "3 of 55");
    await press(page, "Show more");
    await sees(page, "20 of 55");

    await visit(page, "cases");
    await page.getByRole("heading", { name: "Cases" }).waitFor();
    await press(page, "Show more");
    const link = page.getByRole("link", { name: "J2", exact: true });
    await link.scrollIntoViewIfNeeded();
    const place = await link.boundingBox();
    await link.click();
    await page.getByRole("heading", { name: "J2" }).waitFor();
    await page.goBack();
    expect(await link.boundingBox()).to.deep.equal(place);
  });

  it("leaves a signature to someone other than who checked, and tells who took it", async () => {
    const { admin, caller } = await api.tenant(PACK);
    await admin.publish("Offered", { no: "J1" });
    const page = await stage.open("inbox", { url: api.url, key: admin.bearer });
    await press(page, "Take it");
    await page.getByRole("button", { name: "Give it back" }).waitFor();
    await press(page, "Approve");
    await sees(page, "someone else must decide it");
    expect(await page.getByRole("button", { name: "Take it" }).count()).to.equal(0);
    const colleague = await caller({ roles: ["DESK"] });
    const { nodes } = await colleague.get("{ reviews { nodes { task { needsSomeoneElse } } } }");
    expect(nodes).to.deep.equal([{ task: { needsSomeoneElse: false } }]);

    await visit(page, "cases/JOB/J1?tab=timeline");
    await sees(page, "Step “Checked”: assigned to root");
  });

  it("keeps the focused field clear of a phone's bottom bar", async () => {
    const { page } = await openInbox(1, { viewport: { ...PHONE.viewport, height: 560 } });
    await page.getByRole("link", { name: "J1 " }).click();
    await page.getByLabel("Crates").focus();
    const bar = await page.getByRole("navigation", { name: "Main" }).boundingBox();
    for (let presses = 0; presses < 8; presses++) {
      await page.keyboard.press("Tab");
      const { y, height } = await page.locator(":focus").boundingBox();
      expect(y + height).to.be.at.most(bar.y);
    }
  });
}
