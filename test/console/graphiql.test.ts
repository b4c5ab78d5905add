import { expect } from "chai";
import { startServer } from "../support/cli.js";
import { freshDatabase } from "../support/postgres.js";
import { launchChromium } from "./support/chromium.js";

describe("GraphiQL, in Chromium @long", () => {
  let server, browser;
  before(async () => {
    const env = { DATABASE_URL: await freshDatabase() };
    [server, browser] = await Promise.all([
      startServer(["dev", "template"], { env }),
      launchChromium(),
    ]);
  });
  after(() => Promise.all([server?.stop(), browser?.close()]));

  it("queries the endpoint that it belongs to, with the key under Headers, and asks for nothing else", async () => {
    const page = await browser.newPage();
    const asked = new Set();
    page.on("request", (request) => request.url().startsWith("http") && asked.add(request.url()));
    await page.goto(`${server.url}/graphiql/typed`);
    await page.getByRole("button", { name: "Headers" }).click();
    await page.locator(".graphiql-editor-tool").getByText("Bearer").click();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.insertText(server.key);
    await page.locator(".graphiql-execute-button").click();
    await page.locator(".result-window").getByText('"default"').waitFor();
    expect([...asked]).to.deep.equal([
      `${server.url}/graphiql/typed`,
      `${server.url}/graphql/typed`,
    ]);
  }).timeout(60_000);
});
