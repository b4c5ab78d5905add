import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { expect } from "chai";
import { clientFor } from "../../../scripts/demonstration/client.mjs";
import { graphql, ROOT, startServer } from "../../support/cli.js";
import { launchChromium } from "./chromium.js";

export const PHOTO = join(ROOT, "scripts/demonstration/seal.jpg");
export const CONTAINER = "CSQU3054383";
export const PHONE = { viewport: { width: 390, height: 844 } };

const KEY = `mutation ($subject: String!, $grants: [String!], $roles: [String!], $party: String) {
  createKey(subject: $subject, grants: $grants, roles: $roles, party: $party) { id key }
}`;

/**
 * What `npm start` runs, a `waybill serve` on the same database, and one browser.
 * A test fails if any of its pages logs an error, throws, or
 * asks another origin for anything.
 */
export function useStage() {
  let demonstration, browser, serving;
  let bookings = 0;
  const contexts = [];
  const stage = {
    url: "",
    key: "",
    api: undefined,
    /** The folder that `dev` deploys from. */
    pack: "",

    textOf: (name) => readFile(join(stage.pack, name), "utf8"),
    /** Changes a file of the pack, as another editor would. */
    async rewrite(name, from, to) {
      await writeFile(join(stage.pack, name), (await stage.textOf(name)).replace(from, to));
    },

    /** Points the tests of this `describe` at `waybill serve`, unless CONSOLE_SERVER is `dev`. */
    useServe() {
      if (process.env.CONSOLE_SERVER === "dev") return;
      let devUrl;
      before(async () => {
        devUrl = stage.url;
        stage.url = (await serving).url;
      });
      after(() => (stage.url = devUrl));
    },

    /** A test that expects some takes them out. */
    complaints: [],
    ask: (query, variables?) => graphql(stage, query, variables),
    keyFor: async (rights) => (await stage.ask(KEY, rights)).createKey,

    /** A page in a browser profile of its own, signed in unless `key` is null. */
    async open(view = "", { key = stage.key, url = stage.url, ...options } = {}) {
      const context = await browser.newContext({ locale: "en-GB", ...options });
      contexts.push(context);
      const page = await context.newPage();
      page.setDefaultTimeout(20_000);
      page.on("console", (it) => it.type() === "error" && stage.complaints.push(it.text()));
      page.on("pageerror", (error) => stage.complaints.push(error.message));
      page.on("request", (it) => {
        if (
          !it
            .url()
            .replace(/^blob:/, "")
            .startsWith(url)
        )
          stage.complaints.push(it.url());
      });
      await page.goto(key === null ? url : `${url}/#key=${key}`);
      if (view) await visit(page, view);
      return page;
    },

    async book(more = {}) {
      const bookingNo = `T${++bookings}`;
      const cutOff = "2100-01-01T00:00:00Z";
      const payload = { bookingNo, customer: "Tester", terms: "CREDIT", containerCount: 1, cutOff };
      await stage.api.publish("BookingConfirmed", { ...payload, ...more });
      return bookingNo;
    },

    /** A booking whose seal was read as `S1`, and is in doubt. */
    async review() {
      const bookingNo = await stage.book({ containerCount: 2 });
      const photos = [await stage.api.store(await readFile(PHOTO))];
      const caption = `${CONTAINER} seal S1 seal S2`;
      await stage.api.publish("AlbumMatched", { bookingNo, submissionId: "A", photos, caption });
      const { id } = await stage.api.awaitReview(bookingNo, "checked");
      const { review } = await stage.ask(`{ review(id: "${id}") { task { id } } }`);
      return { bookingNo, view: `inbox/${review.task.id}` };
    },

    async caseOf(bookingNo) {
      const selection = "version facts processInstances { state releaseNumber }";
      return (await stage.ask(`{ case(type: "BOOKING", key: "${bookingNo}") { ${selection} } }`))
        .case;
    },
  };

  before(async () => {
    demonstration = spawn(process.execPath, ["scripts/demonstrate.mjs", "--stay"], {
      cwd: ROOT,
      env: { ...process.env, WAYBILL_EGRESS_ALLOW: "127.0.0.1" },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const lines = createInterface(demonstration.stdout)[Symbol.asyncIterator]();
    browser = await launchChromium();
    let printed = "";
    for await (const line of lines) {
      printed += `${line}\n`;
      if (line.includes("#key=")) break;
    }
    const found = /copy: +(.+)\n.*database: +(\S+)\n.*(http\S+)\/#key=(\S+)/.exec(printed);
    expect(found, printed).not.to.equal(null);
    const [, pack, DATABASE_URL, url, key] = found;
    Object.assign(stage, { pack, url, key });
    const words = ["serve", pack, "--only", "api", "--host", "127.0.0.1"];
    serving = startServer(words, { env: { DATABASE_URL, WAYBILL_EGRESS_ALLOW: "127.0.0.1" } });
    demonstration.stdout.resume();
    stage.api = clientFor(stage);
  });

  // A throw in a hook would stop the tests that follow, so the test itself is failed.
  afterEach(async function () {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    const complaints = stage.complaints.splice(0);
    if (complaints.length > 0) (this.test as Mocha.Hook).error(new Error(complaints.join("\n")));
  });

  after(async () => {
    await browser?.close();
    await (await serving)?.stop();
    if (demonstration.kill()) await once(demonstration, "exit");
  });

  return stage;
}

/** The server carries out the page's next request with this text, and its answer never arrives. */
export async function loseAnswer(page, text) {
  let isArmed = true;
  await page.route("**/graphql", async (route) => {
    if (!isArmed || !route.request().postData().includes(text)) return route.fallback();
    isArmed = false;
    await route.fetch();
    await route.fulfill({ body: "" });
  });
}

export async function visit(page, view) {
  await page.evaluate(`location.hash = ${JSON.stringify(`/${view}`)}`);
}

export async function sees(within, text) {
  await within.getByText(text).filter({ visible: true }).first().waitFor();
}

export function press(within, name) {
  return within.getByRole("button", { name, exact: true }).first().click();
}

/** Presses an action's button, and gives its reason. */
export async function act(page, name, { within = page, fill = async (_dialog) => {} } = {}) {
  await press(within, name);
  const dialog = page.getByRole("dialog");
  await fill(dialog);
  await dialog.getByLabel("Reason").fill("asked by phone");
  await press(dialog, name);
  await dialog.waitFor({ state: "detached" });
}

/** Nothing failed to load, nothing sticks out sideways, and axe-core finds nothing serious. */
export async function expectSound(page) {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
  expect(serious, `${page.url()}\n${serious.join("\n")}`).to.deep.equal([]);
  expect(await page.getByText("could not be loaded").count(), page.url()).to.equal(0);
  const overflow = await page.evaluate("document.documentElement.scrollWidth - innerWidth");
  expect(overflow, page.url()).to.be.at.most(0);
}
