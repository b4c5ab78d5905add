import { expect } from "chai";
import { until } from "../../support/until.js";
import { expectSound, loseAnswer, PHOTO, press, sees } from "../support/stage.js";

const ALBUM = `query ($key: String!) { case(type: "SUBMISSION", key: [$key]) { facts } }`;

export function sandbox(stage) {
  const postWith = (page, text) => page.locator(".posted", { hasText: text });
  async function choosePhotos(page, count) {
    await page.getByLabel("Photos").setInputFiles(Array(count).fill(PHOTO));
    await page
      .locator(".chosen-file")
      .nth(count - 1)
      .waitFor();
  }

  it("posts the photos that are left in the form, once, though the answer was lost", async () => {
    const page = await stage.open("sandbox");
    await choosePhotos(page, 2);
    await press(page, "Remove: seal.jpg");
    await page.getByLabel("Thread").fill("lost");
    await page.getByLabel("Text").fill("BK1002 sealed");
    await loseAnswer(page, "mutation SendPost");
    await press(page, "Post");
    await sees(page, "The server cannot be reached");
    await page.reload();
    await press(page, "Post");
    await until(async () => (await page.getByLabel("Text").inputValue()) === "");

    const post = postWith(page, "BK1002 sealed");
    await sees(post, "waiting for the rest of its album");
    const { posts } = await stage.ask('{ posts(channel: "DEPOT_GROUP") { text photos { id } } }');
    const same = posts.filter(({ text }) => text === "BK1002 sealed");
    expect(same.map(({ photos }) => photos.length)).to.deep.equal([1]);
    const width = post
      .getByAltText("Photo 1")
      .evaluate((it) => it.decode().then(() => it.naturalWidth));
    expect(await width).to.equal(1200);
    await expectSound(page);
  });

  it("shows what is sent to a channel", async () => {
    const page = await stage.open("sandbox/ERP");
    await sees(page, `INV-${await stage.book()}`);
  });

  it("shows the case that a post reached, and adds a late photo to its album", async () => {
    const release = async () => (await stage.ask("{ release { number } }")).release.number;
    const before = await release();
    await stage.rewrite("intake.way", "album 90s", "album 10ms");
    await until(async () => (await release()) > before);

    const page = await stage.open("sandbox");
    await choosePhotos(page, 1);
    await page.getByLabel("Text").fill("the door");
    await press(page, "Post");
    const key = await postWith(page, "the door").locator("a.key").innerText();

    await press(postWith(page, "the door"), "Add to this album");
    await choosePhotos(page, 1);
    await page.getByLabel("Text").fill("the seal");
    await press(page, "Post");
    await sees(postWith(page, "the seal"), key);
    expect((await stage.ask(ALBUM, { key })).case.facts.photos).to.have.length(2);
    await expectSound(page);
  });
}
